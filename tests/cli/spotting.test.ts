/** `analyze` on films cut from the sample, whose one simulated expression peaks at frame 45. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Result } from "../../wasm/src/types.ts";
import { analyze } from "../support/analysis.ts";
import { ffmpeg, sampleClip, scratch } from "../support/index.ts";

/** The graph's input is the sample, at 240 x 240. */
function analyzeEdited(graph: string, ...options: string[]): Result {
  const film = join(scratch(), "film.y4m");
  ffmpeg(["-i", sampleClip, "-filter_complex", `scale=240:240,${graph},format=yuv420p`, film]);
  return analyze(film, ...options)[0];
}

const apexes = ({ events }: Result) => events.map(({ apex }) => apex.frame);

function assertApexes(result: Result, expected: number[]): void {
  const found = apexes(result);
  const near = found.every((frame, i) => Math.abs(frame - expected[i]) <= 1);
  assert.ok(near && found.length === expected.length, `apexes at ${found.join(", ")}`);
}

const hold = (frames: number) => `trim=end_frame=1,loop=${frames - 1}:1,setpts=N/30/TB`;

test("eight faces each keep an id, and have their own event", () => {
  const copies = [0, 1, 2, 3, 4, 5, 6, 7];
  const delayed = copies.map((i) => `[in${i}]tpad=start=${3 * i}:start_mode=clone[out${i}]`);
  const [ins, outs] = ["in", "out"].map((name) => copies.map((i) => `[${name}${i}]`).join(""));
  const result = analyzeEdited(`split=8${ins};${delayed.join(";")};${outs}xstack=grid=4x2`);
  assertApexes(
    result,
    copies.map((i) => 45 + 3 * i),
  );
  assert.deepEqual(result.events.map(({ face }) => face).sort(), copies);
  assert.deepEqual(result.unjudged, []);
});

test("a ninth face is refused by name, for as long as it is there", () => {
  const copies = "012345678".replace(/./g, "[c$&]");
  const leaves = "drawbox=x=480:y=480:w=240:h=240:c=gray:t=fill:enable='gte(t,2)'";
  const { events, unjudged } = analyzeEdited(`split=9${copies};${copies}xstack=grid=3x3,${leaves}`);
  assert.equal(events.length, 8);
  const [crowd, ...others] = unjudged.filter(({ reason }) => reason === "more than 8 faces");
  assert.deepEqual([crowd.face, crowd.fromMs, others], [8, 0, []]);
  assert.ok(crowd.toMs >= 2000 && crowd.toMs <= 2700, `until ${crowd.toMs} ms`);
});

test("a face that enters later gets the next id", () => {
  const late = "tpad=start=30:start_mode=add:color=gray";
  const result = analyzeEdited(`split[a][b];[b]${late}[late];[a][late]hstack`);
  assertApexes(result, [45, 75]);
  assert.deepEqual(
    result.events.map(({ face }) => face),
    [0, 1],
  );
});

test("a face that was hidden for one frame is judged again at once", () => {
  const { unjudged } = analyzeEdited(black(10, 10));
  assert.equal(unjudged.length, 1);
  assert.ok(unjudged[0].toMs <= 500, `back at ${unjudged[0].toMs} ms`);
});

test("a face that goes and comes back keeps its id, and is unjudged in between", () => {
  const result = analyzeEdited("split[a][b];[b]tpad=start=30:color=gray[again];[a][again]concat");
  assertApexes(result, [45, 165]);
  assert.deepEqual(
    result.events.map(({ face }) => face),
    [0, 0],
  );
  const [{ reason, fromMs, toMs }, ...others] = result.unjudged;
  assert.deepEqual([reason, fromMs, others], ["not visible", 3000, []]);
  assert.ok(toMs >= 4000 && toMs <= 4150, `back at ${toMs} ms`);
});

test("a cut is no event, and the expression after it is found", () => {
  const otherShot = `${hold(30)},hflip,crop=200:200,scale=240:240`;
  assertApexes(analyzeEdited(`split[a][b];[a]${otherShot}[first];[first][b]concat`), [75]);
});

test("something that passes in front of a still face is no event, and is reported", () => {
  const card = "color=0xc08060:s=90x240:r=30[card]";
  const result = analyzeEdited(
    `${hold(120)}[face];${card};[face][card]overlay=x='220*t-310':shortest=1`,
  );
  assert.deepEqual(apexes(result), []);
  assert.ok(result.unjudged.some(({ fromMs, toMs }) => fromMs < 1750 && toMs > 1750));
});

test("steps and flicker of the light are no event", () => {
  const light = "1.2*between(t,0.5,0.8)-between(t,1.4,2)+0.3*sin(20*t)*gt(t,2.3)";
  assert.deepEqual(apexes(analyzeEdited(`${hold(100)},hue=b='${light}'`)), []);
});

test("a face too small to judge is unjudged, not still", () => {
  const { events, unjudged, durationMs } = analyzeEdited("scale=64:64");
  assert.deepEqual(events, []);
  assert.deepEqual(unjudged, [{ face: 0, fromMs: 0, toMs: durationMs, reason: "too small" }]);
});

test("at 12 frames a second, and at an uneven rate, the event keeps its time", () => {
  for (const rate of ["fps=12", "select='lt(mod(n*n,7),2)'"]) {
    const film = join(scratch(), "film.mkv");
    ffmpeg(["-i", sampleClip, "-vf", rate, "-fps_mode", "vfr", "-c:v", "ffv1", film]);
    const [{ events }] = analyze(film);
    assert.equal(events.length, 1, rate);
    assert.ok(Math.abs(events[0].apex.ms - 1500) <= 70, `${rate}: apex at ${events[0].apex.ms} ms`);
  }
});

const black = (from: number, to: number) =>
  `drawbox=c=black:t=fill:enable='between(n,${from},${to})'`;

function assertUnjudged({ unjudged }: Result, ...moments: number[]): void {
  for (const ms of moments) {
    const covered = unjudged.some(({ fromMs, toMs }) => fromMs <= ms && ms <= toMs);
    assert.ok(covered, `${ms} ms is in none of ${JSON.stringify(unjudged)}`);
  }
}

test("an expression held across a break does not become a second event when it relaxes", () => {
  const { events } = analyzeEdited(`loop=90:1:46,setpts=N/30/TB,${black(90, 90)}`);
  assert.deepEqual(
    events.map(({ label, truncated }) => [label, truncated]),
    [["surprise", true]],
  );
});

test("the time before the first face is unjudged", () => {
  assertUnjudged(analyzeEdited(black(0, 59)), 0, 1500);
});

test("a rise that a break cut short is unjudged", () => {
  assertUnjudged(analyzeEdited(black(47, 47)), 1450, 1600);
});

test("where supplied landmarks point at no face, it is unjudged", () => {
  const file = join(scratch(), "face.csv");
  const header = [0, 1, 2, 3, 4].map((i) => `x_${i},y_${i}`).join();
  writeFileSync(file, `frame,${header}\n0,95,100,145,100,120,130,100,155,140,155\n`);
  assertUnjudged(analyzeEdited(black(30, 60), "--landmarks", file), 1100, 1900);
});

test("a gap in the timestamps is unjudged", () => {
  const film = join(scratch(), "film.mkv");
  const without = "select='not(between(n,35,55))'";
  ffmpeg(["-i", sampleClip, "-vf", without, "-fps_mode", "vfr", "-c:v", "ffv1", film]);
  assertUnjudged(analyze(film)[0], 1200, 1800);
});
