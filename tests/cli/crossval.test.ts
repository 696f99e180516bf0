import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { tinyBackbones } from "../support/backbones.ts";
import { classes, makeClips, makeQuirks, writeManifest } from "../support/clips.ts";
import {
  type Argument,
  data,
  microexpr,
  needsData,
  program,
  repository,
  runOk,
  sampleClip,
  scratch,
} from "../support/index.ts";

interface Measures {
  accuracy: number;
  uf1: number;
  confusion: number[][];
}

interface Result extends Measures {
  folds: number;
  subjectDependent: boolean;
  pipeline: { method: string; head: string; streams: string };
  ablation: (Measures & { streams: string; head: string })[];
  predictions: {
    dataset: string;
    subject: string;
    fold: number;
    probabilities: Record<string, number>;
  }[];
}

function json<Printed = Result>(...args: Argument[]): Printed {
  return JSON.parse(microexpr([...args, "--json"]).stdout) as Printed;
}
const crossval = (...args: Argument[]) => json("crossval", ...args);

function train(manifest: string, ...options: Argument[]): string {
  const model = join(scratch(), "model.gguf");
  microexpr(["train", manifest, "-o", model, ...options]);
  return model;
}

/** Kills the program as soon as a file with this ending is in `folder`. */
async function killOnceWritten(args: Argument[], folder: string, ending: string): Promise<void> {
  const child = spawn(program, args.map(String), { stdio: "ignore" });
  const closed = once(child, "close");
  const written = () => existsSync(folder) && readdirSync(folder).some((f) => f.endsWith(ending));
  while (child.exitCode === null && !written()) await setTimeout(2);
  child.kill("SIGKILL");
  assert.equal((await closed)[1], "SIGKILL");
}

const backbones = ["--backbones", tinyBackbones()];
const methods = [
  { method: "flow-svm", head: "svm", options: [] },
  { method: "fused", head: "svm", options: [] },
  { method: "fused", head: "svm", options: ["--pso", "--iterations", 5], variant: ", with PSO" },
  { method: "cnn-pso-svm", head: "svm", options: backbones },
  {
    method: "cnn-pso-svm",
    head: "svm",
    options: [...backbones, "--recipe", "paper"],
    variant: ", as in its paper",
  },
  { method: "idsscnn", head: "xgboost", options: ["--epochs", 2] },
  {
    method: "idsscnn",
    head: "svm",
    options: ["--head", "svm", "--from", "default", "--epochs", 0],
  },
];

for (const { method, head, options, variant = "" } of methods) {
  describe(`${method} with the head ${head}${variant}`, () => {
    const chosen = ["--method", method, ...options];

    test("tests a subject by a model that its labels had no part in", () => {
      const { folder, manifest, rows } = makeClips({ subjects: 3 });
      const changed = rows.map((row, i) =>
        row.subject === "1" ? { ...row, label: i % 3 ? "negative" : "surprise", aus: "9" } : row,
      );
      const before = crossval(manifest, ...chosen, "--threads", 1);
      const after = crossval(writeManifest(folder, "changed.csv", changed), ...chosen);
      assert.deepEqual([before.pipeline.method, before.pipeline.head], [method, head]);
      const of = (result: Result, subject: string) =>
        result.predictions.filter((row) => row.subject === subject).map((row) => row.probabilities);
      assert.equal(of(before, "1").length, 3);
      assert.deepEqual(of(after, "1"), of(before, "1"));
      assert.notDeepEqual(of(after, "2"), of(before, "2"));
    });

    test("learns labels drawn for each subject only when subjects are on both sides", () => {
      const { manifest } = makeQuirks();
      const { accuracy } = crossval(manifest, ...chosen);
      assert.ok(accuracy <= 0.5, `accuracy ${accuracy}`);
      const leaky = crossval(manifest, ...chosen, "--protocol", "clip-kfold", "--folds", 4);
      assert.ok(leaky.accuracy >= 0.75, `accuracy ${leaky.accuracy}`);
    });
  });
}

describe("the protocols", () => {
  const { manifest } = makeClips({ subjects: 6 });
  const quick = [manifest, "--method", "flow-svm"];
  const foldsOf = (result: Result, column: "subject" | "dataset") =>
    new Set(result.predictions.map((row) => `${row[column]} in ${row.fold}`)).size;

  test("keep together what they name", () => {
    const [loso, kfold, datasets, clips] = [
      [],
      ["--protocol", "kfold", "--folds", 3],
      ["--protocol", "cross-dataset"],
      ["--protocol", "clip-kfold"],
    ].map((options) => crossval(...quick, ...options));
    assert.ok(loso && kfold && datasets && clips);
    assert.deepEqual([loso.folds, kfold.folds, datasets.folds, clips.folds], [6, 3, 2, 10]);
    assert.deepEqual([foldsOf(loso, "subject"), foldsOf(kfold, "subject")], [6, 6]);
    assert.equal(foldsOf(datasets, "dataset"), 2);
    assert.ok(foldsOf(clips, "subject") > 12);
    for (const result of [loso, kfold, datasets, clips]) {
      assert.equal(result.accuracy, 1);
      assert.equal(result.subjectDependent, result === clips);
    }
  });

  test("say in every output that clip-kfold is subject-dependent", () => {
    const [page, table] = [join(scratch(), "page.html"), join(scratch(), "table.csv")];
    const options = ["--protocol", "clip-kfold", "--report", page, "--predictions", table];
    const { stdout } = microexpr(["crossval", ...quick, ...options]);
    for (const text of [stdout, readFileSync(page, "utf8"), readFileSync(table, "utf8")])
      assert.match(text, /subject.dependent/);
  });
});

