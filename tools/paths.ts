import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = resolve(fileURLToPath(import.meta.url), "../..");

/** Holds all that set-up installs. It is safe to delete. */
export const cache = resolve(
  process.env.MICROEXPR_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "microexpr"),
);

/** Where the program looks for backbones: native/backbones/files.c has the same rule. */
export const backboneFolder = process.env.MICROEXPR_BACKBONES || join(cache, "backbones");

export const npmProgram = (name: string) => join(repository, "node_modules", ".bin", name);
