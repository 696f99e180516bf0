/** The method cnn-pso-svm, and --pso. The tests of leaks are in crossval.test.ts. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { referencePython } from "../../tools/setup/conda.ts";
import { tinyBackbones } from "../support/backbones.ts";
import { classes, makeClips, makeNoise, writeManifest } from "../support/clips.ts";
import {
  type Argument,
  buildFolder,
  microexpr,
  microexprFails,
  repository,
  runOk,
  scratch,
} from "../support/index.ts";

interface Search {
  fitness: number[];
  kept: Record<string, number>;
}

interface Result {
  accuracy: number;
  uar: number;
  confusion: number[][];
  settings: Record<string, string>;
  pso: Record<string, Search & { features: Record<string, number>; folds: Search[] }>;
  kernels: { kernel: string; pso: boolean; uar: number; confusion: number[][] }[];
  predictions: Record<"probabilities" | "actionUnits", Record<string, number>>[];
}

function json<Printed = Result>(...args: Argument[]): Printed {
  return JSON.parse(microexpr([...args, "--json"]).stdout) as Printed;
}

const backbones = ["--backbones", tinyBackbones()];
const method = ["--method", "cnn-pso-svm", ...backbones];
const { folder, rows: all } = makeClips({ subjects: 8 });
const rows = all.filter((row) => row.label !== "surprise" || Number(row.subject) < 4);
const manifest = writeManifest(folder, "uneven.csv", rows);
const others = writeManifest(folder, "others.csv", rows.slice(3));
const first = writeManifest(folder, "first.csv", rows.slice(0, 3));

test("scaling and nearest neighbours agree with scikit-learn's", () => {
  const env = { MICROEXPR_BUILD: buildFolder, MICROEXPR_DATA: "", OMP_NUM_THREADS: "1" };
  const script = join(repository, "tests", "bench", "pso.py");
  const lines = runOk(referencePython(), [script, 101, 303, 2], { env }).stdout.trim().split("\n");
  assert.equal(lines.length, 2);
  for (const line of lines) assert.ok((JSON.parse(line) as { asGood: boolean }).asGood, line);
});

const searching: [string, Argument[], string[]][] = [
  ["cnn-pso-svm", method, ["backbones"]],
  ["the paper's cnn-pso-svm", [...method, "--recipe", "paper"], ["backbones"]],
  ["flow-svm", ["--method", "flow-svm", "--pso"], ["flow"]],
  ["fused", ["--method", "fused", "--pso"], ["flow", "network"]],
  ["idsscnn", ["--from", "default", "--epochs", 0, "--pso"], ["network"]],
];

for (const [name, chosen, sources] of searching) {
  test(`a fold of ${name} with PSO is the model that train writes`, () => {
    const [model, parts] = [join(scratch(), "model.gguf"), scratch()];
    const options = [...chosen, "--iterations", 3];
    microexpr(["train", others, "-o", model, ...options, "--threads", 3]);
    const scored = json("score", first, "--model", model, ...backbones);
    // Two data sets, of which the first holds only the first subject.
    const halves = rows.map((row, i) => ({ ...row, dataset: i < 3 ? "a" : row.dataset }));
    const study = ["crossval", writeManifest(folder, "halves.csv", halves), ...options];
    study.push("--protocol", "cross-dataset", "--checkpoint", parts, "--threads", 1);
    const folded = json(...study);

    assert.deepEqual(Object.keys(folded.pso), sources);
    for (const source of sources) {
      const { fitness, kept } = scored.pso[source];
      assert.deepEqual(folded.pso[source].folds[0], { fitness, kept });
    }
    for (const [row, own] of scored.predictions.entries())
      for (const kind of ["probabilities", "actionUnits"] as const)
        for (const [key, value] of Object.entries(own[kind]))
          assert.ok(Math.abs(value - folded.predictions[row][kind][key]) < 0.02, `${row} ${key}`);
    assert.deepEqual(json(...study, "--merge"), folded);
    assert.match(microexpr(["info", model]).stdout, /format 2[^]*PSO +fitness/);
  });
}

test("the kernel trials are runs of their own, and the report shows them and the search", () => {
  const page = join(scratch(), "page.html");
  const study = ["crossval", makeNoise(), ...method, "--protocol", "kfold"];
  const whole = json(...study, "--iterations", 4, "--kernel", "cubic", "--report", page);
  const plain = json(...study, "--no-pso", "--kernel", "linear");
  const trial = (kernel: string, pso: boolean) =>
    whole.kernels.find((row) => row.kernel === kernel && row.pso === pso)?.confusion;
  assert.deepEqual(trial("cubic", true), whole.confusion);
  assert.deepEqual(trial("linear", false), plain.confusion);
  assert.notDeepEqual(whole.confusion, plain.confusion);
  assert.deepEqual([whole.kernels.length, plain.kernels.length, plain.pso], [10, 5, undefined]);

  const { features, kept, fitness, folds } = whole.pso.backbones;
  assert.deepEqual(features, { caffe: 17, planar: 24 });
  assert.deepEqual([fitness.length, folds.length], [4, 5]);
  const mean = folds.reduce((sum, fold) => sum + fold.kept.planar, 0) / folds.length;
  assert.ok(Math.abs(kept.planar - mean) < 0.06);
  const html = readFileSync(page, "utf8");
  assert.match(
    html,
    new RegExp(`convergence[^]*planar: ${Math.round(mean)} of 24[^]*<td>rational`),
  );
});

test("on noise, the search flatters itself and cross-validation stays at chance", () => {
  const chance = 1 / classes.length;
  for (const balance of ["weights", "rotation"]) {
    const options = [...method, "--protocol", "kfold", "--balance", balance];
    const { uar, kernels, pso } = json("crossval", makeNoise(), ...options);
    assert.ok(
      Math.min(...pso.backbones.fitness) < 1 - chance - 0.1,
      `${pso.backbones.fitness.at(-1)}`,
    );
    for (const found of [uar, ...kernels.map((row) => row.uar)])
      assert.ok(found < chance + 0.12, `UAR ${found}`);
  }
});

test("shards give the whole run, and refuse parts that were made with other choices", () => {
  const study = ["crossval", manifest, ...method, "--recipe", "paper", "--protocol", "kfold"];
  const sharded = [...study, "--checkpoint", scratch()];
  microexpr([...sharded, "--shard", "2/2"]);
  microexprFails([...sharded, "--no-pso"], /another choice of --pso/);
  microexprFails([...sharded, "--balance", "weights"], /rotation yes, but this run has no/);
  const resumed = microexpr([...sharded, "--json"]);
  assert.match(resumed.stderr, /Resuming with 2 of 5/);
  const whole = json(...study);
  assert.deepEqual(JSON.parse(resumed.stdout), whole);
  assert.ok(whole.accuracy >= 0.9, `accuracy ${whole.accuracy}`);
  const { pso, imitatesFlowFile, apex, kernel } = whole.settings;
  assert.deepEqual(
    [pso, imitatesFlowFile, apex, kernel],
    ["10 x 100", "yes", "dc-rois", "rational"],
  );
  assert.match(whole.settings.flowFiles, /^\d+ \(no flow was measured/);
});

test("the flow is Farneback's, but TV-L1's after flow files unless --flow is given", () => {
  const flowOf = (clips: string, ...options: string[]) => {
    const model = `${scratch()}/model.gguf`;
    microexpr(["train", clips, ...method, "--no-pso", ...options, "-o", model]);
    return JSON.parse(microexpr(["info", model, "--json"]).stdout).model.preprocessing.flow;
  };
  assert.equal(flowOf(makeClips({ subjects: 2, frames: true }).manifest), "farneback");
  assert.equal(flowOf(manifest), "tvl1");
  assert.equal(flowOf(manifest, "--flow", "farneback"), "farneback");
});

test("options that would do nothing are bad usage", () => {
  const cases: [Argument[], RegExp][] = [
    [backbones, /--backbones is for --method cnn-pso-svm/],
    [["--method", "flow-svm", "--balance", "rotation"], /--balance is for/],
    [[...method, "--pso", "--no-pso"], /not both/],
    [[...method, "--no-pso", "--particles", 3], /are for --pso/],
    [[...method, "--from", "default"], /drop --from/],
    [["--pso", "--head", "softmax"], /softmax takes them all/],
  ];
  for (const [options, message] of cases)
    microexprFails(["crossval", manifest, ...options], message, { status: 2 });
});
