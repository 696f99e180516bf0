import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cycleFaults, layerFaults } from "../../tools/checks/layers.ts";
import { tallyOf } from "../../tools/checks/runners.ts";
import { closureOf, importsOf } from "../../tools/checks/sources.ts";
import { run, scratch } from "../support/index.ts";

test("a folder of the core may include only itself and those before it", () => {
  const allowed = ["core/include/microexpr.h", "core/base/error.h", "core/nn/graph.h"];
  assert.deepEqual(layerFaults("core/nn/graph.c", allowed), []);
  assert.equal(layerFaults("core/nn/graph.c", ["core/face/mesh.h", "native/io/flo.h"]).length, 2);
  assert.match(layerFaults("core/utils/all.c", [])[0], /one of the layers/);
});

test("the program, the package and the page each depend one way", () => {
  const faults = (path: string, used: string) => layerFaults(path, [used]).length;
  assert.equal(faults("native/train/fit.c", "native/io/manifest.h"), 0);
  assert.equal(faults("native/io/manifest.c", "native/train/fit.h"), 1);
  assert.equal(faults("wasm/src/index.ts", "wasm/src/browser/remote.ts"), 0);
  assert.equal(faults("wasm/src/core.ts", "wasm/src/index.ts"), 1);
  assert.equal(faults("wasm/src/browser/worker.ts", "wasm/src/node/read.ts"), 1);
  assert.equal(faults("web/src/main.ts", "web/src/dom.ts"), 0);
  assert.equal(faults("web/src/main.ts", "wasm/src/index.ts"), 1);
});

test("the files on a cycle are named, and not those that lead to it", () => {
  const uses = new Map(Object.entries({ a: ["b"], b: ["c"], c: ["d", "b"], d: [] }));
  assert.deepEqual(
    cycleFaults(uses).map((fault) => fault[0]),
    ["b", "c"],
  );
});

test("a TypeScript file's imports are those of the project", () => {
  assert.deepEqual(importsOf("tools/checks/sources.ts"), ["tools/paths.ts"]);
});

test("a file's includes are followed to their end", () => {
  assert.deepEqual(closureOf("core/base/memory.c").sort(), [
    "core/base/error.h",
    "core/base/memory.c",
    "core/base/memory.h",
    "core/include/microexpr.h",
  ]);
});

test("passes, failures and skips are counted from a real report", () => {
  const file = join(scratch(), "three.mjs");
  writeFileSync(
    file,
    `import { test } from "node:test";
     test("passes", () => {});
     test("passes <failure", () => {});
     test("fails", () => { throw new Error("no"); });
     test("skips", { skip: true }, () => {});`,
  );
  const { stdout } = run("env", [
    "-u",
    "NODE_TEST_CONTEXT",
    process.execPath,
    "--test-reporter=junit",
    file,
  ]);
  assert.deepEqual(tallyOf(stdout, false), { passed: 2, failed: 1, skipped: 1 });
});

test("a runner that crashes has failed, though its report shows no failure", () => {
  assert.deepEqual(tallyOf("", false), { passed: 0, failed: 1, skipped: 0 });
});
