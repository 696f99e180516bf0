import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { writeSmiles } from "../../models/measure.ts";
import { classes, floFile, makeClips, writeManifest, y4mFile } from "../support/clips.ts";
import { type Argument, data, microexpr, needsData, python, scratch } from "../support/index.ts";

interface Measures {
  clips: number;
  accuracy: number;
  uf1: number;
  uar: number;
  ece: number;
  confusion: number[][];
}

interface Score extends Measures {
  subjects: number;
  subjectsInTraining: number;
  classes: string[];
  actionUnits: Record<string, { f1: number; clips: number }>;
  pipeline: Record<string, unknown>;
  by: Record<string, Record<string, Measures>>;
  movements: Record<string, { clips: number; uncertain: number }>;
  predictions: {
    label: string;
    truth: string;
    probabilities: Record<string, number>;
    movement: { expression: number };
  }[];
}

interface ModelInfo {
  classes: string[];
  streams: string;
  cbam: boolean;
  trees: number;
  parameters: number;
  appearanceWeight: number;
  preprocessing: { imitatesFlowFile: boolean };
  training: { subjects: string[]; recipe: string; seed: string };
}

interface ModelFile {
  values: Record<string, unknown>;
  tensors: Record<string, { type: string; hash: string }>;
}

function train(manifest: string, ...options: Argument[]): string {
  const model = join(scratch(), "model.gguf");
  microexpr(["train", manifest, "-o", model, ...options]);
  return model;
}

function score(manifest: string, model: string, ...options: Argument[]): Score {
  const { stdout } = microexpr(["score", manifest, "--model", model, "--json", ...options]);
  return JSON.parse(stdout) as Score;
}

function info(model: string): ModelInfo {
  return (JSON.parse(microexpr(["info", model, "--json"]).stdout) as { model: ModelInfo }).model;
}

function assertNear(actual: number | undefined, expected: number, name: string): void {
  assert.ok(Math.abs((actual ?? NaN) - expected) < 1e-4, `${name}: ${actual} for ${expected}`);
}

const quick = ["--epochs", 1, "--head", "softmax"];

describe("a model of flow files", () => {
  const labels = [...classes, "unclassed" as const];
  const training = makeClips({ subjects: 8, labels });
  const unseen = makeClips({ first: 20, subjects: 6, labels });
  let model = "";
  before(() => {
    model = train(training.manifest, "--epochs", 24, "--description", "drawn bumps");
  });

  test("names the classes and action units of new subjects, by either head", () => {
    const result = score(unseen.manifest, model);
    assert.deepEqual([result.clips, result.subjects, result.subjectsInTraining], [18, 6, 0]);
    assert.deepEqual(result.classes, classes);
    assert.deepEqual(
      result.predictions.map((row) => row.truth),
      unseen.rows.map((row) => row.label),
    );
    assert.equal(result.accuracy, 1);
    assert.deepEqual(Object.keys(result.actionUnits), ["AU1", "AU2", "AU4", "AU12"]);
    for (const unit of Object.values(result.actionUnits)) assert.ok(unit.f1 > 0.9);

    const softmax = score(unseen.manifest, model, "--head", "softmax");
    assert.equal(softmax.accuracy, 1);
    assert.deepEqual([result.pipeline.head, softmax.pipeline.head], ["xgboost", "softmax"]);
    assert.notDeepEqual(softmax.predictions, result.predictions);
  });

  test("calls a movement in no class uncertain", () => {
    const { movements } = score(unseen.manifest, model);
    assert.deepEqual(movements.unclassed, { clips: 6, uncertain: 6 });
    assert.deepEqual(movements.expression, { clips: 18, uncertain: 0 });
  });

  test("ignores the scale of each channel", () => {
    writeFileSync(join(unseen.folder, "scaled.flo"), floFile("negative", 200, [500, 0.001]));
    const rows = ["20-negative.flo", "scaled.flo"].map((path) => ({ ...unseen.rows[0], path }));
    const [plain, scaled] = score(
      writeManifest(unseen.folder, "scaled.csv", rows),
      model,
    ).predictions;
    for (const name of classes)
      assertNear(scaled?.probabilities[name], plain?.probabilities[name] ?? NaN, name);
  });

  test("gets scikit-learn's measures on labels that are partly wrong", () => {
    const clips = unseen.rows.filter((row) => row.label !== "unclassed");
    const rows = clips.map((row, i) => ({
      ...row,
      label: i % 4 ? `${row.label}` : "negative",
      aus: [row.aus, "4+12", "", row.aus, row.aus][i % 5] ?? "",
    }));
    const ours = score(writeManifest(unseen.folder, "wrong.csv", rows), model, "--by", "Age");
    const units = rows.map(({ aus }) => (aus ? aus.split("+").map((unit) => `AU${unit}`) : null));
    const theirs = python<{
      measures: Record<"accuracy" | "uf1" | "uar" | "ece", number>;
      confusion: number[][];
      unitF1: Record<string, number>;
    }>("tests/references/scores.py", [JSON.stringify(units)], { input: JSON.stringify(ours) });
    assert.ok(ours.accuracy < 0.9);
    assert.deepEqual(ours.confusion, theirs.confusion);
    for (const name of ["accuracy", "uf1", "uar", "ece"] as const)
      assertNear(ours[name], theirs.measures[name], name);
    assert.equal(Object.keys(theirs.unitF1).length, 4);
    for (const [unit, f1] of Object.entries(theirs.unitF1))
      assertNear(ours.actionUnits[unit]?.f1, f1, unit);

    const old = rows.filter((_, i) => clips[i]?.age === "old");
    const alone = score(writeManifest(unseen.folder, "old.csv", old), model);
    assert.deepEqual(ours.by.Age?.old?.confusion, alone.confusion);
    assert.deepEqual(Object.keys(ours.by.dataset ?? {}), ["even", "odd"]);
  });

  test("prints a table, and warns of subjects that it was trained on", () => {
    const { stdout, stderr } = microexpr(["score", training.manifest, "--model", model]);
    assert.match(stdout, /^positive +0 +8 +0 +1\.000/m);
    assert.match(stdout, /^AU4 +8 .* brows lowered$/m);
    assert.match(stderr, /8 of these 8 subjects have the names/);
    assert.match(microexpr(["info", model]).stdout, /trained on +drawn bumps\n +32 clips/);
  });

  test("keeps its action units and its doubt when only its head is refitted", () => {
    const clips = training.rows.filter((row) => row.label !== "unclassed").slice(0, 9);
    const bare = writeManifest(
      training.folder,
      "bare.csv",
      clips.map((row) => ({ ...row, aus: "" })),
    );
    const first = score(unseen.manifest, model);
    for (const options of [
      ["--epochs", 0],
      ["--freeze", "--epochs", 3],
    ]) {
      const after = score(unseen.manifest, train(bare, "--from", model, ...options));
      assert.deepEqual(after.actionUnits, first.actionUnits);
      for (const { truth, movement } of after.predictions)
        assert.equal(movement.expression > 0.5, truth !== "unclassed");
    }
  });

  test("is a GGUF file whose network --freeze keeps, but for the last layer", () => {
    const rows = unseen.rows.map((row) => ({
      ...row,
      label: row.label === "positive" ? "yes" : "no",
    }));
    const manifest = writeManifest(unseen.folder, "renamed.csv", rows);
    const tuned = train(manifest, "--from", model, "--freeze", "--epochs", 8, "--head", "softmax");
    assert.equal(score(manifest, tuned).accuracy, 1);
    assert.equal(info(tuned).training.subjects.length, 8 + 6);

    const first = python<ModelFile>("tests/references/model_file.py", [model]);
    const second = python<ModelFile>("tests/references/model_file.py", [tuned]);
    assert.deepEqual(first.values["microexpr.classes"], classes);
    assert.deepEqual(second.values["microexpr.classes"], ["no", "yes"]);
    const weights = Object.entries(second.tensors).filter(([, { type }]) => type === "F16");
    const changed = weights.filter(([name, { hash }]) => first.tensors[name]?.hash !== hash);
    assert.ok(weights.length > 10);
    assert.equal(changed.length, 2);
  });
});

