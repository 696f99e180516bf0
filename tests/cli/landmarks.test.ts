import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ffmpeg, microexprFails, python, scratch } from "../support/index.ts";
import { type Point, findLandmarks, meanDistance } from "../support/landmarks.ts";

const portrait = python<string>("tests/references/astronaut.py");

/** Films the portrait through an FFmpeg filter graph. */
function film(frames: number, filters: string): string {
  const clip = join(scratch(), "clip.y4m");
  const source = ["-loop", 1, "-i", portrait, "-filter_complex", filters];
  ffmpeg([...source, "-frames:v", frames, "-pix_fmt", "yuv420p", clip]);
  return clip;
}

const stillClip = film(2, "null");
const still = findLandmarks(stillClip).get(0) ?? [];

function assertAt(found: Point[] | undefined, move: (point: Point) => Point, tolerancePx = 1) {
  const distance = meanDistance(found, still.map(move));
  assert.ok(distance < tolerancePx, `the points are off by ${distance} px`);
}

test("the 468 points lie on the portrait's face", () => {
  assert.equal(still.length, 468);
  // Model-labelled from the picture: the outer corners of the eyes, and the chin.
  const seen = new Map([
    [33, { x: 194, y: 101 }],
    [263, { x: 256, y: 104 }],
    [152, { x: 221, y: 178 }],
  ]);
  for (const [index, point] of seen)
    assert.ok(meanDistance(still.slice(index, index + 1), [point]) < 4, `point ${index}`);
});

test("a face is followed as it moves", () => {
  const found = findLandmarks(film(12, "crop=300:300:100-2*n*min(n\\,4):2*n"));
  for (let frame = 0; frame < 12; frame++) {
    const left = 100 - 2 * frame * Math.min(frame, 4);
    assertAt(found.get(frame), ({ x, y }) => ({ x: x - left, y: y - 2 * frame }));
  }
});

test("after a cut the points are on the face, not where it was", () => {
  const found = findLandmarks(film(16, "crop=340:300:mod(n\\,2)*(20+6*n):mod(n\\,2)*40:exact=1"));
  for (let frame = 0; frame < 16; frame++) {
    const [left, top] = frame % 2 ? [20 + 6 * frame, 40] : [0, 0];
    assertAt(found.get(frame), ({ x, y }) => ({ x: x - left, y: y - top }));
  }
});

test("frames without a face have no row, and the face is found again", () => {
  const found = findLandmarks(film(6, "drawbox=color=gray:t=fill:enable='eq(n,0)+between(n,3,4)'"));
  assert.deepEqual([...found.keys()], [1, 2, 5]);
});

test("of two faces the larger is taken", () => {
  const pair = "split[a][b];[a]scale=384:384,pad=384:512[small];[small][b]hstack";
  assertAt(findLandmarks(film(2, pair)).get(0), ({ x, y }) => ({ x: x + 384, y }));
});

test("points are in pixels of the upright picture", () => {
  const tagged = join(scratch(), "tagged.mov");
  ffmpeg(["-i", film(2, "crop=400:300:0:0,transpose=cclock"), "-c:v", "png", tagged]);
  // FFmpeg's option for this differs by version. The track's matrix lies 44 bytes after "tkhd".
  const bytes = readFileSync(tagged);
  const matrixAt = bytes.lastIndexOf("tkhd") + 44;
  const quarterTurnClockwise = [0, 1, 0, -1, 0];
  quarterTurnClockwise.forEach((value, at) => bytes.writeInt32BE(value << 16, matrixAt + 4 * at));
  writeFileSync(tagged, bytes);
  assertAt(findLandmarks(tagged).get(0), (point) => point);
});

test("a clip without a face is an error, and leaves an earlier output alone", () => {
  const output = join(scratch(), "earlier.csv");
  writeFileSync(output, "earlier");
  const clip = film(3, "crop=512:250:0:262");
  microexprFails(["landmarks", clip, "-o", output], /no face was found in any of its 3 frames/);
  assert.equal(readFileSync(output, "utf8"), "earlier");
  assert.deepEqual(readdirSync(dirname(output)), ["earlier.csv"]);
});

test("a clip that is cut off is an error, and writes nothing", () => {
  const clip = film(3, "null");
  writeFileSync(clip, readFileSync(clip).subarray(0, -1000));
  microexprFails(["landmarks", clip, "-o", `${clip}.csv`], /clip\.y4m/);
  assert.deepEqual(readdirSync(dirname(clip)), ["clip.y4m"]);
});

test("the output may not be the input", () => {
  const before = readFileSync(stillClip);
  microexprFails(["landmarks", stillClip, "-o", stillClip], /input/);
  assert.ok(readFileSync(stillClip).equals(before));
});
