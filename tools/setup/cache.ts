import { createHash } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../paths.ts";
import { withLock } from "./lock.js";
import { say } from "./process.js";

export function digest(...parts: string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

const folderOf = (name: string, recipe: string) => join(cache, `${name}-${digest(recipe)}`);

/** A conda environment cannot be moved, so a mark stands in for the usual rename. */
const MARK = ".complete";

export function isCached(name: string, recipe: string): boolean {
  return existsSync(join(folderOf(name, recipe), MARK));
}

/**
 * The folder of the cache that `make` creates. It is made once for each `recipe`, by one process
 * at a time, and anew if that was interrupted.
 */
export function cached(name: string, recipe: string, make: (folder: string) => void): string {
  const folder = folderOf(name, recipe);
  if (isCached(name, recipe)) return folder;
  withLock(`${folder}.lock`, () => {
    if (isCached(name, recipe)) return;
    say(`Setting up ${name} in ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    make(folder);
    writeFileSync(join(folder, MARK), recipe);
  });
  return folder;
}
