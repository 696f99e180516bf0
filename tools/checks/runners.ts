/** Runs CTest and Node's test runner, and counts their results from their JUnit reports. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import type { Build } from "../build.ts";
import { repository } from "../paths.ts";
import { Failure } from "../setup/process.js";

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

/** A runner that ends badly has failed, whatever its report says. */
export function tallyOf(report: string, succeeded: boolean): Tally {
  const cases = report.split("<testcase ").slice(1);
  const failed = cases.filter((text) => text.includes("<failure")).length;
  const skipped = cases.filter((text) => text.includes("<skipped")).length;
  const passed = cases.length - failed - skipped;
  return { passed, failed: succeeded ? failed : Math.max(failed, 1), skipped };
}

function runAndCount(
  command: string,
  argsFor: (report: string) => string[],
  env: NodeJS.ProcessEnv,
): Tally {
  const folder = mkdtempSync(join(tmpdir(), "microexpr-report-"));
  const report = join(folder, "junit.xml");
  try {
    const { status } = spawnSync(command, argsFor(report), {
      cwd: repository,
      env,
      stdio: ["ignore", 1, 2],
    });
    if (!existsSync(report)) throw new Failure(`${command} ended without a report`);
    return tallyOf(readFileSync(report, "utf8"), status === 0);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function runCTests({ folder, env }: Build): Tally {
  const args = [
    "--test-dir",
    folder,
    "--output-on-failure",
    "--no-tests=error",
    "--timeout",
    "300",
  ];
  const jobs = `-j${availableParallelism()}`;
  return runAndCount("ctest", (report) => [...args, jobs, "--output-junit", report], env);
}

export function runNodeTests(files: string[], env: NodeJS.ProcessEnv): Tally {
  if (files.length === 0) throw new Failure("found no test files");
  const argsFor = (report: string) => [
    ...["--import", "tsx", "--test", `--test-concurrency=${availableParallelism()}`],
    ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
    ...["--test-reporter=junit", `--test-reporter-destination=${report}`],
    ...files,
  ];
  return runAndCount(process.execPath, argsFor, env);
}
