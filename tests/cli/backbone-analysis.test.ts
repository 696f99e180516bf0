import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { analyze, labels } from "../support/analysis.ts";
import { trainWithBackbones } from "../support/backbones.ts";
import { classes, makeClips } from "../support/clips.ts";
import { microexpr, microexprFails, scratch } from "../support/index.ts";

const model = trainWithBackbones();
const backbones = dirname(model);
const clips = makeClips({ first: 20, subjects: 1, frames: true });
const paths = clips.rows.map(({ path }) => join(clips.folder, path));
const single = ["--single", "--landmarks", join(clips.folder, "face.csv")];

const alone = join(scratch(), "alone.gguf");
copyFileSync(model, alone);
const nowhere = { env: { MICROEXPR_BACKBONES: scratch() } };

test("analyze names unseen clips, with the probabilities that score gives", () => {
  const results = paths.map((path) => analyze(path, ...single, "--model", model)[0]);
  assert.deepEqual(results.flatMap(labels), classes);
  const { predictions } = JSON.parse(
    microexpr(["score", clips.manifest, "--model", model, "--json"]).stdout,
  ) as { predictions: { probabilities: Record<string, number> }[] };
  for (const [row, { events }] of results.entries())
    for (const label of classes)
      assert.ok(
        Math.abs(events[0].probabilities[label] - predictions[row].probabilities[label]) < 1e-3,
      );
});

test("backbones are found beside the model, in the default folder, and by --backbones", () => {
  const args = ["analyze", paths[0], ...single, "--json", "--model"];
  const { stdout } = microexpr([...args, model], nowhere);
  assert.equal(
    microexpr([...args, alone], { env: { MICROEXPR_BACKBONES: backbones } }).stdout,
    stdout,
  );
  const reversed = ["planar", "caffe"].map((name) => join(backbones, `${name}.onnx`)).join(",");
  assert.equal(microexpr([...args, alone, "--backbones", reversed], nowhere).stdout, stdout);
});

test("a missing or different backbone is refused, with what to do", () => {
  const changed = scratch();
  cpSync(backbones, changed, { recursive: true });
  // An empty doc_string: the network is as sound as before.
  appendFileSync(join(changed, "planar.onnx"), Buffer.of(0x32, 0));
  const analysing = ["analyze", paths[0], ...single, "--model", alone];
  for (const args of [analysing, ["score", clips.manifest, "--model", alone]]) {
    microexprFails(args, /needs the backbone caffe, but there is no .*--backbones/, nowhere);
    microexprFails(
      [...args, "--backbones", changed],
      /planar.onnx: this is not the file .* expected SHA-256 \w{64}, got \w{64}; give/,
    );
  }
  rmSync(join(changed, "planar.onnx"));
  microexprFails(
    [...analysing, "--backbones", changed],
    /needs the backbone planar.onnx, which is not in/,
  );
});

test("no model is written over a backbone", () => {
  const file = join(backbones, "planar.onnx");
  const before = readFileSync(file);
  const method = ["--method", "cnn-pso-svm", "--backbones", backbones];
  microexprFails(["train", makeClips().manifest, ...method, "-o", file], /an input/);
  assert.deepEqual(readFileSync(file), before);
});
