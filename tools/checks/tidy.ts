/** clang-tidy on all cores, for the files that have not already passed as they are now. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { build } from "../build.ts";
import { cache, repository } from "../paths.ts";
import { digest } from "../setup/cache.ts";
import { Failure } from "../setup/process.js";
import { closureOf, readSource, sourcesMatching } from "./sources.ts";

interface Compilation {
  file: string;
  command: string;
}

const CONFIGURATIONS = [".clang-tidy", "tests/.clang-tidy"];
const passes = join(cache, "clang-tidy");

/** Changes with all that could change the verdict, and not with where the clone is. */
function markOf(tool: string, path: string, compilations: Compilation[]): string {
  const commands = compilations
    .filter(({ file }) => relative(repository, file) === path)
    .map(({ command }) => command.replaceAll(repository, ""));
  const texts = [...CONFIGURATIONS, ...closureOf(path)].map(readSource);
  return join(passes, digest(tool, path, ...commands, ...texts));
}

function isClean(tool: string, database: string, path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { cwd: repository, maxBuffer: Infinity };
    execFile(tool, ["--quiet", "-p", database, path], options, (error, findings) => {
      console.log(`clang-tidy ${path}`);
      if (error) console.log(findings || error.message);
      resolve(!error);
    });
  });
}

export async function tidy(tool: string): Promise<void> {
  const { folder } = build("native", [], { testing: true });
  const database = readFileSync(join(folder, "compile_commands.json"), "utf8");
  const compilations = JSON.parse(database) as Compilation[];
  const queue = sourcesMatching(/\.c$/)
    .map((path) => ({ path, mark: markOf(tool, path, compilations) }))
    .filter(({ mark }) => !existsSync(mark))
    .values();
  const faulty: string[] = [];
  mkdirSync(passes, { recursive: true });
  const work = async () => {
    for (const { path, mark } of queue) {
      if (await isClean(tool, folder, path)) writeFileSync(mark, "");
      else faulty.push(path);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (faulty.length > 0) throw new Failure(`findings in ${faulty.join(", ")}`);
}
