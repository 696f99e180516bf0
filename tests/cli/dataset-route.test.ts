/** From frames laid out as each data set is, through the face finder, to a result. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as sets from "../support/datasets.ts";
import { convert, films, layFrames } from "../support/datasets.ts";
import { type Argument, microexpr, sampleClip, scratch } from "../support/index.ts";
import { analyzeOne } from "../support/recordings.ts";
import { csv, saveAs, type Table } from "../support/workbook.ts";

const saved = (table: Table) => saveAs("sheet.csv", csv(table));
const json = <Result>(...args: Argument[]) =>
  JSON.parse(microexpr([...args, "--json"]).stdout) as Result;

interface Score {
  clips: number;
  subjects: number;
  accuracy: number;
  predictions: { label: string; truth: string }[];
}

function assertFound(rows: Record<string, string>[], count: number): void {
  const found = rows.filter((row) => row.apex_from === "microexpr");
  assert.equal(found.length, count);
  for (const { apex, onset, clip } of found)
    assert.ok(Math.abs(+apex - +onset - sets.TRUE_APEX) <= 3, `${clip}: ${onset} to ${apex}`);
}

function assertNamesSurprise(manifest: string): void {
  const surprises = json<Score>("score", manifest).predictions.filter(
    (p) => p.truth === "surprise",
  );
  assert.deepEqual([...new Set(surprises.map((p) => p.label))], ["surprise"]);
}

const root = scratch();
const cropped = sets.layCasme2(join(root, "CASME2", "Cropped"), "cropped");
sets.laySamm(join(root, "SAMM"));
const smic = sets.laySmic(join(root, "SMIC_all_cropped"));

test("casme2, raw and cropped", () => {
  for (const frames of [cropped, sets.layCasme2(scratch(), "raw")]) {
    const { rows, stdout, manifest } = convert(
      "casme2",
      saved(sets.casme2),
      "--root",
      frames,
      "--classes",
      3,
    );
    assertFound(rows, 1);
    assert.match(stdout, /Apexes: 3 from the sheet, 1 found by microexpr\n/);
    assertNamesSurprise(manifest);
  }
});

test("samm, in grey", () => {
  const { rows, stderr, manifest } = convert(
    "samm",
    saved(sets.samm),
    "--root",
    root,
    "--classes",
    3,
  );
  assertFound(rows, 1);
  assert.match(stderr, /row 16: the sheet's apex 1930 is impossible.*found the apex at 19\d/);
  assertNamesSurprise(manifest);
});

test("smic, whose folders are its labels", () => {
  const { rows, pick, stdout } = convert("smic", smic);
  assert.deepEqual(pick("subject", "label", "fps"), [
    "s01 negative 100",
    "s01 surprise 100",
    "s11 negative 100",
  ]);
  assertFound(rows, 3);
  assert.match(stdout, /Left out 1 in non_micro folders/);
  assert.deepEqual(convert("smic", join(smic, "VIS")).pick("clip", "fps"), ["s11_sur_01 25"]);
});

test("casme3, whose clips are parts of recordings", () => {
  const frames = scratch();
  for (const folder of ["spNO.1/a/color", "spNO.1/a/depth", "spNO.10/b/color"])
    layFrames(frames, `${folder}/#.jpg`, 0, "raw", films.whole);
  assertNamesSurprise(
    convert("casme3", saved(sets.casme3), "--root", frames, "--classes", 3).manifest,
  );
});

test("casme-sq and samm-long, for spotting", () => {
  const frames = scratch();
  layFrames(frames, "rawpic/s15/15_0401girlcrash/img###.jpg", 1, "raw", films.whole);
  const sheet = saved(sets.casmeSq[0].slice(0, 1));
  const spot = (manifest: string) =>
    json<Record<"micro" | "macro", { hits: number; missed: number }>>(
      "score",
      manifest,
      "--spotting",
    );
  assert.equal(spot(convert("casme-sq", sheet, "--root", frames).manifest).micro.hits, 1);

  const slowed = films.whole.slice(27, 63).flatMap((frame) => Array<number>(5).fill(frame));
  layFrames(frames, "009_4/009_4_####.jpg", 1, "grey", slowed);
  const event = ["009", "009_4_1", 62.6, -1, 123.4, 61.8, "Micro - 1/2", "1+2"];
  const { manifest, rows } = convert(
    "samm-long",
    saved([sets.sammLong[9], event]),
    "--root",
    frames,
  );
  assert.ok(Math.abs(+rows[0].apex - 93) <= 8, rows[0].apex);
  assert.equal(spot(manifest).micro.hits, 1);
});

test("megc2019, to a table and to a model that analyze uses", () => {
  const options = ["--root", root, "--casme2", saved(sets.casme2)];
  const { rows, manifest } = convert("megc2019", saved(sets.megc2019), ...options);
  assertFound(rows, 4);
  const table = json<Score>("crossval", manifest, "--method", "flow-svm");
  assert.deepEqual([table.clips, table.subjects, table.accuracy], [6, 3, 1]);

  const model = join(scratch(), "model.gguf");
  microexpr(["train", manifest, "-o", model, "--method", "flow-svm"]);
  const { events } = analyzeOne([sampleClip, "--model", model]);
  assert.deepEqual(Object.keys(events[0].probabilities), ["negative", "surprise"]);
  assert.equal(events[0].label, "surprise");
});
