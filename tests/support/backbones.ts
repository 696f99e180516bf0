/** Tiny ONNX networks that stand in for the pretrained ones, and the features that they give. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { floFile, makeClips } from "./clips.ts";
import { type RunOptions, buildFolder, microexpr, python, run, scratch } from "./index.ts";

/** Writes `caffe` (17 features) and `planar` (24), and returns their folder, for `--backbones`. */
export function tinyBackbones(folder = scratch()): string {
  return python<string>("tests/references/tiny_backbones.py", [folder]);
}

/** Trains a model of the second method on made-up flows. By default it lies beside its backbones. */
export function trainWithBackbones(backbones = tinyBackbones(), folder = backbones): string {
  const model = join(folder, "second.gguf");
  const { manifest } = makeClips();
  // Far from its training clips, a Gaussian kernel would give one answer whatever the features.
  const method = ["--method", "cnn-pso-svm", "--kernel", "linear", "--iterations", 5];
  microexpr(["train", manifest, ...method, "--backbones", backbones, "-o", model]);
  return model;
}

const flow = join(scratch(), "flow.flo");
writeFileSync(flow, floFile("positive", 1));

type Probing = RunOptions & { threads?: number; cache?: string };

/** Runs the backbones on one flow at each quarter turn. */
export function probe(list: string, { threads = 1, cache = "-", ...options }: Probing = {}) {
  return run(join(buildFolder, "tests", "backbone_probe"), [list, threads, cache, flow], options);
}

export function featuresOf(list: string, options?: Probing): number[][] {
  const { status, stdout, stderr } = probe(list, options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout) as number[][];
}

/** For each file: the largest difference from Python's features, as a share of the largest one. */
export function differencesFromPython(files: string[]): number[] {
  const rows = featuresOf(files.join(","));
  const script = "tests/references/backbone_features.py";
  const differences = python<number[][][]>(script, [`${flow}.rgb`, ...files]).map((turns) => {
    const found = turns.flatMap((features, turn) => rows[turn].splice(0, features.length));
    const expected = turns.flat();
    const gaps = expected.map((value, i) => Math.abs(value - found[i]));
    return Math.max(...gaps) / Math.max(...expected.map(Math.abs));
  });
  assert.deepEqual(rows, [[], [], [], []]);
  return differences;
}
