import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  type Prediction,
  checkpointedRun,
  fixture,
  predictions,
  unseenClips,
} from "../support/fixtures.ts";
import { after, ggufFile, patched, u32 } from "../support/gguf.ts";
import { microexpr, microexprFails, scratch } from "../support/index.ts";

const CHECKPOINT = "175063408c9b5ee0.training";
const expected = JSON.parse(readFileSync(fixture("expected.json"), "utf8")) as Record<
  string,
  Prediction[]
>;
const clips = unseenClips();

/** Flow files leave only rounding. From video, flow may be found better than it was. */
const toleranceOf = (clip: number) => (clip < 3 ? 0.002 : 0.05);

function assertPredicts(model: string, wanted: Prediction[]): void {
  const found = predictions(clips, model);
  assert.equal(found.length, wanted.length);
  for (const [clip, { label, probabilities, actionUnits }] of wanted.entries()) {
    assert.equal(found[clip].label, label);
    const values = { ...found[clip].probabilities, ...found[clip].actionUnits };
    for (const [name, value] of Object.entries({ ...probabilities, ...actionUnits })) {
      const message = `clip ${clip}, ${name}: ${values[name]}, expected ${value}`;
      assert.ok(Math.abs(values[name] - value) <= toleranceOf(clip), message);
    }
  }
}

describe("models of format 1", () => {
  for (const method of ["idsscnn", "flow-svm", "fused"])
    test(`${method} gives what it gave when it was written`, () =>
      assertPredicts(fixture(`${method}.gguf`), expected[method]));

  test("a newer format is refused by its number", () => {
    const [file, path] = [readFileSync(fixture("idsscnn.gguf")), join(scratch(), "newer.gguf")];
    writeFileSync(path, patched(file, after(file, "microexpr.format") + 4, u32(77)));
    microexprFails(["info", path], /newer\.gguf: .*format version 77.*update microexpr/);
  });
});

const { simd } = JSON.parse(microexpr(["info", "--json"]).stdout) as { simd: string };
const skip = !simd.startsWith("AVX") && "a checkpoint serves only its own kind of processor";

describe("a checkpoint of format 1", { skip }, () => {
  test("is found, and leads to the model that it led to", () => {
    const folder = scratch();
    copyFileSync(fixture(CHECKPOINT), join(folder, CHECKPOINT));
    const { stderr } = microexpr(checkpointedRun(folder, join(folder, "model.gguf")));
    assert.match(stderr, /Resuming after epoch 1 of 3/);
    assertPredicts(join(folder, "model.gguf"), expected.resumed);
  });

  test("a newer format is refused by its number, and kept", () => {
    const [folder, newer] = [scratch(), ggufFile("microexpr-checkpoint", { format: 77 })];
    writeFileSync(join(folder, CHECKPOINT), newer);
    const run = checkpointedRun(folder, join(folder, "model.gguf"));
    microexprFails(run, /\.training: .*format version 77.*update microexpr/);
    assert.deepEqual(readFileSync(join(folder, CHECKPOINT)), newer);
  });
});
