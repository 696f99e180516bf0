/** `npm test`: the stages, and their summary. */
import { type Build, build } from "../build.ts";
import { buildSite } from "../demo/site.ts";
import { buildPackage } from "../package.ts";
import { browserProgram } from "../setup/browsers.ts";
import { environment, referencePython } from "../setup/conda.ts";
import { Failure, say } from "../setup/process.js";
import { type Preset, toolchainOf } from "../setup/toolchains.ts";
import { fuzzBriefly } from "./fuzz.ts";
import { linters } from "./lint.ts";
import { type Tally, runCTests, runNodeTests } from "./runners.ts";
import { readSource, sourcesMatching } from "./sources.ts";

type Stage = () => Tally | Promise<Tally>;

const NOTHING: Tally = { passed: 0, failed: 0, skipped: 0 };

/** What Node tests and benchmarks need to find the program, FFmpeg and the Python references. */
export function testEnvironment({ folder, env }: Build): NodeJS.ProcessEnv {
  return { ...env, MICROEXPR_BUILD: folder, MICROEXPR_PYTHON: referencePython() };
}

function buildForTests(preset: Preset): Build {
  environment("native"); // system packages are enough for the program, and not for its tests
  return build(preset, ["all"], { testing: true });
}

function neon(): Tally {
  if (process.platform === "linux" && process.arch === "x64")
    return runCTests(buildForTests("neon"));
  say("Skipped: qemu is set up on x86-64 Linux only. On Arm, the native stage tests NEON.");
  return { ...NOTHING, skipped: 1 };
}

function commandLine(): Tally {
  const files = sourcesMatching(/^tests\/(?!package\/|browser\/).*\.test\.ts$/);
  return runNodeTests(files, testEnvironment(buildForTests("native")));
}

/** The files that give the program bad input. The real material would take too long here. */
function sanitizedCommandLine(): Tally {
  const files = sourcesMatching(/^tests\/cli\/.*\.test\.ts$/);
  const withBadInput = files.filter((path) => readSource(path).includes("microexprFails"));
  const env = testEnvironment(buildForTests("sanitize"));
  return runNodeTests(withBadInput, { ...env, MICROEXPR_DATA: "none" });
}

/** It needs one more build of the program, so it runs only by name. */
function underThreadSanitizer(): Tally {
  const env = testEnvironment(build("threads", ["mx_program"], { testing: true }));
  return runNodeTests(["tests/cli/races.ts"], env);
}

function npmPackage(): Tally {
  const env = testEnvironment(buildForTests("native"));
  buildPackage({ testing: true, withTraining: true });
  return runNodeTests(sourcesMatching(/^tests\/package\/.*\.test\.ts$/), env);
}

/** It builds the package from nothing, twice, so it runs only by name. */
function installFromGit(): Tally {
  return runNodeTests(
    ["tests/package/install-git.ts", "tests/package/install-clone.ts"],
    toolchainOf("native").env,
  );
}

/** It installs timm, builds the paper's five networks and asks the hub for some: only by name. */
async function realBackbones(): Promise<Tally> {
  const env = testEnvironment(buildForTests("native"));
  buildPackage({ testing: true });
  await buildSite();
  browserProgram("chromium");
  environment("backbones");
  return runNodeTests(sourcesMatching(/^tests\/backbones\/.*\.ts$/), env);
}

async function inBrowsers(): Promise<Tally> {
  const env = testEnvironment(buildForTests("native"));
  buildPackage({ testing: true, withTraining: true });
  await buildSite();
  browserProgram("chromium");
  browserProgram("firefox");
  return runNodeTests(sourcesMatching(/^tests\/browser\/.*\.test\.ts$/), env);
}

const lintStages = Object.entries(linters).map(([name, lint]): [string, Stage] => [
  name,
  async () => (await lint(), { ...NOTHING, passed: 1 }),
]);

const stages = new Map<string, Stage>([
  ["native", () => runCTests(buildForTests("native"))],
  ["cli", commandLine],
  ["sanitize", () => runCTests(buildForTests("sanitize"))],
  ["sanitize-cli", sanitizedCommandLine],
  ["fuzz", fuzzBriefly],
  ["wasm", () => runCTests(buildForTests("wasm"))],
  ["package", npmPackage],
  ["browser", inBrowsers],
  ["neon", neon],
  ...lintStages,
]);

const stagesByRequest = new Map<string, Stage>([
  ["install-git", installFromGit],
  ["backbones", realBackbones],
  ["threads", underThreadSanitizer],
]);

function stagesNamed(name: string): [string, Stage][] {
  if (name === "lint") return lintStages;
  const stage = stages.get(name) ?? stagesByRequest.get(name);
  if (stage) return [[name, stage]];
  const names = [...stages.keys(), ...stagesByRequest.keys()];
  throw new Failure(`expected one of ${names.join(", ")} or lint, but got "${name}"`);
}

async function attempt(stage: Stage): Promise<Tally> {
  try {
    return await stage();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(error.message);
    return { ...NOTHING, failed: 1 };
  }
}

function inWords({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
}

/** Runs the named stages, or all. One that fails does not stop the others. */
export async function runStages(names: string[]): Promise<number> {
  const total = { ...NOTHING };
  const summary: string[] = [];
  for (const [name, stage] of names.length > 0 ? names.flatMap(stagesNamed) : stages) {
    say(`Stage ${name}`);
    const startMs = performance.now();
    const tally = await attempt(stage);
    const seconds = ((performance.now() - startMs) / 1000).toFixed(0).padStart(4);
    const verdict = tally.failed > 0 ? "FAIL" : "ok  ";
    summary.push(`${verdict} ${name.padEnd(13)}${seconds} s  (${inWords(tally)})`);
    for (const key of ["passed", "failed", "skipped"] as const) total[key] += tally[key];
  }
  console.log(["", ...summary, "", inWords(total)].join("\n"));
  return total.failed > 0 ? 1 : 0;
}
