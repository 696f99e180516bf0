import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { repository, run, scratch } from "../support/index.ts";

/** Arguments for a Node that runs `make` to fill a `folder` of the cache, and prints that folder. */
function setUp(recipe: string, make: string): string[] {
  const script = `
    import fs from "node:fs";
    import { cached } from "./tools/setup/cache.ts";
    process.stdout.write(cached("tool", "${recipe}", (folder) => { fs.mkdirSync(folder); ${make} }));`;
  return ["--import", "tsx", "--input-type=module", "--eval", script];
}

const withEmptyCache = () => ({
  cwd: repository,
  env: { ...process.env, MICROEXPR_CACHE: scratch() },
});

test("set-ups that start together do the work once, and all wait for it", async () => {
  const options = withEmptyCache();
  const slowly = `
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
    fs.appendFileSync(folder + "/../runs", "x");`;
  const start = async () => {
    await promisify(execFile)(process.execPath, setUp("1", slowly), options);
    return readFileSync(join(options.env.MICROEXPR_CACHE, "runs"), "utf8");
  };
  assert.deepEqual(await Promise.all([start(), start(), start()]), ["x", "x", "x"]);
});

test("a killed set-up leaves neither its lock nor its half-made folder in the way", () => {
  const options = withEmptyCache();
  const dying = `fs.writeFileSync(folder + "/half", ""); process.kill(process.pid, "SIGKILL");`;
  assert.equal(spawnSync(process.execPath, setUp("1", dying), options).signal, "SIGKILL");
  assert.equal(readdirSync(options.env.MICROEXPR_CACHE).length, 2);

  const whole = `fs.writeFileSync(folder + "/whole", "");`;
  const folder = run(process.execPath, setUp("1", whole), options).stdout;
  assert.ok(existsSync(join(folder, "whole")) && !existsSync(join(folder, "half")));
  assert.equal(readdirSync(options.env.MICROEXPR_CACHE).length, 1);
});

test("a changed recipe is set up anew, and an unchanged one is not", () => {
  const options = withEmptyCache();
  const [first, again, changed] = ["1", "1", "2"].map((recipe) =>
    run(process.execPath, setUp(recipe, ""), options),
  );
  assert.deepEqual([again.stdout, again.stderr], [first.stdout, ""]);
  assert.notEqual(changed.stdout, first.stdout);
  assert.match(changed.stderr, /Setting up tool/);
});

test("with neither conda nor apt, npm start names in one line what to install", () => {
  const env = { PATH: scratch(), MICROEXPR_CACHE: scratch(), MAMBA_EXE: "", CONDA_EXE: "" };
  const { status, stderr } = run(process.execPath, ["tools/main.js", "start"], {
    cwd: repository,
    env,
  });
  assert.equal(status, 1);
  assert.match(stderr, /^microexpr: install micromamba.*\n$/);
});
