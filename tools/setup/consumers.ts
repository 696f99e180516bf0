import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../paths.ts";
import { cached } from "./cache.ts";
import { run } from "./process.js";

const PROJECT = join(repository, "tools", "environments", "consumers");

/**
 * The node_modules with the bundlers, checkers and optional peer that the packed file is tried with. They are not
 * among this project's packages, all of which an install from git has to download.
 */
export function consumerTools(): string {
  const lock = readFileSync(join(PROJECT, "package-lock.json"), "utf8");
  const root = cached("consumers", lock, (cwd) => {
    cpSync(PROJECT, cwd, { recursive: true });
    const quiet = ["--no-audit", "--no-fund"];
    run("npm", ["ci", "--prefix", cwd, "--include=dev", "--ignore-scripts", ...quiet], { cwd });
  });
  return join(root, "node_modules");
}
