/** The package's `bin`, held to the native program. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { assertAgree } from "../support/agreement.ts";
import {
  type RunOptions,
  data,
  ffmpeg,
  microexpr,
  needsData,
  program,
  repository,
  run,
  runOk,
  sampleClip,
  scratch,
} from "../support/index.ts";

const bin = join(repository, "dist", "command", "main.js");
const tryCommand = (args: string[], options?: RunOptions) =>
  run(process.execPath, [bin, ...args], options);
const command = (args: string[], options?: RunOptions) =>
  runOk(process.execPath, [bin, ...args], options);

/** A working folder, with the sample as clip.mp4 and its onset and apex in frames/. */
function workspace(): { cwd: string } {
  const cwd = scratch();
  fs.copyFileSync(sampleClip, join(cwd, "clip.mp4"));
  fs.cpSync(pair, join(cwd, "frames"), { recursive: true });
  return { cwd };
}
const pair = scratch();
const [{ onset, apex }] = JSON.parse(microexpr(["analyze", sampleClip, "--json"]).stdout).events;
const ends = `select='eq(n,${onset.frame})+eq(n,${apex.frame})'`;
ffmpeg(["-i", sampleClip, "-vf", ends, "-fps_mode", "passthrough", join(pair, "%d.png")]);

/** Both must see an event, or they would agree too easily. */
function assertSameAnalysis(args: string[], options?: RunOptions): void {
  const [actual, expected] = [command, microexpr].map((runner) =>
    JSON.parse(runner(["analyze", ...args, "--json"], options).stdout),
  );
  assert.ok(expected.events.length > 0);
  assert.equal(actual.input, expected.input);
  assertAgree(actual, expected);
}

test("a video, by a path that leaves the working folder", () => {
  const { cwd } = workspace();
  fs.renameSync(join(cwd, "clip.mp4"), join(cwd, "take é.mp4"));
  assertSameAnalysis(["../take é.mp4"], { cwd: join(cwd, "frames") });
});

test("Y4M on standard input", () => {
  const input = ffmpeg(["-i", sampleClip, "-f", "yuv4mpegpipe", "-"]).bytes;
  assertSameAnalysis(["-"], { input });
});

test("a folder of frames, with its own landmarks and a model file", () => {
  const options = workspace();
  command(["landmarks", "frames", "-o", "points.csv"], options);
  const model = `--model=${join(repository, "models", "default.gguf")}`;
  assertSameAnalysis(["frames", "--single", "--landmarks", "points.csv", model], options);
});

test("it writes reports and flow, and leaves nothing else", () => {
  const { cwd } = workspace();
  fs.writeFileSync(join(cwd, "page.html"), "earlier", { mode: 0o600 });
  command(["analyze", "frames", "--single", "--report", "page.html"], { cwd });
  const method = ["--method", "farneback", "--window", "9"];
  command(["flow", "frames/1.png", "frames/2.png", "--output=pair.flo", "--colour", ...method], {
    cwd,
  });
  command(["flow", "frames", "-o", "new/flows", ...method], { cwd });
  const names = ["clip.mp4", "frames", "new", "page.html", "pair.flo", "pair.flo.png"];
  assert.deepEqual(fs.readdirSync(cwd).sort(), names);
  assert.ok(fs.readFileSync(join(cwd, "page.html"), "utf8").includes("data:image/"));
  assert.equal(fs.statSync(join(cwd, "page.html")).mode & 0o777, 0o600);
  const flowOf = (path: string) => fs.readFileSync(join(cwd, path));
  assert.deepEqual(flowOf("new/flows/000002.flo"), flowOf("pair.flo"));
});

test("an input is never overwritten", () => {
  const { cwd } = workspace();
  const { status, stderr } = tryCommand(["landmarks", "clip.mp4", "-o", "./clip.mp4"], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /is an input/);
  assert.deepEqual(fs.readFileSync(join(cwd, "clip.mp4")), fs.readFileSync(sampleClip));
});