describe("a fold", () => {
  const { folder, manifest, rows } = makeClips({ subjects: 5 });
  const only = (name: string, keep: boolean) =>
    writeManifest(
      folder,
      name,
      rows.filter((row) => (row.subject === "0") === keep),
    );

  for (const method of ["flow-svm", "fused"]) {
    test(`of ${method} is the model that train writes, which works in score and analyze`, () => {
      const options = ["--method", method, "--kernel", "cubic"];
      const model = train(only("others.csv", false), ...options);
      const scored = json("score", only("first.csv", true), "--model", model);
      const folded = crossval(manifest, ...options);
      assert.equal(scored.pipeline.method, method);
      assert.equal(scored.accuracy, 1);
      for (const [row, { probabilities }] of scored.predictions.entries())
        for (const name of classes) {
          const expected = folded.predictions[row]?.probabilities[name] ?? NaN;
          assert.ok(Math.abs((probabilities[name] ?? NaN) - expected) < 0.01);
        }
      const { events } = json<{ events: Result["predictions"] }>(
        ...["analyze", sampleClip, "--single", "--model", model],
      );
      assert.deepEqual(Object.keys(events[0]?.probabilities ?? {}), classes);
      assert.match(microexpr(["info", model]).stdout, /flow SVM +cubic kernel/);
    });
  }

  test("cannot name a class that only its own subject has", () => {
    const rare = rows.map((row, i) => (i === 0 ? { ...row, label: "awe" } : row));
    const result = crossval(writeManifest(folder, "rare.csv", rare), "--method", "flow-svm");
    assert.equal(result.predictions[0]?.probabilities.awe, 0);
    assert.ok((result.predictions[3]?.probabilities.awe ?? 0) > 0);
    assert.deepEqual(result.confusion[0], [0, 1, 0, 0]);
  });

  test("warns of a clip that is also in training under another subject", () => {
    const twice = writeManifest(folder, "twice.csv", [...rows, { ...rows[0], subject: "9" }]);
    const { stderr } = microexpr(["crossval", twice, "--method", "flow-svm"]);
    assert.match(stderr, /2 clips have an exact copy in another fold/);
  });
});

describe("a run in pieces", () => {
  const { manifest } = makeClips({ subjects: 4, frames: true });
  const command = [
    "crossval",
    manifest,
    "--protocol",
    "cross-dataset",
    "--epochs",
    1,
    "--head",
    "svm",
  ];

  test("gives the whole run's ablation, whose rows are runs of their own", () => {
    const whole = json(...command, "--ablate");
    const sharded = [...command, "--ablate", "--checkpoint", scratch()];
    for (const shard of ["3/4", "1/4", "4/4", "2/4"])
      assert.equal(microexpr([...sharded, "--shard", shard, "--threads", 3]).stdout, "");
    assert.deepEqual(json(...sharded, "--merge"), whole);
    assert.match(microexpr([...sharded, "--merge"]).stdout, /^appearance +softmax +\d\.\d{3}/m);

    assert.deepEqual(
      whole.ablation.map((row) => `${row.streams} ${row.head}`),
      ["both", "flow", "appearance"].flatMap((streams) => [`${streams} svm`, `${streams} softmax`]),
    );
    const alone = json(...command, "--streams", "flow", "--head", "softmax");
    assert.deepEqual(whole.ablation[3]?.confusion, alone.confusion);
    assert.deepEqual(whole.ablation[0]?.confusion, whole.confusion);
  });

  test("is what the Slurm script makes of its tasks", () => {
    const script = join(repository, "tools", "crossval.sbatch");
    const options = [makeClips().manifest, "--method", "flow-svm"];
    const sharded = [...options, "--checkpoint", scratch()];
    for (const task of ["1", "2", "3"]) {
      const array = { SLURM_ARRAY_TASK_ID: task, SLURM_ARRAY_TASK_MAX: "3" };
      runOk("sh", [script, ...sharded], { env: { ...array, MICROEXPR: program } });
    }
    assert.deepEqual(crossval(...sharded, "--merge"), crossval(...options));
  });

  test("resumes after a kill, from its finished folds", async () => {
    const folder = scratch();
    const args = ["crossval", makeClips().manifest, "--epochs", 2, "--head", "softmax", "--json"];
    await killOnceWritten([...args, "--checkpoint", folder, "--threads", 1], folder, ".fold");
    const resumed = microexpr([...args, "--checkpoint", folder]);
    assert.match(resumed.stderr, /Resuming with [123] of 4 parts done/);
    assert.equal(resumed.stdout, microexpr(args).stdout);
  });

  test("resumes a network's training after a kill, unless its checkpoint is damaged", async () => {
    const [folder, damaged, model] = [scratch(), scratch(), join(scratch(), "model.gguf")];
    const options = ["--epochs", 6, "--head", "softmax"];
    const args = ["train", manifest, "-o", model, ...options, "--checkpoint"];
    await killOnceWritten([...args, folder, "--threads", 1], folder, ".training");
    const name = readdirSync(folder).find((file) => file.endsWith(".training")) ?? "";
    writeFileSync(join(damaged, name), readFileSync(join(folder, name)).fill(1, 5000, 5004));

    const expected = readFileSync(train(manifest, ...options));
    assert.match(microexpr([...args, folder]).stderr, /Resuming after epoch [1-5] of 6/);
    assert.ok(readFileSync(model).equals(expected));
    assert.ok(!existsSync(join(folder, name)));
    assert.match(microexpr([...args, damaged]).stderr, /Starting afresh/);
    assert.ok(readFileSync(model).equals(expected));
  });
});

test("fused names real micro-expressions of people that it has not seen", needsData, () => {
  const { uf1 } = crossval(data("megc2019", "manifest.csv"), "--method", "fused");
  assert.ok(uf1 > 0.73, `UF1 ${uf1}`);
});
