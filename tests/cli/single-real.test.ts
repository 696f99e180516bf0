/** `analyze --single` on real clips. Their expected labels and frames are model-labelled. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertAgree } from "../support/agreement.ts";
import { analyze, labels } from "../support/analysis.ts";
import { data, ffmpeg, microexprFails, needsData, scratch } from "../support/index.ts";
import { findLandmarks, type Point } from "../support/landmarks.ts";

const expected = {
  "smile-webcam.mp4": ["positive"],
  "smile-studio.mp4": ["positive"],
  "brief-smile-1.mp4": ["positive"],
  "brief-smile-2.mp4": ["positive"],
  "brief-frown.mp4": ["negative"],
  "still.mp4": [],
};

test("each clip gets its label, and a still face no event", needsData, () => {
  const clips = Object.keys(expected).map((name) => data("clips", name));
  assert.deepEqual(analyze("--single", ...clips).map(labels), Object.values(expected));
});

test("a clip without a face is an error", needsData, () => {
  microexprFails(["analyze", "--single", data("clips", "no-face.mp4")], /no face was found/);
});

test("a copy stored sideways with a rotation tag gives the same result", needsData, () => {
  const [clip, folder] = [data("clips", "brief-smile-2.mp4"), scratch()];
  const [sideways, tagged] = [join(folder, "sideways.mov"), join(folder, "tagged.mov")];
  ffmpeg(["-i", clip, "-vf", "transpose=clock", "-c:v", "ffv1", "-strict", "-2", sideways]);
  ffmpeg(["-display_rotation", "90", "-i", sideways, "-c", "copy", "-strict", "-2", tagged]);
  const [upright, turned] = analyze("--single", clip, tagged);
  assertAgree(turned, upright);
});

/** The mesh's points that stand for those of the 68-point scheme. */
const jaw = [162, 234, 93, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 389];
const brows = [71, 63, 105, 66, 107, 336, 296, 334, 293, 301];
const nose = [168, 197, 5, 4, 75, 97, 2, 326, 305];
const eyes = [33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380];
const outerLips = [61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181];
const innerLips = [78, 82, 13, 312, 308, 317, 14, 87];
const sixtyEight = [...jaw, ...brows, ...nose, ...eyes, ...outerLips, ...innerLips];
const forehead = [21, 54, 103, 67, 109, 10, 338, 297, 332, 284, 251, 127, 356];

const midway = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const schemes: Record<number, (mesh: Point[]) => Point[]> = {
  5: (mesh) => [
    midway(mesh[33], mesh[133]),
    midway(mesh[362], mesh[263]),
    mesh[4],
    mesh[61],
    mesh[291],
  ],
  68: (mesh) => sixtyEight.map((index) => mesh[index]),
  81: (mesh) => [...sixtyEight, ...forehead].map((index) => mesh[index]),
  468: (mesh) => mesh,
};

/** Seeded normal noise with a standard deviation of 2 pixels. */
function makeJitter(): () => number {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return () => 2 * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

for (const [name, wanted] of Object.entries(expected)) {
  test(`${name}: landmarks of any scheme, with jitter, give the same label`, needsData, () => {
    const [clip, file, jitter] = [data("clips", name), join(scratch(), "face.csv"), makeJitter()];
    const meshes = [...findLandmarks(clip)];
    for (const [count, pick] of Object.entries(schemes)) {
      const header = Array.from({ length: Number(count) }, (_, i) => `x_${i},y_${i}`);
      const rows = meshes.map(([frame, mesh]) =>
        [frame, ...pick(mesh).flatMap(({ x, y }) => [x + jitter(), y + jitter()])].join(),
      );
      writeFileSync(file, [["frame", ...header].join(), ...rows].join("\n"));
      const [result] = analyze("--single", "--landmarks", file, clip);
      assert.deepEqual(labels(result), wanted, `with ${count} points`);
    }
  });
}