test("a manifest reaches into its own folder, and into another only with --allow", () => {
  const options = workspace();
  const rows = (path: string) => `subject,path,label\na,${path},surprise\n`;
  fs.writeFileSync(join(options.cwd, "near.csv"), rows("frames"));
  fs.mkdirSync(join(options.cwd, "fra"));
  fs.writeFileSync(join(options.cwd, "fra", "far.csv"), rows("../frames"));
  const near = command(["score", "near.csv", "--json", "--predictions", "each.csv"], options);
  const expected = JSON.parse(microexpr(["score", "near.csv", "--json"], options).stdout);
  assert.deepEqual(JSON.parse(near.stdout).confusion, expected.confusion);
  assert.ok(fs.existsSync(join(options.cwd, "each.csv")));

  const refused = tryCommand(["score", "fra/far.csv"], options);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /only the files that it was given.*--allow FOLDER/);
  command(["score", "fra/far.csv", "--allow", "frames"], options);
});

test("bad inputs are named, and do not stop the others", () => {
  const { cwd } = workspace();
  fs.writeFileSync(join(cwd, "notes.mp4"), "not a video");
  const inputs = ["notes.mp4", "missing.mp4", "frames"];
  const outcome = tryCommand(["analyze", "--single", "--json", ...inputs], { cwd });
  assert.equal(outcome.status, 1);
  assert.match(outcome.stderr, /^microexpr: notes.mp4: expected a video/m);
  assert.match(outcome.stderr, /^microexpr: missing.mp4: No such file/m);
  assert.equal(JSON.parse(outcome.stdout.trim().split("\n")[2]).framesWithFace, 2);
});

test("without ffmpeg, video is refused with advice", () => {
  const { status, stderr } = tryCommand(["analyze", sampleClip], { env: { PATH: scratch() } });
  assert.equal(status, 1);
  assert.match(stderr, /sample.mp4: reading video needs ffprobe on the PATH/);
});

test("bad usage has status 2, and training points to the native program", () => {
  assert.equal(tryCommand(["analyze", "--fast"]).status, 2);
  const { status, stderr } = tryCommand(["train", "clips.csv"]);
  assert.equal(status, 2);
  assert.match(stderr, /native program/);
});

test("an interrupted command removes its unfinished output", async () => {
  const cwd = scratch();
  const child = spawn(process.execPath, [bin, "analyze", "-", "--report", "page.html"], { cwd });
  while (fs.readdirSync(cwd).length === 0 && child.exitCode === null) await setTimeout(20);
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "close"), [null, "SIGINT"]);
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("the module is a plain WASI command, which Node's own WASI also runs", () => {
  const { cwd } = workspace();
  const host = `
    const wasi = new (require("node:wasi").WASI)({
      version: "preview1", args: process.argv.slice(1), preopens: { ".": "." } });
    const module = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
    process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;
  const module = join(repository, "dist", "command", "microexpr.wasm");
  const args = ["analyze", "--single", "--json", "frames", "clip.mp4"];
  // Node 20's WASI crashes without this flag when the memory grows.
  const node = ["--no-turbo-fast-api-calls", "-e", host, module];
  const { stdout, stderr } = run(process.execPath, [...node, ...args], { cwd });
  const expected = JSON.parse(microexpr(args.slice(0, -1), { cwd }).stdout);
  assertAgree(JSON.parse(stdout.split("\n")[0]), expected);
  assert.match(stderr, /clip.mp4: .*yuv4mpegpipe/);
});

test("real clips", needsData, () => {
  const clips = fs.readdirSync(data("clips")).map((name) => data("clips", name));
  const args = ["analyze", "--json", ...clips];
  const [actual, expected] = [tryCommand(args), run(program, args)].map(({ stdout }) =>
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  assert.equal(actual.length, clips.length);
  for (const [index, result] of expected.entries()) {
    if (result.events) assertAgree(actual[index], result);
    else assert.deepEqual(actual[index], result);
  }
});
