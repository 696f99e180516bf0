import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeClips, writeManifest } from "../support/clips.ts";
import { ffmpeg, microexpr, microexprFails, scratch } from "../support/index.ts";
import {
  analyzeOne,
  FPS,
  landmarkFile,
  saved,
  smallModel,
  y4mRecording,
} from "../support/recordings.ts";

type Counts = Record<"hits" | "missed" | "false" | "f1", number>;
type Outcome = { iou: number; truth: { row: number } | null; event: unknown };
type Score = Record<"micro" | "macro" | "all", Counts> &
  Record<"hits" | "missed" | "false", Outcome[]> &
  Record<"recordings" | "falsePerMinute" | "labelAccuracy" | "onUnclassed", number>;

const model = smallModel(["negative", "positive", "surprise"]);
const landmarks = landmarkFile();
const moving = saved(
  "moving.y4m",
  y4mRecording(150, [
    [15, 26],
    [55, 90],
    [115, 126],
  ]),
);
const still = saved("still.y4m", y4mRecording(30, []));
const { events } = analyzeOne([moving, "--model", model, "--landmarks", landmarks]);

function row(
  label: string,
  onset: number | "",
  offset: number | "",
  more = {},
): Record<string, string> {
  return {
    subject: "ann",
    path: moving,
    label,
    onset: `${onset}`,
    offset: `${offset}`,
    fps: `${FPS}`,
    landmarks,
    kind: "",
    ...more,
  };
}

function command(rows: Record<string, string>[]): string[] {
  return ["score", writeManifest(scratch(), "long.csv", rows), "--model", model, "--spotting"];
}

const score = (rows: Record<string, string>[]) =>
  JSON.parse(microexpr([...command(rows), "--json"]).stdout) as Score;
const counts = (kind: Counts) => [kind.hits, kind.missed, kind.false];

// The first two movements, of which one has the wrong label; one that never happens; and not the third.
const otherLabel = events[1].label === "positive" ? "negative" : "positive";
const rows = [
  row(events[0].label, 15, 26),
  row("none", "", "", { path: still }),
  row(otherLabel, 55, 90),
  row("positive", 135, 145),
];

test("events are counted by kind, and each missed and false one is listed", () => {
  const result = score(rows);
  assert.deepEqual([result.micro, result.macro, result.all].map(counts), [
    [1, 1, 1],
    [1, 0, 0],
    [2, 1, 1],
  ]);
  assert.deepEqual([result.recordings, result.micro.f1, result.labelAccuracy], [2, 0.5, 0.5]);
  assert.equal(result.falsePerMinute, 10); // one in six seconds
  assert.deepEqual(
    result.missed.map(({ truth }) => truth?.row),
    [5],
  );
  assert.deepEqual(
    result.false.map(({ event }) => event),
    [events[2]],
  );
});

test("the table and the page give the same figures", () => {
  const page = join(scratch(), "score.html");
  const { stdout } = microexpr([...command(rows), "--report", page]);
  assert.match(stdout, /^all +3 +2 +1 +1 +0.667 +0.667 +0.667$/m);
  assert.match(
    readFileSync(page, "utf8"),
    /all<td>0.667<td>0.667<td>0.667<td>2<td>1<td>1[^]*Missed events[^]*0:04.500[^]*False events/,
  );
});

test("a stated kind wins, a foreign label is only spotted, and unclassed movement is excused", () => {
  const result = score([row("fear", 15, 26, { kind: "Macro" }), row("unclassed", 55, 90)]);
  assert.deepEqual([result.macro, result.all].map(counts), [
    [0, 1, 0],
    [1, 0, 1],
  ]);
  assert.deepEqual([result.labelAccuracy, result.onUnclassed], [null, 1]);
});

test("in a folder, frame numbers are those in the files' names", () => {
  const path = scratch();
  ffmpeg(["-i", moving, "-frames:v", 45, "-start_number", 700, join(path, "img%d.bmp")]);
  assert.deepEqual(counts(score([row("positive", 715, 726, { path })]).all), [1, 0, 0]);
});

test("rows that cannot be scored are named", () => {
  const refuse = (bad: Record<string, string>, message: RegExp) =>
    microexprFails(
      command([row("none", "", "", { path: still }), { ...bad, path: still }]),
      message,
    );
  refuse(row("positive", 5, ""), /row 3: an event needs an onset and an offset/);
  refuse(row("positive", 20, 30), /row 3: frame 30 is outside the recording \(frames 0 to 29/);
  refuse(row("positive", 5, 9, { kind: "brief" }), /row 3: kind must be micro, macro or blank/);
  refuse(row("positive", 5, 9, { fps: "60" }), /row 3: fps and landmarks must be as in row 2/);
  microexprFails(
    command([row("none", "", "", { path: saved("empty.mp4", "") })]),
    /row 2: .*empty/,
  );
  microexprFails([...command(rows), "--by", "subject"], /not --spotting/, { status: 2 });
});

test("the page for clips shows the confusion matrix that JSON gives", () => {
  const clips = makeClips({ subjects: 3 });
  const manifest = writeManifest(
    clips.folder,
    "marked.csv",
    clips.rows.map((clip) => ({ ...clip, dataset: "<kbd>" })),
  );
  const path = join(scratch(), "score.html");
  const { stdout } = microexpr(["score", manifest, "--model", model, "--json", "--report", path]);
  const { confusion } = JSON.parse(stdout) as { confusion: number[][] };
  const page = readFileSync(path, "utf8");
  assert.deepEqual(
    [...page.matchAll(/<td[^>]*--share[^>]*>(\d+)/g)].map((match) => +match[1]),
    confusion.flat(),
  );
  assert.ok(page.includes("&#60;kbd&#62;") && !page.includes("<kbd>"));
});
