import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cache, repository } from "../paths.ts";
import { cached, isCached } from "./cache.ts";
import { withLock } from "./lock.js";
import { Failure, isOnPath, run } from "./process.js";

export type EnvironmentName =
  | "native"
  | "emscripten"
  | "binaryen"
  | "lint"
  | "neon"
  | "python"
  | "onnxruntime"
  | "backbones"
  | "pip"
  | "encoder"
  | "pipeline";

/** Shell set-up often makes these functions, and leaves the program's path in a variable. */
export const condaTool =
  ["micromamba", "mamba", "conda"].find(isOnPath) || process.env.MAMBA_EXE || process.env.CONDA_EXE;

function recipeOf(name: EnvironmentName): string {
  const file = name === "native" ? "environment.yml" : `tools/environments/${name}.yml`;
  return readFileSync(join(repository, file), "utf8");
}

/** An environment file's `dependencies`, and those under its `pip:`, as Prettier indents them. */
const CONDA_ITEM = /^ {2}- (?!pip:)(\S+)/gm;
const PIP_ITEM = /^ {6}- (\S+)/gm;

function itemsOf(recipe: string, pattern: RegExp): string[] {
  return [...recipe.matchAll(pattern)].map(([, item]) => item);
}

export function isInstalled(name: EnvironmentName): boolean {
  return isCached(name, recipeOf(name));
}

/** The prefix of one of the project's conda environments, which is installed if it is missing. */
export function environment(name: EnvironmentName): string {
  const recipe = recipeOf(name);
  if (!condaTool && !isCached(name, recipe)) {
    throw new Failure("install micromamba (or mamba or conda), then run this command again");
  }
  return cached(name, recipe, (prefix) => {
    // `env create` cannot be kept from the user's other channels, which may ask for a licence.
    const create = [
      "create",
      "--yes",
      "--prefix",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
    ];
    // All environments unpack into one store of packages, which conda does not lock.
    withLock(join(cache, "conda.lock"), () =>
      run(condaTool!, [...create, ...itemsOf(recipe, CONDA_ITEM)]),
    );
    const fromPip = itemsOf(recipe, PIP_ITEM);
    if (fromPip.length > 0)
      run(join(prefix, "bin", "python"), ["-s", "-m", "pip", "install", ...fromPip]);
  });
}

/** The interpreter that has the reference implementations and the benchmarks' peers. */
export function referencePython(): string {
  return process.env.MICROEXPR_PYTHON || join(environment("python"), "bin", "python");
}
