/**
 * Runs the benchmarks and prints a Markdown table; `npm run bench -- NAME..` runs only those.
 *
 * Every other .py or .ts file in this folder is a benchmark. It times both sides, and prints a `Row`
 * of JSON on a line of its own for each comparison. Other output goes to standard error.
 */
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join, parse } from "node:path";
import { referencePython } from "../../tools/setup/conda.ts";
import { buildFolder, data, repository } from "../support/index.ts";
import type { Row } from "./support/row.ts";
import { printHeader, printRow } from "./support/table.ts";

const folder = join(repository, "tests", "bench");

const environment = {
  ...process.env,
  MICROEXPR_BUILD: buildFolder,
  MICROEXPR_DATA: data(),
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  PYTHONDONTWRITEBYTECODE: "1",
};

function listBenchmarks(): Map<string, string> {
  const files = readdirSync(folder).filter((file) => /\.(py|ts)$/.test(file) && file !== "main.ts");
  return new Map(files.sort().map((file) => [parse(file).name, join(folder, file)]));
}

/** Whether the benchmark ran to its end, and our answers were as good as the peer's. */
function runBenchmark(path: string): boolean {
  const [command, ...options] = path.endsWith(".py")
    ? [referencePython()]
    : [process.execPath, "--import", "tsx"];
  const child = spawnSync(command, [...options, path], {
    cwd: repository,
    env: environment,
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (child.error) throw child.error;
  const lines = child.stdout.split("\n").filter((line) => line.startsWith("{"));
  const rows = lines.map((line) => JSON.parse(line) as Row);
  rows.forEach(printRow);
  if (child.status !== 0) console.error(`${path} failed`);
  return child.status === 0 && rows.every((row) => row.asGood);
}

function main(asked: string[]): number {
  const benchmarks = listBenchmarks();
  const unknown = asked.find((name) => !benchmarks.has(name));
  if (unknown !== undefined) {
    console.error(`Expected one of ${[...benchmarks.keys()].join(", ")}, but got "${unknown}".`);
    return 2;
  }
  console.log(`${cpus()[0]?.model ?? "Unknown processor"}, ${process.arch}\n`);
  printHeader();
  const chosen = [...benchmarks].filter(([name]) => asked.length === 0 || asked.includes(name));
  return chosen.map(([, path]) => runBenchmark(path)).every(Boolean) ? 0 : 1;
}

process.exitCode = main(process.argv.slice(2));
