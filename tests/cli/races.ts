/** Each command that uses threads, for the stage `threads`. A sanitizer's report fails `microexpr`. */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tinyBackbones } from "../support/backbones.ts";
import { makeClips, writeManifest } from "../support/clips.ts";
import { fixture } from "../support/fixtures.ts";
import {
  type Argument,
  ffmpeg,
  microexpr,
  program,
  repository,
  sampleClip,
  scratch,
} from "../support/index.ts";
import { writeRig } from "../support/rig.ts";

const env = { TSAN_OPTIONS: `suppressions="${join(repository, "tests/cli/races.supp")}"` };
const threaded = (...args: Argument[]) => microexpr([...args, "--threads", 3], { env });
const inScratch = (name: string) => join(scratch(), name);
const { folder, manifest, rows } = makeClips({ first: 20, subjects: 3, frames: true });
const from = ["--from", fixture("idsscnn.gguf")];
const backbones = ["--backbones", tinyBackbones()];
const swarm = ["--iterations", 2];

const [short, whole, small] = ["short", "whole", "small"].map((name) => inScratch(`${name}.y4m`));
ffmpeg(["-i", sampleClip, "-threads", 1, whole]);
ffmpeg(["-i", sampleClip, "-frames:v", 8, "-vf", "scale=48:40", "-threads", 1, small]);
ffmpeg(["-i", sampleClip, "-frames:v", 8, "-threads", 1, short]);

test("the program has ThreadSanitizer", () => assert.ok(readFileSync(program).includes("__tsan_")));

test("train", () => {
  const kept = ["--cache", scratch(), "--checkpoint", scratch(), "-o", inScratch("model.gguf")];
  threaded("train", manifest, "--epochs", 1, "--head", "softmax", ...kept);
  threaded("train", manifest, ...from, "--epochs", 2, ...kept);
  threaded("train", manifest, ...from, "--method", "fused", "--pso", ...swarm, ...kept);
  threaded("train", manifest, "--method", "cnn-pso-svm", ...backbones, ...swarm, ...kept);
});

test("crossval and score", () => {
  threaded("crossval", manifest, ...from, "--epochs", 2, "--checkpoint", scratch());
  threaded("crossval", manifest, "--method", "flow-svm", "--pso", ...swarm);
  threaded("crossval", manifest, "--method", "cnn-pso-svm", ...backbones, ...swarm);
  threaded("score", manifest, "--model", fixture("fused.gguf"));
  const timed = rows.map((row) => ({ ...row, onset: "0", offset: "1" }));
  const events = writeManifest(folder, "events.csv", timed);
  threaded("score", events, "--model", fixture("fused.gguf"), "--spotting");
});

test("simulate", () => {
  const faces = inScratch("faces");
  mkdirSync(faces);
  ffmpeg(["-i", sampleClip, "-frames:v", 2, join(faces, "%d.png")]);
  const sources = ["--rig", writeRig(), "--portraits", faces];
  threaded("simulate", ...sources, "--count", 4, "--video-share", 0.25, "-o", scratch());
});

test("analyze, on one input and on a batch", () => {
  for (const clip of [sampleClip, whole]) threaded("analyze", clip);
  const batch = [short, short, short, short];
  threaded("analyze", ...batch, "--single", "--json", "--report", inScratch("page.html"));
});

test("flow, landmarks and magnify", () => {
  for (const method of ["tvl1", "farneback"])
    threaded("flow", small, "--method", method, "-o", scratch());
  threaded("landmarks", short, "-o", inScratch("face.csv"));
  threaded("magnify", small, "-o", inScratch("clip.mp4"));
});
