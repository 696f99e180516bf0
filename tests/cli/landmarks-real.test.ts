import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { data, needsData, scratch } from "../support/index.ts";
import { findLandmarks } from "../support/landmarks.ts";

const framesWithFace = {
  "head-turn.gif": 23,
  "two-faces.gif": 56,
  "speech-1.mpg": 75,
  "smile-then-no-face.mov": 72,
};

for (const [clip, count] of Object.entries(framesWithFace)) {
  test(`${clip} has a face in its first ${count} frames, and in no other`, needsData, () => {
    const frames = [...findLandmarks(data("clips", clip)).keys()];
    assert.deepEqual(frames, [...Array(count).keys()]);
  });
}

test("no-face.mp4 has none", needsData, () => {
  assert.throws(() => findLandmarks(data("clips", "no-face.mp4")), /no face was found/);
});

test("every fortieth of the small portraits has a face", needsData, () => {
  const folder = data("portraits", "congress");
  const portraits = readdirSync(folder).filter((name) => name.endsWith(".jpg"));
  assert.ok(portraits.length > 0);
  for (const name of portraits.filter((_, index) => index % 40 === 0)) {
    const clip = scratch();
    for (const frame of ["1.jpg", "2.jpg"]) copyFileSync(join(folder, name), join(clip, frame));
    assert.equal(findLandmarks(clip).size, 2, name);
  }
});
