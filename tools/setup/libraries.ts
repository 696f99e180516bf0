/** What conda-forge lacks: from the distribution's archive, or else from the makers' repository. */
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { hasApt, unpackPackage, unpackSource } from "./apt.ts";
import { cached } from "./cache.ts";
import { environment } from "./conda.ts";
import { run } from "./process.js";

const STB = ["https://github.com/nothings/stb", "8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55"];
const LIBCSV = ["https://github.com/rgamble/libcsv", "b1d5212831842ee5869d99bc208a21837e4037d5"];
const CMOCKA = ["https://gitlab.com/cmocka/cmocka", "cmocka-1.1.7"];
const JANSSON = ["https://github.com/akheron/jansson", "v2.14"];

function checkOut([url, revision]: string[], folder: string): void {
  run("git", ["init", "--quiet", folder]);
  run("git", ["-C", folder, "fetch", "--depth=1", url, revision]);
  run("git", ["-C", folder, "checkout", "--quiet", "FETCH_HEAD"]);
}

/** A prefix with include/stb/. */
export function stb(): string {
  const root = cached("stb", STB.join(), (folder) => {
    if (hasApt) unpackPackage("libstb-dev", folder);
    else checkOut(STB, join(folder, "usr", "include", "stb"));
  });
  return join(root, "usr");
}

function unpackLibcsv(root: string): void {
  unpackPackage("libcsv-dev", root);
  const lib = join(root, "usr", "lib");
  const [architecture] = readdirSync(lib);
  copyFileSync(join(lib, architecture, "libcsv.a"), join(lib, "libcsv.a"));
}

function compileLibcsv(root: string): void {
  const [cwd, lib] = [join(root, "usr", "include"), join(root, "usr", "lib")];
  checkOut(LIBCSV, cwd);
  mkdirSync(lib);
  const bin = join(environment("native"), "bin");
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}` };
  run("cc", ["-O2", "-fPIC", "-c", "libcsv.c"], { cwd, env });
  run("ar", ["rcs", join(lib, "libcsv.a"), "libcsv.o"], { cwd, env });
}

/** A prefix with include/csv.h and lib/libcsv.a. */
export function libcsv(): string {
  return join(cached("libcsv", LIBCSV.join(), hasApt ? unpackLibcsv : compileLibcsv), "usr");
}

function sourceOf(name: string, origin: string[]): string {
  return cached(`${name}-source`, origin.join(), (folder) => {
    if (hasApt) unpackSource(name, folder);
    else checkOut(origin, folder);
  });
}

/** For wasm and Arm, which have no packages of these. */
export const cmockaSource = () => sourceOf("cmocka", CMOCKA);
export const janssonSource = () => sourceOf("jansson", JANSSON);
export const libcsvSource = () => sourceOf("libcsv", LIBCSV);
