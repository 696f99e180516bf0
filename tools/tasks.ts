/** The npm scripts. Each returns its exit status. */
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { measureModel, measureTrials } from "../models/measure.ts";
import { checkData, remakeModel, trainTrials } from "../models/remake.ts";
import { build } from "./build.ts";
import { fuzz } from "./checks/fuzz.ts";
import { format } from "./checks/lint.ts";
import { runStages, testEnvironment } from "./checks/stages.ts";
import { serve } from "./demo/server.ts";
import { POLICY, buildSite, site } from "./demo/site.ts";
import { buildPackage } from "./package.ts";
import { namesInput } from "./operands.ts";
import { repository } from "./paths.ts";
import { fetchCommand } from "./setup/backbones.ts";
import { environment } from "./setup/conda.ts";
import { Failure, outputOf, say } from "./setup/process.js";
import { isXgboostCompiled } from "./setup/xgboost.ts";

/** npm runs scripts in the repository's root, and notes where it was called. */
const userFolder = process.env.INIT_CWD ?? process.cwd();

function handOver(command: string, args: string[], cwd: string, env = process.env): number {
  return spawnSync(command, args, { cwd, env, stdio: "inherit" }).status ?? 1;
}

function start(args: string[]): number {
  const [first] = args;
  if (first && !first.startsWith("-") && !existsSync(resolve(userFolder, first))) {
    throw new Failure(`expected a video or a folder of frames, but there is no ${first}`);
  }
  const program = join(build("native", ["mx_program"]).folder, "microexpr");
  const sample = relative(userFolder, join(repository, "samples", "sample.mp4"));
  const inputs = namesInput(args, outputOf(program, ["analyze", "--help"])) ? [] : [sample];
  const status = handOver(program, ["analyze", ...inputs, ...args], userFolder);
  if (args.length === 0) say(`For the other commands: ${relative(userFolder, program)} --help`);
  return status;
}

function packageOnly({ withTraining = false }): number {
  buildPackage({ withTraining });
  return 0;
}

/** The server keeps the process alive. */
async function demo([port = "8080"]: string[]): Promise<number> {
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Failure(`expected a port, such as 8080, but got "${port}"`);
  }
  buildPackage();
  await buildSite();
  const { url } = await serve(site, Number(port), { "Content-Security-Policy": POLICY });
  console.log(`The demo page is at ${url} (Ctrl+C stops it)`);
  if (!isXgboostCompiled()) {
    say("Compiling XGBoost meanwhile: Teach it will be able to refit in some minutes");
    spawn(process.execPath, ["tools/main.js", "build", "train"], {
      cwd: repository,
      stdio: "inherit",
    });
  }
  return 0;
}

async function buildAll(args: string[]): Promise<number> {
  if (args.some((arg) => arg !== "train")) {
    throw new Failure(`expected "train" or nothing, but got "${args.join(" ")}"`);
  }
  environment("onnxruntime");
  build("native", ["all"]);
  buildPackage({ withTraining: args.length > 0 });
  await buildSite();
  return 0;
}

function bench(args: string[]): number {
  const env = testEnvironment(build("native", ["all"], { testing: true }));
  buildPackage({ testing: true });
  const harness = ["--import", "tsx", "tests/bench/main.ts", ...args];
  return handOver(process.execPath, harness, repository, env);
}

function model(args: string[]): number {
  const [folder, mode] = args;
  if (!folder || ![undefined, "--trials"].includes(mode)) {
    throw new Failure("expected `npm run model -- DATA [--trials]`; models/README.md says more");
  }
  const data = resolve(userFolder, folder);
  checkData(data);
  const program = join(build("native", ["mx_program"]).folder, "microexpr");
  const workshop = { program, data, work: join(repository, "build", "model") };
  const steps = mode ? [trainTrials, measureTrials] : [remakeModel, measureModel];
  for (const step of steps) step(workshop);
  return 0;
}

/** Gets the second method's networks, and builds a program that can run them. */
function backbones(args: string[]): number {
  environment("onnxruntime");
  build("native", ["mx_program"]);
  const [python, ...fetch] = fetchCommand();
  return handOver(python, [...fetch, ...args], userFolder);
}

const tasks: Record<string, (args: string[]) => number | Promise<number>> = {
  start,
  build: buildAll,
  prepare: () => packageOnly({}),
  prepack: () => packageOnly({ withTraining: true }),
  test: runStages,
  fuzz,
  lint: () => runStages(["lint"]),
  format,
  bench,
  model,
  backbones,
  demo,
};

export function runTask(name: string, args: string[]): number | Promise<number> {
  return tasks[name](args);
}
