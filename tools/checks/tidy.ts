/** clang-tidy on all cores, for the files that have not already passed as they are now. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { build } from "../build.ts";
import { cache, repository } from "../paths.ts";
import { digest } from "../setup/cache.ts";
import { environment } from "../setup/conda.ts";
import { Failure } from "../setup/process.js";
import { closureOf, readSource, sourcesMatching } from "./sources.ts";

interface Compilation {
  file: string;
  command: string;
}

const CONFIGURATIONS = [".clang-tidy", "tests/.clang-tidy"];
const passes = join(cache, "clang-tidy");

/** For the sources that the native build does not compile, such as those in wasm/. */
const STANDALONE_FLAGS = [
  "-std=c11",
  "-D_DEFAULT_SOURCE",
  "-Icore",
  "-Icore/include",
  "-Inative",
  "-w",
];
const FUZZ_FLAGS = ["-Itests", "-D_XOPEN_SOURCE=700", '-DMX_FINDER_FILE="finder.gguf"'];

interface Job {
  path: string;
  args: string[];
  /** Exists once it has passed. Its name changes with all that could change the verdict. */
  mark: string;
}

function planJobs(tool: string): Job[] {
  const { folder } = build("native", [], { testing: true });
  const database = readFileSync(join(folder, "compile_commands.json"), "utf8");
  const compilations = JSON.parse(database) as Compilation[];
  // The environment's own compiler looks there without being told, so no command names it.
  const libraries = `--extra-arg=-idirafter${join(environment("native"), "include")}`;
  return sourcesMatching(/\.c$/).map((path) => {
    const commands = compilations
      .filter(({ file }) => relative(repository, file) === path)
      .map(({ command }) => command.replaceAll(repository, ""));
    const standalone = [...STANDALONE_FLAGS, ...(path.startsWith("tests/fuzz/") ? FUZZ_FLAGS : [])];
    const flags =
      commands.length > 0 ? ["-p", relative(repository, folder)] : ["--", ...standalone];
    const args = ["--quiet", libraries, path, ...flags];
    const texts = [...CONFIGURATIONS, ...closureOf(path)].map(readSource);
    return { path, args, mark: join(passes, digest(tool, ...args, ...commands, ...texts)) };
  });
}

function isClean(tool: string, { path, args }: Job): Promise<boolean> {
  return new Promise((resolve) => {
    execFile(tool, args, { cwd: repository, maxBuffer: Infinity }, (error, findings) => {
      console.log(`clang-tidy ${path}`);
      if (error) console.log(findings || error.message);
      resolve(!error);
    });
  });
}

export async function tidy(tool: string): Promise<void> {
  const queue = planJobs(tool)
    .filter(({ mark }) => !existsSync(mark))
    .values();
  const faulty: string[] = [];
  mkdirSync(passes, { recursive: true });
  const work = async () => {
    for (const job of queue) {
      if (await isClean(tool, job)) writeFileSync(job.mark, "");
      else faulty.push(job.path);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (faulty.length > 0) throw new Failure(`findings in ${faulty.join(", ")}`);
}
