import { join } from "node:path";
import { npmProgram, repository } from "../paths.ts";
import { environment } from "../setup/conda.ts";
import { Failure, run } from "../setup/process.js";
import { cycleFaults, layerFaults } from "./layers.ts";
import { importsOf, includesOf, sourcesMatching } from "./sources.ts";
import { tidy } from "./tidy.ts";

const condaProgram = (name: string) => join(environment("lint"), "bin", name);
const cFiles = () => sourcesMatching(/\.([ch]|cuh?)$/);

function inRoot(program: string, ...args: string[]): void {
  run(program, args, { cwd: repository });
}

function checkLayers(): void {
  const files = sourcesMatching(/^(core|native|wasm|web)\/.*\.([ch]|cuh?|ts)$/);
  const uses = new Map(
    files.map((path) => [path, (path.endsWith(".ts") ? importsOf : includesOf)(path)]),
  );
  const faults = [
    ...[...uses].flatMap(([path, used]) => layerFaults(path, used)),
    ...cycleFaults(uses),
  ];
  if (faults.length > 0) throw new Failure(faults.join("\n"));
}

/** Each throws a Failure if it finds a fault. */
export const linters: Record<string, () => void | Promise<void>> = {
  "clang-format": () => inRoot(condaProgram("clang-format"), "--dry-run", "--Werror", ...cFiles()),
  prettier: () => inRoot(npmProgram("prettier"), "--check", "--cache", "."),
  eslint: () => inRoot(npmProgram("eslint"), "--max-warnings=0", "."),
  tsc() {
    inRoot(npmProgram("tsc"));
    inRoot(npmProgram("tsc"), "--project", "web");
  },
  ruff() {
    inRoot(condaProgram("ruff"), "check", "--no-cache", ".");
    inRoot(condaProgram("ruff"), "format", "--no-cache", "--check", ".");
  },
  layers: checkLayers,
  "clang-tidy": () => tidy(condaProgram("clang-tidy")),
};

export function format(): number {
  inRoot(condaProgram("clang-format"), "-i", ...cFiles());
  inRoot(npmProgram("prettier"), "--write", "--log-level=warn", ".");
  inRoot(condaProgram("ruff"), "format", "--no-cache", ".");
  return 0;
}
