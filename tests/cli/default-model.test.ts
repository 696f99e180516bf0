import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { MAIN_UNITS, meanUnitF1, score, writeSmiles } from "../../models/measure.ts";
import {
  data,
  ffmpeg,
  microexpr,
  needsData,
  program,
  sampleClip,
  scratch,
} from "../support/index.ts";

function labelsOf(clips: string[]): string[][] {
  const lines = microexpr(["analyze", "--single", "--json", ...clips])
    .stdout.trim()
    .split("\n");
  return lines.map((line) =>
    (JSON.parse(line) as { events: { label: string }[] }).events.map((event) => event.label),
  );
}

test("the sample clip shows surprise", () => {
  assert.deepEqual(labelsOf([sampleClip]), [["surprise"]]);
});

test("real micro-expressions are named, with honest probabilities", needsData, () => {
  const result = score(program, data("megc2019", "manifest.csv"));
  assert.ok(result.uf1 >= 0.7, `UF1 ${result.uf1}`);
  assert.ok(result.ece <= 0.1, `calibration error ${result.ece}`);
  assert.ok(meanUnitF1(result) >= 0.7, `F1 ${meanUnitF1(result)} over ${MAIN_UNITS.join()}`);
});

test("nine in ten real smiles of people left out of training are positive", needsData, () => {
  const result = score(program, writeSmiles(data(), scratch()));
  assert.ok(result.accuracy >= 0.9, `${result.accuracy} of ${result.clips}`);
});

const EXPECTED = {
  "smile-webcam.mp4": "positive",
  "smile-studio.mp4": "positive",
  "brief-smile-1.mp4": "positive",
  "brief-smile-2.mp4": "positive",
  "brief-frown.mp4": "negative",
};
/** Mirrored, grey, half the size, and of low quality. */
const CHANGES = [
  ["-vf", "hflip", "-q:v", 2],
  ["-vf", "hue=s=0", "-q:v", 2],
  ["-vf", "scale=trunc(iw/4)*2:-2", "-q:v", 2],
  ["-q:v", 16],
];

for (const [name, label] of Object.entries(EXPECTED)) {
  test(`${name} is ${label}, also mirrored, grey, small and coarse`, needsData, () => {
    const clip = data("clips", name);
    const folder = scratch();
    const copies = CHANGES.map((_, i) => join(folder, `${i}.mp4`));
    const outputs = CHANGES.flatMap((change, i) => [...change, "-an", "-c:v", "mpeg4", copies[i]]);
    ffmpeg(["-i", clip, ...outputs]);
    assert.deepEqual(labelsOf([clip, ...copies]), Array(5).fill([label]));
  });
}
