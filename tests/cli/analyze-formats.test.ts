import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Argument, ffmpeg, microexpr, scratch } from "../support/index.ts";
import {
  analyzeOne,
  FPS,
  landmarkFile,
  type Movement,
  saved,
  smallModel,
  y4mRecording,
} from "../support/recordings.ts";

const LABELS = ["<img src=x>", "=1+1", "it's %s"];
const MOVEMENTS: Movement[] = [
  [15, 26],
  [55, 90],
  [120, 130],
];
const FRAMES = 128; // the last movement is cut off

const model = smallModel(LABELS);
const bytes = y4mRecording(FRAMES, MOVEMENTS);
const clip = saved("clip.y4m", bytes);
const still = saved("still.y4m", y4mRecording(20, []));
const options = ["--model", model, "--landmarks", landmarkFile()];
const tiny = ["--model", model, "--landmarks", landmarkFile(0.1)];
const result = analyzeOne([clip, ...options]);

const analyze = (...args: Argument[]) => microexpr(["analyze", ...args]).stdout;
const clock = (ms: number) => `0:${(ms / 1000).toFixed(3).padStart(6, "0")}`;

/** For CSV that has no quoted cell. */
function csvRows(text: string): Record<string, string>[] {
  const [header, ...rows] = text
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  for (const row of rows) assert.equal(row.length, header.length);
  return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}

function report(...args: Argument[]): string {
  const path = join(scratch(), "report.html");
  analyze(...args, "--report", path);
  return readFileSync(path, "utf8");
}

test("JSON has the documented shape, with events by onset and times in whole ms", () => {
  const { events, ...rest } = result;
  assert.deepEqual(rest, {
    input: clip,
    frames: FRAMES,
    framesWithFace: FRAMES,
    durationMs: 4267,
    unjudged: [],
  });
  assert.deepEqual(
    events.map(({ kind, truncated }) => [kind, truncated]),
    [
      ["micro", false],
      ["macro", false],
      [null, true],
    ],
  );
  events.forEach((event, index) => {
    assert.equal(
      Object.keys(event).join(" "),
      "face kind truncated uncertain onset apex offset label probabilities actionUnits",
    );
    const [onset, offset] = MOVEMENTS[index];
    assert.ok(event.apex.frame > onset && event.apex.frame < offset);
    for (const { frame, ms } of [event.onset, event.apex, event.offset])
      assert.equal(ms, Math.round((1000 * frame) / FPS));
    const probabilities = Object.values(event.probabilities);
    assert.deepEqual(Object.keys(event.probabilities), LABELS);
    assert.equal(event.probabilities[event.label], Math.max(...probabilities));
    assert.ok(Math.abs(probabilities.reduce((sum, each) => sum + each) - 1) < 1e-3);
  });
});

test("standard input gives what the file gives, and --fps sets the clock", () => {
  const piped = microexpr(["analyze", "-", ...options, "--json"], { input: bytes });
  assert.deepEqual(JSON.parse(piped.stdout), { ...result, input: "-" });
  assert.equal(analyzeOne([still, ...options, "--fps", 100]).durationMs, 200);
});

test("--single gives one event, from the first frame", () => {
  const short = saved("short.y4m", y4mRecording(12, [[0, 11]]));
  assert.deepEqual(
    analyzeOne([short, ...options, "--single"]).events.map(({ onset }) => onset.frame),
    [0],
  );
});

test("the table has a line for each event, with its marks", () => {
  const [title, , ...lines] = analyze(clip, ...options)
    .trimEnd()
    .split("\n");
  assert.equal(title, `${clip}: 128 frames, 4.3 s`);
  assert.equal(lines.length, result.events.length);
  result.events.forEach((event, index) => {
    const times = [event.onset, event.apex, event.offset].map(({ ms }) => clock(ms));
    const cells = lines[index].trim().split(/ {2,}/);
    assert.deepEqual(cells.slice(0, 5), ["0", ...times, event.kind ?? "truncated"]);
    assert.ok(cells[5].startsWith(event.label));
    assert.equal(cells[5].endsWith("uncertain"), event.uncertain);
    assert.equal(lines[index].includes("brows lowered"), event.actionUnits.AU4 >= 0.5);
  });
});

