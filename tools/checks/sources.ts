/** The project's own files, and what includes what. */
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { repository } from "../paths.ts";

const GENERATED = /^(\..*|build|dist|node_modules)$/;

function filesUnder(folder: string): string[] {
  return readdirSync(join(repository, folder), { withFileTypes: true })
    .filter(({ name }) => !GENERATED.test(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesUnder(path) : [path];
    });
}

/** Paths from the repository's root. */
export function sourcesMatching(pattern: RegExp): string[] {
  return filesUnder("")
    .filter((path) => pattern.test(path))
    .sort();
}

export function readSource(path: string): string {
  return readFileSync(join(repository, path), "utf8");
}

const INCLUDE_FOLDERS = ["core", "core/include", "native", "tests"];

/** The project's files that a C file includes, under any condition. */
export function includesOf(path: string): string[] {
  return [...readSource(path).matchAll(/^\s*#\s*include\s*["<](.+?)[">]/gm)].flatMap(([, name]) =>
    [dirname(path), ...INCLUDE_FOLDERS]
      .map((folder) => join(folder, name))
      .filter((candidate) => existsSync(join(repository, candidate)))
      .slice(0, 1),
  );
}

/** The project's files that a TypeScript file imports. */
export function importsOf(path: string): string[] {
  const names = readSource(path).matchAll(/(?:from|import) ?\(?"(\.[^"]+)"/g);
  return [...names].map(([, name]) => join(dirname(path), name));
}

/** A C file and all of the project's files that it draws in. */
export function closureOf(path: string): string[] {
  const found = new Set([path]);
  for (const file of found) for (const included of includesOf(file)) found.add(included);
  return [...found];
}
