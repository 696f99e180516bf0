/** Rows that point into a recording, and rows whose frames cannot show their movement. */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { classes, makeClips, writeManifest, y4mFile } from "../support/clips.ts";
import { type Argument, ffmpeg, microexpr, microexprFails } from "../support/index.ts";

const { folder } = makeClips({ subjects: 1, frames: true });
const EVENTS = 9;

/** Event N rises from frame 2N to frame 2N + 1. */
const pairs = Array.from({ length: EVENTS }, (_, event) => y4mFile(classes[event % 3], event));
const frames = pairs.map((pair, event) => pair.subarray(event && pair.indexOf("FRAME")));
writeFileSync(join(folder, "long.y4m"), Buffer.concat(frames));
mkdirSync(join(folder, "long"));
ffmpeg(["-i", join(folder, "long.y4m"), "-start_number", 0, join(folder, "long", "%d.png")]);
ffmpeg(["-i", join(folder, "long.y4m"), "-c:v", "mpeg4", "-bf", 2, join(folder, "long.mp4")]);
const halves = ["trim=end_frame=6", "trim=start_frame=6,scale=256:256"].map(
  (filter) => ffmpeg(["-i", join(folder, "long.y4m"), "-vf", filter, "-f", "mjpeg", "-"]).bytes,
);
writeFileSync(join(folder, "growing.mjpeg"), Buffer.concat(halves));
ffmpeg(["-r", 5, "-i", join(folder, "growing.mjpeg"), "-c", "copy", join(folder, "growing.avi")]);

type Row = Record<string, string>;

function row(onset: number | "", apex: number | "", changes: Row = {}): Row {
  const timing = { onset: `${onset}`, apex: `${apex}`, offset: "", fps: "30" };
  const files = { path: "long.y4m", landmarks: "face.csv" };
  return { subject: "1", label: "positive", ...files, ...timing, ...changes };
}

function predictions(rows: Row[], ...options: Argument[]): unknown[] {
  const manifest = writeManifest(folder, "rows.csv", rows);
  const { stdout } = microexpr(["score", manifest, "--json", ...options]);
  const all = (JSON.parse(stdout) as { predictions: { probabilities: unknown }[] }).predictions;
  return all.map(({ probabilities }) => probabilities);
}

test("rows of one recording, in any order and overlapping, get what each gets alone", () => {
  const spans = [14, 2, 3, 8, 0, 2].map((onset, i) => [onset, onset + 1 + (i % 2) * 2]);
  for (const path of ["long.y4m", "long.mp4", "growing.avi", "long"]) {
    const rows = spans.map(([onset, apex]) => row(onset, apex, { path }));
    rows.push(row(0, 1, { path, fps: "100" }), row("", 1, { path }), row(16, "", { path }));
    // Each spelling of the path counts as another recording.
    const apart = rows.map((each, i) => ({ ...each, path: `${"./".repeat(i)}${path}` }));
    assert.deepEqual(predictions(rows, "--threads", 1), predictions(apart));
  }
});

test("the cache keeps the rows of one recording apart", () => {
  const rows = pairs.map((_, i) =>
    row(2 * i, 2 * i + 1, { subject: `${i}`, label: classes[i % 3] }),
  );
  const manifest = writeManifest(folder, "cached.csv", rows);
  const run = (...options: Argument[]) =>
    microexpr(["crossval", manifest, "--method", "flow-svm", "--json", ...options]).stdout;
  const cache = ["--cache", join(folder, "cache")];
  assert.deepEqual([run(...cache), run(...cache)], Array(2).fill(run()));
});

test("a row that shows too little of its movement is refused", () => {
  const [header, points] = readFileSync(join(folder, "face.csv"), "utf8").split("\n");
  const late = [8, 17].map((frame) => points.replace(/^0/, `${frame}`));
  writeFileSync(join(folder, "late.csv"), [header, ...late].join("\n"));
  const landmarks = "late.csv";
  const cases: [Row, RegExp][] = [
    [row(3, "", { offset: "3" }), /names only one frame/],
    [row("", 0), /names only one frame/],
    [row(7, 8, { landmarks }), /only 1 of the row's 2 frames/],
    [row(0, 10, { landmarks }), /only 3 of the row's 11 frames/],
    [
      row(0, "", { landmarks, offset: "17" }),
      /no face was found in the first 8 of the row's 18 frames/,
    ],
  ];
  const manifest = writeManifest(folder, "short.csv", [
    ...cases.map(([each]) => each),
    row(6, 16, { landmarks }),
    row("", "", { landmarks }),
  ]);
  const { stderr } = microexprFails(["score", manifest], /5 of 7 clips could not be used/);
  for (const [i, [, message]] of cases.entries())
    assert.match(stderr, new RegExp(`row ${i + 2}: .*${message.source}`));
});