test("CSV holds the same events as JSON", () => {
  const rows = csvRows(analyze(clip, ...options, "--csv"));
  assert.equal(rows.length, result.events.length);
  result.events.forEach((event, index) => {
    const row = rows[index];
    assert.deepEqual(
      [row.type, row.kind, row.truncated, row.uncertain, row.label.replace(/^'/, "")],
      ["event", event.kind ?? "", `${event.truncated}`, `${event.uncertain}`, event.label],
    );
    for (const moment of ["onset", "apex", "offset"] as const)
      assert.deepEqual({ frame: +row[`${moment}_frame`], ms: +row[`${moment}_ms`] }, event[moment]);
    for (const label of LABELS) assert.equal(+row[`p_${label}`], event.probabilities[label]);
    for (const [unit, value] of Object.entries(event.actionUnits)) assert.equal(+row[unit], value);
  });
});

test("every format tells stillness from a face that could not be judged", () => {
  assert.match(analyze(still, ...options), /No expression was found\./);
  assert.deepEqual(
    csvRows(analyze(still, ...options, "--csv")).map(({ type }) => type),
    ["none"],
  );

  assert.deepEqual(analyzeOne([still, ...tiny]).unjudged, [
    { face: 0, fromMs: 0, toMs: 667, reason: "too small" },
  ]);
  const [, stretch] = csvRows(analyze(still, ...tiny, "--csv"));
  assert.deepEqual(
    [stretch.type, stretch.note, stretch.offset_ms],
    ["unjudged", "too small", "667"],
  );
  for (const text of [analyze(still, ...tiny), report(still, ...tiny)]) {
    assert.match(text, /Face 0 was not judged from 0:00.000 to 0:00.667: too small/);
    assert.match(text, /No expression was found where a face could be judged/);
  }
});

test("the report links each event on its timeline to a card with whole pictures", () => {
  const path = join(scratch(), "report.html");
  assert.deepEqual(analyzeOne([clip, ...options, "--report", path]), result);
  const page = readFileSync(path, "utf8");
  const all = (pattern: RegExp) => [...page.matchAll(pattern)].map((match) => match[1]);
  assert.equal(all(/<article[^>]* id=([\w-]+)/g).length, result.events.length);
  assert.deepEqual(all(/href='#([^']+)'/g), all(/<article[^>]* id=([\w-]+)/g));
  all(/class='band event[^>]*left:([\d.]+)%/g).forEach((left, index) => {
    assert.ok(Math.abs(+left - (100 * result.events[index].onset.frame) / FRAMES) < 0.01);
  });
  assert.match(page, /do not reveal what a person feels/);
  assert.match(page, />truncated</);
  assert.doesNotMatch(page, /\b(nan|inf)\b[ ,%]/);

  const frames = +all(/--frames:(\d+)/g)[0];
  for (const [name, count] of Object.entries({ plain: frames, magnified: frames, flow: 1 })) {
    const [text] = all(new RegExp(`--${name}:url\\(data:image/jpeg;base64,([^)]+)`, "g"));
    const input = Buffer.from(text, "base64");
    assert.equal(input.toString("base64"), text);
    const decoded = ffmpeg(["-i", "pipe:", "-f", "rawvideo", "-pix_fmt", "gray", "-"], { input });
    assert.equal(decoded.bytes.length, count * 112 * 112);
  }
});

test("names and labels stay text, and the report runs and fetches nothing", () => {
  const name = `=cmd|'<script>"&%n\x1b[2J,é.y4m`;
  const path = saved(name, bytes);
  const inFolder = (...args: string[]) =>
    microexpr(["analyze", name, ...options, ...args], { cwd: join(path, "..") }).stdout;
  assert.ok(inFolder().startsWith(name.replace("\x1b", "?")));
  assert.ok(
    inFolder("--csv")
      .split("\n")[1]
      .startsWith(`"'${name.replace('"', '""')}",event,`),
  );
  assert.equal(analyzeOne([path, ...options]).input, path);

  const page = report(path, ...options);
  assert.ok(page.includes("=cmd|&#39;&#60;script&#62;&#34;&#38;%n?[2J,é.y4m"));
  for (const label of ["&#60;img src=x&#62;", "it&#39;s %s"]) assert.ok(page.includes(label));
  assert.doesNotMatch(page, /<script|<img|@import|https?:|url\((?!data:)|href='(?!#|data:)/);
});
