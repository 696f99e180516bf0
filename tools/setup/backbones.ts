import { join } from "node:path";
import { backboneFolder, repository } from "../paths.ts";
import { environment } from "./conda.ts";

/** The program that gets backbones, and its first arguments. A later `-o` overrides this one. */
export function fetchCommand(): string[] {
  const python = join(environment("backbones"), "bin", "python");
  return [python, "-sB", join(repository, "tools", "backbones", "fetch.py"), "-o", backboneFolder];
}
