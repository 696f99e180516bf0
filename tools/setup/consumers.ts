/** npm packages that are not among this project's own, all of which an install from git downloads. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../paths.ts";
import { cached } from "./cache.ts";
import { run } from "./process.js";

/** The node_modules of a project in tools/environments. */
function modulesOf(name: string): string {
  const project = join(repository, "tools", "environments", name);
  const lock = readFileSync(join(project, "package-lock.json"), "utf8");
  const root = cached(name, lock, (cwd) => {
    cpSync(project, cwd, { recursive: true });
    const quiet = ["--no-audit", "--no-fund"];
    run("npm", ["ci", "--prefix", cwd, "--include=dev", "--ignore-scripts", ...quiet], { cwd });
  });
  return join(root, "node_modules");
}

/** The bundlers, checkers and optional peer that the packed file is tried with. */
export const consumerTools = () => modulesOf("consumers");

export const browserPeers = () => modulesOf("browser-peers");

export const opencvJs = () => modulesOf("opencv-js");
