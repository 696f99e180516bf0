/** `analyze` on real clips. Their expected labels and frames are model-labelled. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { analyze, labels } from "../support/analysis.ts";
import { data, needsData, scratch } from "../support/index.ts";

const spot = (name: string) => analyze(data("clips", name))[0];

for (const [name, label, apex] of [
  ["brief-smile-1.mp4", "positive", 51],
  ["brief-smile-2.mp4", "positive", 50],
  ["brief-frown.mp4", "negative", 51],
] as const) {
  test(`${name} is one ${label} micro-expression`, needsData, () => {
    const { events } = spot(name);
    assert.deepEqual(
      events.map((event) => [event.kind, event.label]),
      [["micro", label]],
    );
    assert.ok(Math.abs(events[0].apex.frame - apex) <= 2, `apex at ${events[0].apex.frame}`);
  });
}

for (const name of ["smile-webcam.mp4", "smile-studio.mp4", "smile-then-no-face.mov"]) {
  test(`${name} is one smile`, needsData, () => assert.deepEqual(labels(spot(name)), ["positive"]));
}

test("a face that gives way to a title card is unjudged from then on", needsData, () => {
  const { unjudged, durationMs, framesWithFace } = spot("smile-then-no-face.mov");
  assert.equal(framesWithFace, 72);
  assert.deepEqual(
    unjudged.map(({ reason, toMs }) => [reason, toMs]),
    [["not visible", durationMs]],
  );
});

test("two frowns and a surprise are found while the head turns", needsData, () => {
  const { events } = spot("frown-turn-surprise.mp4");
  for (const [wanted, from, to] of [
    ["negative", 92, 112],
    ["negative", 212, 232],
    ["surprise", 264, 306],
  ] as const) {
    const found = events.some(
      ({ label, onset }) => label === wanted && onset.frame >= from && onset.frame <= to,
    );
    assert.ok(found, `no ${wanted} event starts from frame ${from} to ${to}`);
  }
});

for (const [name, most] of [
  ["still.mp4", 0],
  ["head-turn.gif", 0],
  ["speech-1.mpg", 1],
  ["speech-2.mpg", 1],
] as const) {
  test(`${name} gives at most ${most} events`, needsData, () => {
    assert.deepEqual(spot(name).events.slice(most), []);
  });
}

test("two faces keep two ids", needsData, () => {
  const report = join(scratch(), "report.html");
  const [{ framesWithFace, frames, events, unjudged }] = analyze(
    "--report",
    report,
    data("clips", "two-faces.gif"),
  );
  assert.equal(framesWithFace, frames);
  assert.ok([...events, ...unjudged].every(({ face }) => face < 2));
  assert.deepEqual(
    [...new Set(readFileSync(report, "utf8").match(/Face \d+/g))],
    ["Face 0", "Face 1"],
  );
});
