import assert from "node:assert/strict";
import { test } from "node:test";
import { type TimedFrame, createMotion } from "microexpr";
import { sampleClip } from "../support/index.ts";

const [WIDTH, HEIGHT] = [70, 50];
const motion = await createMotion();

function picture(brightness: (x: number, y: number) => number, ms = 0): TimedFrame {
  const data = Uint8Array.from({ length: WIDTH * HEIGHT }, (_, at) =>
    Math.round(brightness(at % WIDTH, Math.floor(at / WIDTH))),
  );
  return { data, width: WIDTH, height: HEIGHT, format: "GREY", ms };
}

const waves = (x: number, y: number) => 128 + 40 * Math.sin(x / 2) + 40 * Math.sin(y / 3 + x / 7);
const median = (values: Float32Array) => values.toSorted()[values.length >> 1];

test("flow recovers a shift, in pixels of the upright picture", async () => {
  const pair = [picture(waves), picture((x, y) => waves(x - 1.5, y + 0.5))];
  const flow = await motion.flow(pair[0], pair[1]);
  assert.deepEqual([flow.width, flow.height, flow.v.length], [WIDTH, HEIGHT, WIDTH * HEIGHT]);
  assert.ok(Math.hypot(median(flow.u) - 1.5, median(flow.v) + 0.5) < 0.1);

  const turned = await motion.flow({ ...pair[0], rotation: 90 }, { ...pair[1], rotation: 90 });
  assert.deepEqual([turned.width, turned.height], [HEIGHT, WIDTH]);
  assert.ok(Math.hypot(median(turned.u) - 0.5, median(turned.v) - 1.5) < 0.1);
});

/** How far one pixel's brightness swings, once the filter has settled, as the waves sway. */
async function swing(hz: number, factor?: number): Promise<number> {
  const clip = Array.from({ length: 240 }, (_, index) => {
    const shift = 0.2 * Math.sin((2 * Math.PI * hz * index) / 120);
    return picture((x, y) => waves(x - shift, y), (1000 * index) / 120);
  });
  const values: number[] = [];
  for await (const { data, ms } of motion.magnify(clip, { factor })) {
    if (ms > 1000) values.push(data[4 * (25 * WIDTH + 38)]);
  }
  return Math.max(...values) - Math.min(...values);
}

test("magnification enlarges a sway in its band, and far less one outside it", async () => {
  const [plain, inBand, outside] = [await swing(2, 0), await swing(2), await swing(40)];
  assert.ok(inBand > 4 * plain && outside < inBand / 3, `${plain}, ${inBand}, ${outside}`);
});

test("a video is magnified frame by frame, and may be left early", async () => {
  const times: number[] = [];
  for await (const { ms } of motion.magnify(sampleClip)) if (times.push(Math.round(ms)) > 2) break;
  assert.deepEqual(times, [0, 33, 67]);
});

test("bad input is refused by cause", async () => {
  const frame = picture(waves);
  await assert.rejects(motion.flow(frame, { ...frame, height: 40 }), /70 x 50 .* 70 x 40/);
  await assert.rejects(motion.magnify([{ ...frame, ms: undefined }]).next(), /timestamp/);
  await assert.rejects(motion.magnify([frame], { lowHz: 9 }).next(), { code: "argument" });
  const disposed = await createMotion();
  disposed.dispose();
  await assert.rejects(disposed.flow(frame, frame), /disposed/);
});