describe("an SVM of flow files", () => {
  const svm = (manifest: string) => train(manifest, "--method", "flow-svm");

  test("makes frames look like them, and one of frames does not", () => {
    const frames = makeClips({ first: 10, subjects: 2, frames: true }).manifest;
    const model = svm(makeClips().manifest);
    assert.ok(score(frames, model).accuracy >= 0.8);
    assert.equal(info(model).preprocessing.imitatesFlowFile, true);
    assert.equal(info(svm(frames)).preprocessing.imitatesFlowFile, false);
  });

  test("names four in five real smiles in photographs", needsData, () => {
    const model = svm(data("megc2019", "manifest.csv"));
    const { accuracy } = score(writeSmiles(data(), scratch()), model);
    assert.ok(accuracy >= 0.8, `${accuracy}`);
  });
});

describe("a model of frames", () => {
  const { folder, manifest } = makeClips({ frames: true });

  test("follows from the seed, whatever the threads and the cache", () => {
    const cache = join(scratch(), "cache");
    const bytes = (...options: Argument[]) => readFileSync(train(manifest, ...quick, ...options));
    const expected = bytes("--threads", 1);
    assert.ok(bytes("--threads", 3, "--cache", cache).equals(expected));
    const [damaged, kept] = readdirSync(cache).map((name) => join(cache, name));
    assert.ok(damaged && kept);
    const { ino } = statSync(kept);
    writeFileSync(damaged, readFileSync(damaged).fill(7, 100, 20000));
    assert.ok(bytes("--threads", 2, "--cache", cache).equals(expected));
    assert.equal(statSync(kept).ino, ino);

    writeFileSync(join(folder, "0-positive.y4m"), y4mFile("positive", 999));
    const changed = bytes("--cache", cache);
    assert.equal(readdirSync(cache).length, 12 + 1);
    assert.ok(!changed.equals(expected));
    const tail = (file: Buffer) => file.subarray(file.length / 2);
    assert.ok(!tail(bytes("--seed", 2)).equals(tail(changed)));
  });

  test("learns them, and names them by every route", () => {
    const model = train(manifest, "--epochs", 30, "--appearance-weight", 0.5);
    assert.ok(statSync(model).size < 5e6);
    assert.equal(info(model).appearanceWeight, 0.5);
    const unseen = makeClips({ first: 20, subjects: 2, frames: true }).manifest;
    const results = ["full", "flow", "coarse"].map((route) =>
      score(unseen, model, "--route", route),
    );
    assert.deepEqual(
      results.map((result) => result.accuracy),
      [1, 1, 1],
    );
    assert.deepEqual(
      results.map((result) => result.pipeline.streams),
      ["both", "flow", "flow"],
    );
    assert.deepEqual(
      score(unseen, model, "--appearance-weight", 0).predictions,
      results[1]?.predictions,
    );
  });

  test("can have the paper's shape, or less", () => {
    const paper = info(train(manifest, "--recipe", "paper", "--epochs", 1));
    assert.deepEqual(
      [paper.parameters, paper.trees, paper.training.recipe],
      [1_101_897, 1500, "paper"],
    );
    const less = info(train(manifest, ...quick, "--streams", "appearance", "--no-cbam"));
    assert.deepEqual([less.streams, less.cbam, less.trees], ["appearance", false, 0]);
  });
});
