import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Result, createAnalyzer } from "microexpr";
import { assertAgree } from "../support/agreement.ts";
import { data, microexpr, needsData, program, run, sampleClip, scratch } from "../support/index.ts";
import { nativeResult, recodedSample, sidewaysSample } from "../support/sample.ts";

const analyzer = await createAnalyzer();

/** Both targets must see an event, or they would agree too easily. */
async function assertBothFindTheSame(path: string, fps?: number): Promise<void> {
  const expected = nativeResult(path, ...(fps ? ["--fps", String(fps)] : []));
  assert.ok(expected.events.length > 0);
  assertAgree(await analyzer.analyze(path, { fps }), expected);
}

test("the sample gives what the command line prints, field for field", async () => {
  const shapeOf = (result: Result) => JSON.stringify(result).replace(/:[-\d.e]+/g, ":0");
  const [actual, expected] = [await analyzer.analyze(sampleClip), nativeResult(sampleClip)];
  assert.ok(expected.events.length > 0);
  assertAgree(actual, expected);
  assert.equal(shapeOf(actual), shapeOf(expected));
});

test("the sample as one expression", async () => {
  assertAgree(
    await analyzer.analyze(sampleClip, { single: true }),
    nativeResult(sampleClip, "--single"),
  );
});

const variants: Record<string, string[]> = {
  "full range, 4:2:2.avi": ["-c:v", "mjpeg", "-q:v", "2", "-pix_fmt", "yuvj422p"],
  "10 bits.mkv": ["-c:v", "ffv1", "-pix_fmt", "yuv444p10le"],
  "grey.mkv": ["-c:v", "ffv1", "-pix_fmt", "gray"],
  "RGB, odd size.mkv": ["-vf", "format=bgr0,crop=iw-1:ih-1", "-c:v", "ffv1"],
  "wide pixels.mp4": ["-vf", "scale=iw*3/4:ih", "-c:v", "mpeg4", "-q:v", "1"],
  "variable rate.mkv": [
    "-vf",
    "select='not(eq(mod(n,5),2))'",
    "-fps_mode",
    "passthrough",
    "-c:v",
    "ffv1",
  ],
  "raw.y4m": [],
};
for (const [name, options] of Object.entries(variants)) {
  test(name, () => assertBothFindTheSame(recodedSample(name, ...options)));
}

test("a video stored sideways, with a rotation tag", async () => {
  await assertBothFindTheSame(sidewaysSample("-c:v", "mpeg4", "-q:v", "1"));
});

test("a folder of frames", async () => {
  await assertBothFindTheSame(join(recodedSample("frame%d.jpg", "-q:v", "2"), ".."), 30);
});

test("supplied landmarks", async () => {
  const file = join(scratch(), "landmarks.csv");
  microexpr(["landmarks", sampleClip, "-o", file]);
  const landmarks = [];
  for (const row of readFileSync(file, "utf8").trim().split("\n").slice(1)) {
    const [frame, ...xy] = row.split(",").map(Number);
    landmarks[frame] = Array.from({ length: xy.length / 2 }, (_, i) => ({
      x: xy[2 * i],
      y: xy[2 * i + 1],
    }));
  }
  const expected = nativeResult(sampleClip, "--landmarks", file);
  assert.ok(expected.events.length > 0);
  assertAgree(await analyzer.analyze(sampleClip, { landmarks }), expected);
});

async function assertSameOutcome(path: string, single: boolean): Promise<void> {
  const { status, stdout, stderr } = run(program, [
    "analyze",
    path,
    "--json",
    ...(single ? ["--single"] : []),
  ]);
  const analysis = analyzer.analyze(path, { single });
  if (status === 0) return assertAgree(await analysis, JSON.parse(stdout));
  assert.match(stderr, /no face/);
  await assert.rejects(analysis, { code: "no-face" });
}

test("real clips", needsData, async (t) => {
  for (const name of readdirSync(data("clips"))) {
    await t.test(name, () => assertSameOutcome(data("clips", name), false));
    if (!/^(brief-|smile-(webcam|studio)|still|no-face)/.test(name)) continue;
    await t.test(`${name} as one expression`, () => assertSameOutcome(data("clips", name), true));
  }
});

test("pairs of photographs", needsData, async (t) => {
  for (const name of readdirSync(data("portraits/smiles"))) {
    await t.test(name, () => assertSameOutcome(data("portraits/smiles", name), true));
  }
});
