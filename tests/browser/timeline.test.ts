/** The demo page's timeline. Counting its work needs no browser, so the document is a stand-in. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Take } from "../../web/src/take.ts";
import { drawTimeline } from "../../web/src/timeline.ts";

const FRAME_MS = 5;
let curve = "";
let reads = 0;

const element = () => ({
  style: {},
  append() {},
  replaceChildren() {},
  setAttribute(name: string, value: string) {
    if (name === "d") curve = value;
  },
});
Object.assign(globalThis, {
  document: { querySelector: element, createElement: element, createElementNS: element },
});

function addFrame(take: Take, movementPx = 0): void {
  const frames = take.frames.length + 1;
  const face = {
    corners: [],
    unjudged: null,
    movementPx,
    get id() {
      reads++;
      return 0;
    },
  };
  take.add({ frames, totalFrames: undefined, ms: FRAME_MS * frames, faces: [face], events: [] });
}

function drawnTake(frames: number): Take {
  const take = new Take();
  while (take.frames.length < frames) addFrame(take);
  drawTimeline(take);
  return take;
}

/** How many faces are read to add and draw 100 frames after the first `frames`. */
function readsAfter(frames: number): number {
  const take = drawnTake(frames);
  reads = 0;
  for (let added = 0; added < 100; added++) {
    addFrame(take);
    drawTimeline(take);
  }
  return reads;
}

test("a frame takes no more work to draw late in a recording than early", () => {
  const [early, late] = [readsAfter(2000), readsAfter(16_000)];
  assert.ok(late > 16_000, "the curve was never made anew");
  assert.ok(late < 2 * early, `${early} faces were read early, and ${late} late`);
});

test("a finished take's curve has its last frame", () => {
  const take = drawnTake(4000);
  const still = curve;
  addFrame(take, 1);
  const counts = { frames: 4001, framesWithFace: 4001, durationMs: take.latestMs };
  take.finish({ input: null, ...counts, unjudged: [], events: [] });
  drawTimeline(take);
  assert.match(still, /L1000 93.0$/);
  assert.match(curve, /L1000 7.0$/);
});
