/** Runs the targets in tests/fuzz: briefly for `npm test`, and at length for `npm run fuzz`. */
import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import type { Target } from "../../tests/fuzz/seeds.ts";
import { build } from "../build.ts";
import { repository } from "../paths.ts";
import { environment } from "../setup/conda.ts";
import { Failure, say } from "../setup/process.js";
import type { Tally } from "./runners.ts";
import { readSource, sourcesMatching } from "./sources.ts";

const DEFAULT_MINUTES = 10;
/** One input may not take more. The largest frame, in floats, takes half of it. */
const MAX_BLOCK_MB = 512;
const canFuzz = process.platform === "linux";

/** Infinity, NaN and the largest float, as bytes. */
const ODD_FLOATS = ["\\x00\\x00\\x80\\x7f", "\\x00\\x00\\xc0\\x7f", "\\xff\\xff\\x7f\\x7f"];

/** The short strings in a parser's source: column names, keys and marks. */
function dictionaryOf({ sources }: Target): string {
  const code = sourcesMatching(sources).map(readSource).join("\n");
  const strings = [...code.replace(/^#.*/gm, "").matchAll(/"((?:[^"\\\n]|\\.)*)"/g)];
  const words = strings.flatMap(([, text]) => text.split("|"));
  const short = words.filter((word) => /^[ -~]{1,40}$/.test(word) && !/[%\\]/.test(word));
  return [...new Set([...short, ...ODD_FLOATS])].map((word) => `"${word}"\n`).join("");
}

/** The folder that a target runs in. Its `corpus` is kept from one long run to the next. */
function prepare(root: string, name: string, target: Target): string {
  const folder = join(root, "runs", name);
  rmSync(join(folder, "seeds"), { recursive: true, force: true });
  for (const part of ["seeds", "corpus"]) mkdirSync(join(folder, part), { recursive: true });
  for (const [index, seed] of (target.seeds?.() ?? []).entries())
    writeFileSync(join(folder, "seeds", `${index}`), seed);
  writeFileSync(join(folder, "dictionary"), dictionaryOf(target));
  return folder;
}

/** libFuzzer would cut a longer seed short without a word, and so reach little. */
function seedFault(log: string, maxBytes: number): string {
  const [, longest] = /seed corpus: .* max: (\d+)b/.exec(log) ?? [];
  return Number(longest) <= maxBytes
    ? ""
    : `a seed has ${longest} bytes; raise maxBytes in seeds.ts`;
}

function summaryOf(log: string): string {
  const [, runs] = /number_of_executed_units: *(\d+)/.exec(log) ?? [];
  const [, edges] = [...log.matchAll(/ cov: (\d+)/g)].at(-1) ?? [];
  return `${runs} inputs reached ${edges} edges`;
}

/** Without `seconds`, the run is short, starts from the seeds alone, and is the same each time. */
function runTarget(root: string, name: string, target: Target, seconds = 0): Promise<boolean> {
  const [cwd, { maxBytes = 4096 }] = [prepare(root, name, target), target];
  const limits = [
    `-max_len=${maxBytes}`,
    "-timeout=0",
    `-malloc_limit_mb=${MAX_BLOCK_MB}`,
    "-print_final_stats=1",
  ];
  const extent = seconds ? ["corpus"] : ["-seed=1", `-runs=${target.briefRuns}`];
  const args = [...limits, "-dict=dictionary", ...extent, "seeds"];
  const symbolizer = join(environment("lint"), "bin", "addr2line");
  const env = {
    FUZZ_TARGET: name,
    FUZZ_SECONDS: `${seconds}`,
    ASAN_OPTIONS: `allow_addr2line=1:external_symbolizer_path=${symbolizer}`,
    UBSAN_OPTIONS: "print_stacktrace=1",
  };
  const program = join(root, "fuzzer");
  return new Promise((resolve) => {
    const options = { cwd, env, maxBuffer: Infinity };
    execFile(
      program,
      ["-print_funcs=0", "-close_fd_mask=3", "-len_control=100", ...args],
      options,
      (error, _, log) => {
        if (error) console.log(log.replace(/^#\d+\t.*\n/gm, ""));
        const fault = error
          ? `the input is in ${relative(repository, cwd)}`
          : seedFault(log, maxBytes);
        console.log(`fuzz ${name}: ${fault ? `FAILED; ${fault}` : summaryOf(log)}`);
        resolve(!fault);
      },
    );
  });
}

async function runTargets(wanted: string[], seconds?: number): Promise<Tally> {
  const { targets } = await import("../../tests/fuzz/seeds.ts");
  const known = [...readSource("tests/fuzz/targets.def").matchAll(/^FUZZ_TARGET\((\w+)/gm)].map(
    ([, n]) => n,
  );
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`expected minutes or one of ${known.join(", ")}, not ${unknown}`);
  const { folder } = build("fuzz", ["fuzzer"], { testing: true });
  const queue = (wanted.length > 0 ? wanted : known).values();
  const tally = { passed: 0, failed: 0, skipped: 0 };
  const work = async () => {
    for (const name of queue)
      tally[(await runTarget(folder, name, targets[name], seconds)) ? "passed" : "failed"]++;
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return tally;
}

export async function fuzzBriefly(): Promise<Tally> {
  if (canFuzz) return runTargets([]);
  say("Skipped: the fuzz targets are set up on Linux only.");
  return { passed: 0, failed: 0, skipped: 1 };
}

/** `args` are targets, and the minutes of processor time for each. */
export async function fuzz(args: string[]): Promise<number> {
  if (!canFuzz) throw new Failure("the fuzz targets are set up on Linux only");
  const isMinutes = (arg: string) => Number(arg) > 0;
  const seconds = Math.ceil(60 * Number(args.find(isMinutes) ?? DEFAULT_MINUTES));
  const names = args.filter((arg) => !isMinutes(arg));
  return (await runTargets(names, seconds)).failed > 0 ? 1 : 0;
}
