import assert from "node:assert/strict";
import type { Result } from "../../wasm/src/types.ts";

const PROBABILITY_TOLERANCE = 0.02;

function assertClose(actual: Record<string, number>, expected: Record<string, number>): void {
  assert.deepEqual(Object.keys(actual), Object.keys(expected));
  for (const [name, value] of Object.entries(expected)) {
    const message = `${name} is ${actual[name]}, expected ${value}`;
    assert.ok(Math.abs(actual[name] - value) <= PROBABILITY_TOLERANCE, message);
  }
}

/** Targets agree when they give the same events and labels, frames within one, and probabilities within 0.02. */
export function assertAgree(actual: Result, expected: Result): void {
  const outline = ({ frames, events }: Result) => ({
    frames,
    events: events.map(({ face, label }) => ({ face, label })),
  });
  assert.deepEqual(outline(actual), outline(expected));
  assert.ok(
    Math.abs(actual.durationMs - expected.durationMs) <= 1,
    `lasts ${actual.durationMs} ms`,
  );
  actual.events.forEach((event, index) => {
    const other = expected.events[index];
    for (const moment of ["onset", "apex", "offset"] as const) {
      const [got, wanted] = [event[moment], other[moment]];
      const message = `${moment} is ${JSON.stringify(got)}, expected ${JSON.stringify(wanted)}`;
      assert.ok(Math.abs(got.frame - wanted.frame) <= 1, message);
      if (got.frame === wanted.frame) assert.ok(Math.abs(got.ms - wanted.ms) <= 1, message);
    }
    assertClose(event.probabilities, other.probabilities);
    assertClose(event.actionUnits, other.actionUnits);
  });
}
