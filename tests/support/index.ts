/** What the Node tests share: programs to run, scratch folders and the optional real data. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { repository } from "../../tools/paths.ts";
import { referencePython } from "../../tools/setup/conda.ts";

export { repository };
export const buildFolder = resolve(repository, process.env.MICROEXPR_BUILD || "build/native");
export const program = join(buildFolder, "microexpr");
export const sampleClip = join(repository, "samples", "sample.mp4");

export type Argument = string | number;

export interface RunOptions {
  input?: string | Uint8Array;
  cwd?: string;
  env?: Record<string, string>;
}

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
  /** Standard output as it came. */
  bytes: Buffer;
}

/** Runs any program to its end. A crash or a sanitizer's report fails the test. */
export function run(command: string, args: Argument[], options: RunOptions = {}): Outcome {
  const child = spawnSync(command, args.map(String), {
    ...options,
    env: { ...process.env, ...options.env },
    maxBuffer: 1 << 30,
    timeout: 600_000,
  });
  // A program may rightly stop reading its input early.
  if (child.error && (child.error as NodeJS.ErrnoException).code !== "EPIPE") throw child.error;
  const stderr = child.stderr.toString();
  assert.ok(child.status !== null, `${command} died of ${child.signal}\n${stderr}`);
  assert.doesNotMatch(stderr, /(Address|Leak|Thread)Sanitizer|runtime error:/, stderr);
  return { status: child.status, stdout: child.stdout.toString(), stderr, bytes: child.stdout };
}

/** Like `run`, and the program must succeed. */
export function runOk(command: string, args: Argument[], options?: RunOptions): Outcome {
  const outcome = run(command, args, options);
  const said = outcome.stderr || outcome.stdout;
  assert.ok(
    outcome.status === 0,
    `${command} ${args.join(" ")}: status ${outcome.status}\n${said}`,
  );
  return outcome;
}

/** Runs microexpr, which must succeed. */
export function microexpr(args: Argument[], options?: RunOptions): Outcome {
  return runOk(program, args, options);
}

/** Runs microexpr, which must fail with `status` (2 for bad usage) and a message that matches. */
export function microexprFails(
  args: Argument[],
  message: RegExp,
  { status = 1, ...options }: RunOptions & { status?: number } = {},
): Outcome {
  const outcome = run(program, args, options);
  assert.equal(outcome.status, status, `status ${outcome.status}\n${outcome.stderr}`);
  assert.match(outcome.stderr, message);
  return outcome;
}

/** Runs a Python script, named from the repository's root, and returns the JSON that it prints. */
export function python<Printed>(script: string, args: Argument[] = [], options?: RunOptions) {
  const { stdout } = runOk(referencePython(), [resolve(repository, script), ...args], options);
  return JSON.parse(stdout) as Printed;
}

/** Runs ffmpeg quietly. It may be an LGPL build, which has no x264: use mpeg4, mjpeg or ffv1. */
export function ffmpeg(args: Argument[], options?: RunOptions): Outcome {
  return runOk("ffmpeg", ["-v", "error", "-y", ...args], options);
}

let scratchRoot: string | undefined;

/** A new empty folder, which is removed when the process ends. */
export function scratch(): string {
  if (!scratchRoot) {
    const root = (scratchRoot = mkdtempSync(join(tmpdir(), "microexpr-")));
    process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, "case-"));
}

const dataFolder = resolve(repository, process.env.MICROEXPR_DATA || "../shared/data");

/** A path in the real material, which may not be redistributed. */
export function data(...parts: string[]): string {
  return join(dataFolder, ...parts);
}

/** Options for a test that reads `data()`: `test("..", needsData, () => ..)`. */
export const needsData = {
  skip: !existsSync(dataFolder) && `no real material in ${dataFolder}; set MICROEXPR_DATA`,
};
