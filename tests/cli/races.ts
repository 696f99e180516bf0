/** Each command that uses threads, for the stage `threads`. A sanitizer's report fails `microexpr`. */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tinyBackbones } from "../support/backbones.ts";
import { makeClips } from "../support/clips.ts";
import { fixture } from "../support/fixtures.ts";
import {
  type Argument,
  ffmpeg,
  microexpr,
  program,
  sampleClip,
  scratch,
} from "../support/index.ts";
import { writeRig } from "../support/rig.ts";

const threaded = (...args: Argument[]) => microexpr([...args, "--threads", 3]);
const inScratch = (name: string) => join(scratch(), name);
const { folder, manifest, rows } = makeClips({ first: 20, subjects: 3, frames: true });
const from = ["--from", fixture("idsscnn.gguf")];
const swarm = ["--iterations", 2];

const short = inScratch("short.y4m");
ffmpeg(["-i", sampleClip, "-frames:v", 8, "-threads", 1, short]);

test("the program has ThreadSanitizer", () => assert.ok(readFileSync(program).includes("__tsan_")));

test("train", () => {
  const kept = ["--cache", scratch(), "--checkpoint", scratch(), "-o", inScratch("model.gguf")];
  threaded("train", manifest, "--epochs", 1, "--head", "softmax", ...kept);
  threaded("train", manifest, ...from, "--epochs", 2, ...kept);
  threaded("train", manifest, ...from, "--method", "fused", "--pso", ...swarm, ...kept);
  const backbones = ["--backbones", tinyBackbones()];
  threaded("train", manifest, "--method", "cnn-pso-svm", ...backbones, ...swarm, ...kept);
});

test("crossval and score", () => {
  threaded("crossval", manifest, ...from, "--epochs", 2, "--checkpoint", scratch());
  threaded("crossval", manifest, "--method", "flow-svm", "--pso", ...swarm);
  threaded("score", manifest, "--model", fixture("fused.gguf"));
  threaded("score", manifest, "--model", fixture("fused.gguf"), "--spotting");
});

test("simulate", () => {
  const faces = inScratch("faces");
  mkdirSync(faces);
  ffmpeg(["-i", sampleClip, "-frames:v", 2, join(faces, "%d.png")]);
  const sources = ["--rig", writeRig(), "--portraits", faces];
  threaded("simulate", ...sources, "--count", 4, "--video-share", 0.25, "-o", scratch());
});

test("analyze, on one input and on a batch", () => {
  threaded("analyze", sampleClip);
  const batch = [short, short, short, short];
  threaded("analyze", ...batch, "--single", "--json", "--report", inScratch("page.html"));
});

test("flow, landmarks and magnify", () => {
  for (const method of ["tvl1", "farneback"])
    threaded("flow", short, "--method", method, "-o", scratch());
  threaded("landmarks", short, "-o", inScratch("face.csv"));
  threaded("magnify", join(folder, rows[0].path), "-o", inScratch("clip.mp4"));
});
