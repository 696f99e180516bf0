import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Result, createAnalyzer } from "microexpr";
import { type Example, train } from "microexpr/train";
import { buildFolder, microexpr, runOk, sampleClip, scratch } from "../support/index.ts";

const FEATURES = 280;
const LABELS = ["smirk", "wince", "überrascht", "surprise"];

let seed = 1;
const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;

/** As the network's, features are often 0. The classes overlap, so that probabilities vary. */
function draw(count: number): Example[] {
  return Array.from({ length: count }, (_, index) => ({
    label: LABELS[index % LABELS.length],
    features: Float32Array.from({ length: FEATURES }, (_, feature) =>
      Math.max(0, 3 * random() - 1 + (feature % 20 === index % LABELS.length ? 0.7 : 0)),
    ),
  }));
}

function saved(model: Uint8Array): string {
  const path = join(scratch(), "taught.gguf");
  writeFileSync(path, model);
  return path;
}

function probe(args: string[], examples: Example[]): string {
  const input = new Uint8Array(Float32Array.from(examples.flatMap((e) => [...e.features])).buffer);
  return runOk(join(buildFolder, "tests", "teach_probe"), args, { input }).stdout;
}

function predict(model: string, examples: Example[]): Record<string, number>[] {
  const lines = probe(["predict", model], examples).trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

for (const count of [8, 100]) {
  test(`a head fitted in wasm to ${count} examples predicts as one fitted natively`, async () => {
    const [examples, unseen] = [draw(count), draw(200)];
    const native = join(scratch(), "native.gguf");
    probe(["fit", native, ...examples.map(({ label }) => label)], examples);
    const expected = predict(native, unseen);
    const actual = predict(saved(await train(examples)), unseen);
    for (const [row, probabilities] of expected.entries()) {
      for (const label of LABELS) {
        const [got, wanted] = [actual[row][label], probabilities[label]];
        assert.ok(Math.abs(got - wanted) < 0.001, `row ${row}, ${label}: ${got}, not ${wanted}`);
      }
    }
    if (count < 100) return;
    const isRight = (p: Record<string, number>, row: number) =>
      p[unseen[row].label] === Math.max(...Object.values(p));
    assert.ok(actual.filter(isRight).length > unseen.length / 2, "it must beat chance, a quarter");
  });
}

test("the program reads a taught model, and gives the same event its new label", async () => {
  const analyzer = await createAnalyzer({ evidence: true });
  const [event] = (await analyzer.analyze(sampleClip)).events;
  const features = [...event.evidence!.features];
  const scaled = (label: string, factor: number) => ({
    label,
    features: features.map((value) => value * factor),
  });
  const model = await train([
    ...[0.95, 1.05].map((factor) => scaled("<eureka>", factor)),
    ...[0.1, 0.2].map((factor) => scaled("meh", factor)),
  ]);
  const args = ["analyze", sampleClip, "--json", "--model", saved(model)];
  const [taught] = (JSON.parse(microexpr(args).stdout) as Result).events;
  assert.equal(taught.label, "<eureka>");
  assert.deepEqual(Object.keys(taught.probabilities), ["<eureka>", "meh"]);
  assert.ok(Math.abs(taught.apex.frame - event.apex.frame) <= 1);
  for (const [unit, probability] of Object.entries(event.actionUnits)) {
    assert.ok(Math.abs(taught.actionUnits[unit] - probability) < 0.02, unit);
  }
  const again = await train(draw(3), { model });
  assert.deepEqual((await createAnalyzer({ model: again })).classes, LABELS.slice(0, 3));
});

test("bad calls are refused with their cause", async () => {
  const [first, second] = draw(2);
  const many = Array.from({ length: 100 }, (_, index) => ({ ...first, label: `c${index}` }));
  const cases: [unknown, object, string, RegExp][] = [
    [undefined, {}, "argument", /array of examples/],
    [[], {}, "argument", /two labels or more, but got 0/],
    [[first, first], {}, "argument", /two labels or more, but got 1/],
    [[first, null], {}, "argument", /example 1: expected a text label/],
    [[first, { ...second, features: [1, 2] }], {}, "argument", /example 1: expected the 280/],
    [[first, { ...second, label: "" }], {}, "argument", /example 1: its label is empty/],
    [[first, { ...second, label: "x".repeat(200) }], {}, "limit", /up to 127 bytes/],
    [many, {}, "limit", /up to \d+ classes/],
    [[first, second], { model: new Uint8Array(64) }, "input", /model|GGUF/],
    [[first, second], { wasm: new Uint8Array(8) }, "unavailable", /could not start/],
    [[first, second], { wasm: new Uint8Array(0) }, "unavailable", /built without XGBoost/],
  ];
  for (const [examples, options, code, message] of cases) {
    await assert.rejects(train(examples as Example[], options), { code, message });
  }
  await assert.rejects(train(draw(2), { signal: AbortSignal.abort() }), { name: "AbortError" });
});
