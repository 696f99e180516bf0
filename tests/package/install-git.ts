/** The stage install-git. It tests the last commit, not the working tree. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { cache } from "../../tools/paths.ts";
import { toolchainOf } from "../../tools/setup/toolchains.ts";
import { repository, runOk, scratch } from "../support/index.ts";
import { assertAnalyses, pack, projectWith, tryTeaching } from "../support/install.ts";

/** The cache as it is before anything has asked for XGBoost. */
function cacheWithoutXgboost(): string {
  toolchainOf("wasm");
  toolchainOf("wasi");
  const folder = scratch();
  for (const name of readdirSync(cache).filter((name) => !/^(xgboost|pip)-|\.lock$/.test(name))) {
    symlinkSync(join(cache, name), join(folder, name));
  }
  return folder;
}

test("an install from a git URL analyses a clip, and does not wait for XGBoost", () => {
  const MICROEXPR_CACHE = cacheWithoutXgboost();
  const project = projectWith(`git+${pathToFileURL(repository)}`, { MICROEXPR_CACHE });
  assertAnalyses(project);
  assert.ok(!readdirSync(MICROEXPR_CACHE).some((name) => name.startsWith("xgboost")));
  assert.match(tryTeaching(project), /^unavailable: .*built without XGBoost.*npm pack/);
});

test("in a fresh clone npm ci builds nothing, and npm pack builds everything", () => {
  const cwd = scratch();
  runOk("git", ["clone", "--quiet", repository, cwd]);
  runOk("npm", ["ci", "--no-audit", "--no-fund"], { cwd });
  assert.ok(!existsSync(join(cwd, "build")));
  const project = projectWith(pack(cwd));
  assertAnalyses(project);
  assert.equal(tryTeaching(project), "GGUF");
});
