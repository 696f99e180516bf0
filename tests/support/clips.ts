/** Small labelled sets drawn from formulas, for the tests of `train` and `score`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./index.ts";

/** Where the skin moves, in shares of the crop, and which way. The other side mirrors it. */
const movements = {
  negative: { x: 0.38, y: 0.18, right: 0.6, down: 0.8, aus: "4" },
  positive: { x: 0.33, y: 0.7, right: -0.7, down: -0.7, aus: "12" },
  surprise: { x: 0.3, y: 0.15, right: 0, down: -1, aus: "1+2" },
  unclassed: { x: 0.4, y: 0.8, right: 0.8, down: 0.6, aus: "none" },
};
export type Label = keyof typeof movements;
export const classes: Label[] = ["negative", "positive", "surprise"];

/** From -0.5 to 0.5; the same for the same seed. */
function scatter(seed: number): number {
  return (Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1) - 0.5;
}

function flowAt(label: Label, seed: number, x: number, y: number): [number, number] {
  const movement = movements[label];
  const flow: [number, number] = [0, 0];
  for (const side of [1, -1]) {
    const across = x - 0.5 - side * (movement.x - 0.5) + 0.06 * scatter(seed);
    const along = y - movement.y + 0.06 * scatter(seed + 0.5);
    const size = (1 + scatter(seed + side / 3)) * Math.exp(-(across ** 2 + along ** 2) / 0.015);
    flow[0] += side * movement.right * size;
    flow[1] += movement.down * size;
  }
  return flow;
}

const flowSide = 24;

export function floFile(label: Label, seed: number, scales: [number, number] = [1, 1]): Buffer {
  const values = Array.from({ length: flowSide * flowSide }, (_, i) =>
    flowAt(label, seed, (i % flowSide) / flowSide, Math.floor(i / flowSide) / flowSide).map(
      (value, channel) => (value + 0.1 * scatter(seed + i + channel / 7)) * (scales[channel] ?? 1),
    ),
  );
  return packFlow(values);
}

function packFlow(values: number[][]): Buffer {
  const size = Buffer.from(Int32Array.of(flowSide, flowSide).buffer);
  return Buffer.concat([
    Buffer.from("PIEH"),
    size,
    Buffer.from(Float32Array.from(values.flat()).buffer),
  ]);
}

const [frameSide, cropSide, margin] = [128, 112, 8];

/** Two frames of a texture that moves where a face would. `landmarks` places that face. */
export function y4mFile(label: Label, seed: number): Buffer {
  const parts = [Buffer.from(`YUV4MPEG2 W${frameSide} H${frameSide} F5:1 C420jpeg\n`)];
  for (const reach of [0, 1.5]) {
    const pixels = Buffer.alloc(frameSide * frameSide * 1.5, 128);
    for (let i = 0; i < frameSide * frameSide; i++) {
      const [column, row] = [(i % frameSide) - margin, Math.floor(i / frameSide) - margin];
      const [right, down] = flowAt(label, seed, column / cropSide, row / cropSide);
      const [x, y] = [column - reach * right, row - reach * down];
      pixels[i] = 128 + 45 * Math.sin(x / 2.3 + Math.sin(y / 5)) + 45 * Math.sin(y / 1.9 + x / 7);
    }
    parts.push(Buffer.from("FRAME\n"), pixels);
  }
  return Buffer.concat(parts);
}

const landmarks = [0.3, 0.28, 0.7, 0.28, 0.5, 0.52, 0.35, 0.71, 0.65, 0.71];

export interface ClipSet {
  folder: string;
  manifest: string;
  rows: Record<string, string>[];
}

export function writeManifest(
  folder: string,
  name: string,
  rows: Record<string, string>[],
): string {
  const lines = [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))];
  writeFileSync(join(folder, name), lines.map((cells) => `${cells.join(",")}\n`).join(""));
  return join(folder, name);
}

/** Each subject, numbered from `first`, has a clip of each label. */
export function makeClips({
  first = 0,
  subjects = 4,
  labels = classes,
  frames = false,
} = {}): ClipSet {
  const folder = scratch();
  const header = [0, 1, 2, 3, 4].map((point) => `x_${point},y_${point}`).join(",");
  const points = landmarks.map((share) => margin + share * cropSide).join(",");
  writeFileSync(join(folder, "face.csv"), `frame,${header}\n0,${points}\n`);
  const rows: Record<string, string>[] = [];
  for (let subject = first; subject < first + subjects; subject++) {
    for (const [index, label] of labels.entries()) {
      const path = `${subject}-${label}.${frames ? "y4m" : "flo"}`;
      writeFileSync(join(folder, path), (frames ? y4mFile : floFile)(label, 10 * subject + index));
      const [dataset, age] = [subject % 2 ? "odd" : "even", subject % 3 ? "young" : "old"];
      const { aus } = movements[label];
      const row = { dataset, subject: `${subject}`, path, label, aus, age };
      rows.push(frames ? { ...row, landmarks: "face.csv" } : row);
    }
  }
  return { folder, manifest: writeManifest(folder, "clips.csv", rows), rows };
}

/** Each subject moves in a way of their own, and gives all their clips a label that is unrelated. */
export function makeQuirks({ subjects = 6, clips = 4 } = {}): ClipSet {
  const folder = scratch();
  const rows = Array.from({ length: subjects * clips }, (_, clip) => {
    const subject = Math.floor(clip / clips);
    const values = Array.from({ length: flowSide * flowSide }, (_, i) => {
      const patch = Math.floor(i / flowSide / 6) * 4 + Math.floor((i % flowSide) / 6);
      return [0, 0.5].map(
        (channel) =>
          scatter(50 * subject + patch + channel + 1) + 0.1 * scatter(clip + i / 7 + channel),
      );
    });
    writeFileSync(join(folder, `${clip}.flo`), packFlow(values));
    return { subject: `${subject}`, path: `${clip}.flo`, label: classes[subject % 3] ?? "" };
  });
  return { folder, manifest: writeManifest(folder, "clips.csv", rows), rows };
}

/** A manifest of 120 flows of noise, whose classes are unrelated to them and of unequal size. */
export function makeNoise(): string {
  const folder = scratch();
  const rows = Array.from({ length: 120 }, (_, clip) => {
    const values = Array.from({ length: flowSide * flowSide }, (_, i) =>
      [0, 0.5].map((channel) => scatter(1000 * clip + i + channel + 1)),
    );
    writeFileSync(join(folder, `${clip}.flo`), packFlow(values));
    return {
      subject: `${Math.floor(clip / 6)}`,
      path: `${clip}.flo`,
      label: classes[(clip % 4) % 3],
    };
  });
  return writeManifest(folder, "clips.csv", rows);
}
