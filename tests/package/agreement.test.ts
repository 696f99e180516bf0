import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { type Result, createAnalyzer, toCsv } from "microexpr";
import { assertAgree } from "../support/agreement.ts";
import { data, microexpr, needsData, program, run, sampleClip, scratch } from "../support/index.ts";
import { nativeResult, recodedSample } from "../support/sample.ts";

const analyzer = await createAnalyzer();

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

test("toCsv gives what --csv prints, for events, unjudged stretches and neither", () => {
  const leaves = recodedSample("=leaves.y4m", "-vf", "drawbox=t=fill:enable='gt(n,70)'");
  const still = recodedSample('a "still", face.y4m', "-frames:v", "3");
  const types = [leaves, still].flatMap((path) => {
    const print = (format: string) =>
      microexpr(["analyze", basename(path), format], { cwd: dirname(path) }).stdout;
    const csv = toCsv(JSON.parse(print("--json")), analyzer);
    assert.equal(csv, print("--csv"));
    return csv.match(/,(event|unjudged|none),/g);
  });
  assert.deepEqual(types, [",event,", ",unjudged,", ",none,"]);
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
