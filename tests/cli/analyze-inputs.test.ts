import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import type { Result } from "../../wasm/src/types.ts";
import { ffmpeg, microexprFails, sampleClip, scratch } from "../support/index.ts";
import {
  analyzeOne,
  jsonLines,
  landmarkFile,
  saved,
  smallModel,
  y4mRecording,
} from "../support/recordings.ts";

const model = smallModel(["a", "b", "c"]);
const bytes = y4mRecording(6, []);
const faceless = saved("faceless.y4m", bytes);
const withModel = ["analyze", "--model", model];
const placed = [...withModel, "--landmarks", landmarkFile()];

function sampleCut(frames: number): string {
  const path = join(scratch(), `first-${frames}.y4m`);
  ffmpeg(["-i", sampleClip, "-frames:v", frames, path]);
  return path;
}

test("results come in the order given, and a bad input loses no other's", () => {
  const [long, short] = [sampleCut(12), sampleCut(2)];
  const inputs = [long, "missing.mp4", short, faceless, short, long];
  const summary = /2 of the 6 inputs could not be analysed/;
  const page = join(scratch(), "report.html");
  const [parallel, serial] = [
    ["--threads", 4, "--report", page],
    ["--threads", 1],
  ].map((more) => microexprFails([...withModel, ...inputs, "--json", ...more], summary));
  assert.equal(parallel.stdout, serial.stdout);
  assert.match(parallel.stderr, /missing\.mp4: No such file[^]*faceless\.y4m: no face/);

  const lines = jsonLines<Result & { error: string }>(parallel.stdout);
  assert.deepEqual(
    lines.map(({ input }) => input),
    inputs,
  );
  assert.deepEqual(lines[5], analyzeOne([long, "--model", model]));
  assert.deepEqual(Object.keys(lines[3]), ["input", "error"]);
  assert.match(lines[3].error, /no face/);

  const html = readFileSync(page, "utf8");
  assert.deepEqual(
    [...html.matchAll(/<h2>(.*?)<\/h2>/g)].slice(0, 6).map((match) => match[1]),
    inputs,
  );
  assert.equal(html.match(/Not analysed/g)?.length, 2);

  const { stdout } = microexprFails([...withModel, "missing.mp4", short, "--csv"], /1 of the 2/);
  assert.match(
    stdout,
    /^input,.*\nmissing\.mp4,error,missing\.mp4: No such.*\n.*first-2\.y4m,none,/,
  );
});

test("a video that is cut off is never reported as complete", () => {
  const mp4 = join(scratch(), "whole.mp4");
  ffmpeg(["-i", faceless, "-c:v", "mpeg4", "-g", 1, "-q:v", 2, "-movflags", "+faststart", mp4]);
  for (const [name, whole] of [
    ["cut.y4m", bytes],
    ["cut.mp4", readFileSync(mp4)],
  ] as const) {
    const cut = saved(name, whole.subarray(0, 0.6 * whole.length));
    assert.equal(microexprFails([...placed, cut], /cut\.\w+: .*(cut off|damaged|ends)/).stdout, "");
  }
});

test("input without a face is an error, with --single too", () => {
  for (const more of [[], ["--single"]])
    assert.equal(
      microexprFails([...withModel, faceless, ...more], /faceless\.y4m: no face/).stdout,
      "",
    );
});

test("a damaged model and malformed landmarks are named", () => {
  const damaged = saved("damaged.gguf", readFileSync(model).fill(1, 50_000, 50_008));
  microexprFails(["analyze", faceless, "--model", damaged], /damaged\.gguf: .*checksum/);
  const good = readFileSync(landmarkFile(), "utf8");
  for (const text of [good.replace("42", "left"), good.slice(0, -9), "frame,x_0,y_0\n0,1,2\n", ""])
    microexprFails([...withModel, faceless, "--landmarks", saved("bad.csv", text)], /bad\.csv/);
});

test("a report never replaces an input, or another file that is no page", () => {
  const disguised = saved("clip.html", bytes);
  microexprFails([...placed, disguised, "--report", disguised], /is an input/);
  microexprFails([...placed, disguised, "--report", faceless], /will not be overwritten/);
  for (const path of [disguised, faceless]) {
    assert.ok(readFileSync(path).equals(bytes));
    assert.equal(readdirSync(dirname(path)).length, 1);
  }
});

test("a failed run leaves the earlier report whole, and a bad path stops it before the work", () => {
  const page = saved("report.html", "earlier");
  microexprFails([...withModel, faceless, "--report", page], /no face/);
  assert.equal(readFileSync(page, "utf8"), "earlier");
  assert.deepEqual(readdirSync(dirname(page)), ["report.html"]);
  const nowhere = join(scratch(), "no", "report.html");
  assert.equal(
    microexprFails([...placed, faceless, "--report", nowhere], /could not be written/).stdout,
    "",
  );
});

test("options that cannot be met are bad usage", () => {
  const usage = { status: 2 };
  microexprFails([...placed, faceless, "--json", "--csv"], /not both/, usage);
  microexprFails([...placed, faceless, faceless], /describes one input/, usage);
  microexprFails([...withModel, "-", "-"], /standard input can be read once/, usage);
  microexprFails([...placed, faceless, "--sensitivity", 2], /from 0 to 1/, usage);
});
