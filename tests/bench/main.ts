/**
 * Runs the benchmarks and prints a Markdown table; `npm run bench -- NAME..` runs only those.
 *
 * Every other .py or .ts file in this folder is a benchmark. It times both sides, and prints a `Row`
 * of JSON on a line of its own for each comparison. Other output goes to standard error.
 * Those in scale/ have no peer and take long: they run only by name, and print their own tables.
 */
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join, parse } from "node:path";
import { referencePython } from "../../tools/setup/conda.ts";
import { buildFolder, data, repository } from "../support/index.ts";
import type { Row } from "./support/row.ts";
import { printHeader, printRow } from "./support/table.ts";

const environment = {
  ...process.env,
  MICROEXPR_BUILD: buildFolder,
  MICROEXPR_DATA: data(),
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  PYTHONDONTWRITEBYTECODE: "1",
};

function listBenchmarks(subfolder: string): Map<string, string> {
  const folder = join(repository, "tests", "bench", subfolder);
  const files = readdirSync(folder).filter((file) => /\.(py|ts)$/.test(file) && file !== "main.ts");
  return new Map(files.sort().map((file) => [parse(file).name, join(folder, file)]));
}

function runScript(path: string, output: "pipe" | "inherit"): { ended: boolean; printed: string } {
  const [command, ...options] = path.endsWith(".py")
    ? [referencePython()]
    : [process.execPath, "--import", "tsx"];
  const child = spawnSync(command, [...options, path], {
    cwd: repository,
    env: environment,
    stdio: ["ignore", output, "inherit"],
    encoding: "utf8",
  });
  if (child.error) throw child.error;
  if (child.status !== 0) console.error(`${path} failed`);
  return { ended: child.status === 0, printed: child.stdout };
}

/** Whether the benchmark ran to its end, and our answers were as good as the peer's. */
function runComparison(path: string): boolean {
  const { ended, printed } = runScript(path, "pipe");
  const lines = printed.split("\n").filter((line) => line.startsWith("{"));
  const rows = lines.map((line) => JSON.parse(line) as Row);
  rows.forEach(printRow);
  return ended && rows.every((row) => row.asGood);
}

function runScale(path: string): boolean {
  console.log();
  return runScript(path, "inherit").ended;
}

function main(asked: string[]): number {
  const [comparisons, scales] = [".", "scale"].map(listBenchmarks);
  const names = [...comparisons.keys(), ...scales.keys()];
  const unknown = asked.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    console.error(`Expected one of ${names.join(", ")}, but got "${unknown}".`);
    return 2;
  }
  const chosen = (among: Map<string, string>) => asked.flatMap((name) => among.get(name) ?? []);
  const compared = asked.length > 0 ? chosen(comparisons) : [...comparisons.values()];
  console.log(`${cpus()[0]?.model ?? "Unknown processor"}, ${process.arch}\n`);
  if (compared.length > 0) printHeader();
  const verdicts = [...compared.map(runComparison), ...chosen(scales).map(runScale)];
  return verdicts.every(Boolean) ? 0 : 1;
}

process.exitCode = main(process.argv.slice(2));
