/** Recordings drawn from a formula, whose movements are known, and a small model to analyse them. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../wasm/src/types.ts";
import { makeClips, writeManifest } from "./clips.ts";
import { type Argument, microexpr, scratch } from "./index.ts";
import { type Brightness, greyY4m } from "./pictures.ts";

export const FPS = 30;
const SIDE = 128;
/** The eyes, the nose and the corners of the mouth. */
const POINTS = [42, 39, 86, 39, 64, 66, 47, 88, 81, 88];
const HEADER = "frame,x_0,y_0,x_1,y_1,x_2,y_2,x_3,y_3,x_4,y_4";

/** In frames. The corners of the mouth move out and up, then back. */
export type Movement = [onset: number, offset: number];

function faceAt(frame: number, movements: Movement[]): Brightness {
  const [onset, offset] = movements.find(([from, to]) => frame >= from && frame <= to) ?? [
    frame,
    frame + 1,
  ];
  const reach = 2.5 * Math.sin((Math.PI * (frame - onset)) / (offset - onset)) ** 2;
  return (column, row) => {
    const pull = (corner: number) =>
      reach * Math.exp(-((column - corner) ** 2 + (row - 88) ** 2) / 190);
    const [left, right] = reach ? [pull(47), pull(81)] : [0, 0];
    const [x, y] = [column + left - right, row + left + right];
    return 128 + 45 * Math.sin(x / 3.3 + Math.sin(y / 5)) + 45 * Math.sin(y / 2.9 + x / 7);
  };
}

export function y4mRecording(frames: number, movements: Movement[]): Buffer {
  const faces = Array.from({ length: frames }, (_, frame) => faceAt(frame, movements));
  return greyY4m({ width: SIDE, height: SIDE }, FPS, faces);
}

/** Writes a file of that name in a new folder. */
export function saved(name: string, content: Buffer | string): string {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** Places the face in those recordings, or one `scale` times its size. */
export function landmarkFile(scale = 1): string {
  return saved("face.csv", `${HEADER}\n0,${POINTS.map((at) => scale * at).join(",")}\n`);
}

/** Barely trained, so its labels mean nothing; but it takes every movement for an expression. */
export function smallModel(labels: string[]): string {
  const { folder, rows } = makeClips({ subjects: 1 });
  const manifest = writeManifest(
    folder,
    "named.csv",
    rows.map((row, index) => ({ ...row, label: labels[index] })),
  );
  const model = join(folder, "model.gguf");
  microexpr(["train", manifest, "-o", model, "--epochs", 1, "--head", "softmax"]);
  return model;
}

export function jsonLines<Line = Result>(text: string): Line[] {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as Line);
}

export function analyzeOne(args: Argument[]): Result {
  return JSON.parse(microexpr(["analyze", ...args, "--json"]).stdout) as Result;
}
