/** The face finder against LiteRT, the reference runtime, and against scenes of known geometry. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildFolder, python } from "../support/index.ts";

interface Pose {
  yaw: number;
  pitch: number;
}

const measured = python<{
  networks: Record<"detector" | "mesh", number[]>;
  landmarkErrorPx: number;
  file: unknown;
  scenes: Record<string, { placed: number; found: number; error: number }>;
  falseFaces: number;
  pose: Record<"plain" | "mirrored" | "rolled", Pose>;
}>("tests/references/finder.py", [buildFolder]);

test("both networks give LiteRT's outputs", () => {
  const errors = [...measured.networks.detector, ...measured.networks.mesh];
  assert.equal(errors.length, 4);
  assert.ok(Math.max(...errors) < 1e-4, `relative errors ${errors.join(", ")}`);
});

test("landmarks on the same crop are LiteRT's, within 0.01 px", () => {
  assert.ok(measured.landmarkErrorPx < 0.01, `${measured.landmarkErrorPx} px`);
});

test("Python's gguf package reads the finder's file", () => {
  assert.deepEqual(measured.file, {
    architecture: "microexpr-finder",
    checksumIsZlibs: true,
    weightTypes: ["F16"],
    weightsAreTheOriginals: true,
  });
});

for (const [name, { placed, found, error }] of Object.entries(measured.scenes)) {
  test(`each face is found once, where it was put: ${name}`, () => {
    assert.equal(found, placed);
    assert.ok(error < 0.015, `points are off by ${error} of the face's side`);
  });
}

test("pictures without a face give none", () => {
  assert.equal(measured.falseFaces, 0);
});

test("a mirror reverses yaw, and rolling changes neither yaw nor pitch", () => {
  const { plain, mirrored, rolled } = measured.pose;
  const changes = [
    mirrored.yaw + plain.yaw,
    mirrored.pitch - plain.pitch,
    rolled.yaw - plain.yaw,
    rolled.pitch - plain.pitch,
  ];
  assert.ok(Math.max(...changes.map(Math.abs)) < 4, JSON.stringify(measured.pose));
});
