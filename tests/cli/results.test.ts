/** The pooled results that `score` and `crossval` share. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { classes, makeClips, writeManifest } from "../support/clips.ts";
import { microexpr, python, scratch } from "../support/index.ts";
import { parseCsv } from "../support/workbook.ts";

type Bounds = Record<string, [number, number]>;
interface Results {
  uf1: number;
  intervals: Bounds | null;
  perClass: Record<string, { rocAuc: number | null }>;
  predictions: {
    row: number;
    label: string;
    truth: string;
    probabilities: Record<string, number>;
  }[];
}

// Subject numbers repeat across the data sets, and some subjects have their labels turned round.
const clips = makeClips({ subjects: 20, labels: [...classes, "unclassed"] });
const rows = clips.rows.map((row, i) => ({
  ...row,
  subject: `${+row.subject >> 1}`,
  label: +row.subject % 3 || i % 4 === 3 ? row.label : classes[[1, 0, 2][i % 4]],
}));
const manifest = writeManifest(clips.folder, "mixed.csv", rows);
const [predictions, report] = ["p.csv", "r.html"].map((name) => join(scratch(), name));
const outputs = ["--predictions", predictions, "--report", report];
const score = (...args: string[]) =>
  JSON.parse(microexpr(["score", ...args, "--json"]).stdout) as Results;
const ours = score(manifest, ...outputs);
const [table, page] = [predictions, report].map((path) => readFileSync(path, "utf8"));

function assertHolds(actual: unknown, expected: unknown, tolerance: number, path = ""): void {
  if (typeof expected === "number")
    assert.ok(
      Math.abs(Number(actual ?? NaN) - expected) <= tolerance,
      `${path}: ${Number(actual)} for ${expected}`,
    );
  else
    for (const [key, value] of Object.entries(expected as object))
      assertHolds((actual as Record<string, unknown>)[key], value, tolerance, `${path}.${key}`);
}

test("every measure is scikit-learn's, and the intervals are near SciPy's", () => {
  const theirs = python<{ exact: Results; intervals: Bounds }>("tests/references/results.py", [
    predictions,
  ]);
  assert.ok(theirs.exact.uf1 < 0.9);
  assertHolds(ours, theirs.exact, 1e-6);
  // The two draw different resamples.
  assertHolds(ours.intervals, theirs.intervals, 0.035);
});

test("the CSV file has every row's prediction, in order", () => {
  assert.deepEqual(
    parseCsv(table).map((row) => [+row.row, row.truth, row.label, +row.p_surprise]),
    ours.predictions.map((p) => [p.row, p.truth, p.label, p.probabilities.surprise]),
  );
});

test("the table and the page give the same figures", () => {
  const { stdout } = microexpr(["score", manifest]);
  const near = (text: string | undefined, value: number | null | undefined) =>
    assert.ok(Math.abs(Number(text) - Number(value)) < 6e-4, `${text} for ${value}`);
  near(/^all +60 .*?\) +[\d.]+ \(([\d.]+)-/m.exec(stdout)?.[1], ours.intervals?.uf1[0]);
  near(/UF1<dd>[\d.]+<small>[\d.]+ to ([\d.]+)/.exec(page)?.[1], ours.intervals?.uf1[1]);
  near(/^positive .* ([\d.]+)$/m.exec(stdout)?.[1], ours.perClass.positive.rocAuc);
  near(/<li class=c1>positive <small>([\d.]+)/.exec(page)?.[1], ours.perClass.positive.rocAuc);
  assert.equal(stdout.match(/^(even|odd)\/\d+ +3 /gm)?.length, 20);
});

test("the page lists the surest mistakes first", () => {
  const margin = (p: Results["predictions"][0]) =>
    p.probabilities[p.label] - p.probabilities[p.truth];
  const wrong = ours.predictions.filter((p) => margin(p) > 0);
  const listed = [...page.slice(page.indexOf("worst mistakes")).matchAll(/<tr><td>(\d+)/g)];
  assert.ok(listed.length > 5);
  assert.deepEqual(
    listed.map(([, row]) => wrong.filter((p) => p.row === +row).map(margin)[0]),
    wrong
      .map(margin)
      .sort((a, b) => b - a)
      .slice(0, 25),
  );
});

test("one subject has no interval, and one class no ROC-AUC", () => {
  const alone = score(writeManifest(clips.folder, "alone.csv", rows.slice(4, 5)));
  assert.deepEqual([alone.intervals, alone.perClass.negative.rocAuc], [null, null]);
});

test("clip-kfold is called subject-dependent in every output, and kfold in none", () => {
  const few = writeManifest(
    clips.folder,
    "few.csv",
    rows.slice(0, 24).filter((row) => row.label !== "unclassed"),
  );
  for (const protocol of ["clip-kfold", "kfold"]) {
    const args = ["crossval", few, "--method", "flow-svm", "--protocol", protocol, "--folds", 2];
    const printed = [microexpr([...args, ...outputs]), microexpr([...args, "--json"])];
    const written = [predictions, report].map((path) => readFileSync(path, "utf8"));
    for (const text of [...printed.map(({ stdout }) => stdout), ...written])
      assert.equal(text.includes("subject-dependent"), protocol === "clip-kfold");
  }
});
