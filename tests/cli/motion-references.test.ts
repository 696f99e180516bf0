import assert from "node:assert/strict";
import { test } from "node:test";
import { buildFolder, python, scratch } from "../support/index.ts";

interface Codes {
  codes: number;
  differ: number;
  differBeyondTies: number;
}

const { lbpOfFloats, lbpOfBytes, farnebackPx } = python<{
  lbpOfFloats: Codes[];
  lbpOfBytes: Codes[];
  farnebackPx: number[];
}>("tests/references/motion.py", [buildFolder, scratch()]);

test("every LBP code of a noisy photograph is scikit-image's", () => {
  assert.deepEqual(
    lbpOfFloats.map(({ differ }) => differ),
    [0, 0, 0, 0],
  );
});

test("in whole grey levels, only ties that scikit-image rounds down differ", () => {
  assert.deepEqual(
    lbpOfBytes.map(({ differBeyondTies }) => differBeyondTies),
    [0, 0, 0, 0],
  );
});

test("away from the edges, Farneback's flow is OpenCV's at the same settings", () => {
  assert.deepEqual(
    farnebackPx.map((px) => px < 1e-4),
    [true, true, true],
    farnebackPx.join(),
  );
});
