import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { type TimedFrame, createMotion } from "microexpr";
import { microexpr, sampleClip, scratch } from "../support/index.ts";
import { greyY4m, readFlo } from "../support/pictures.ts";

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

for (const method of ["tvl1", "farneback"] as const) {
  test(`${method} recovers a shift, in pixels of the upright picture`, async () => {
    const pair = [picture(waves), picture((x, y) => waves(x - 1.5, y + 0.5))];
    const flow = await motion.flow(pair[0], pair[1], { method });
    assert.deepEqual([flow.width, flow.height, flow.v.length], [WIDTH, HEIGHT, WIDTH * HEIGHT]);
    assert.ok(Math.hypot(median(flow.u) - 1.5, median(flow.v) + 0.5) < 0.1);

    const [first, second] = pair.map((one) => ({ ...one, rotation: 90 as const }));
    const turned = await motion.flow(first, second, { method });
    assert.deepEqual([turned.width, turned.height], [HEIGHT, WIDTH]);
    assert.ok(Math.hypot(median(turned.u) - 0.5, median(turned.v) - 1.5) < 0.1);
  });
}

const FARNEBACK = { scale: 0.7, levels: 1, window: 9, iterations: 2, neighbourhood: 3, sigma: 1 };

for (const options of [
  {},
  { method: "farneback" },
  { method: "farneback", ...FARNEBACK },
] as const) {
  test(`flow has the native program's bits, with ${JSON.stringify(options)}`, async () => {
    const pair = [waves, (x: number, y: number) => waves(x - y / 20, y + x / 30)];
    const { u, v } = await motion.flow(picture(pair[0]), picture(pair[1]), options);
    const folder = scratch();
    const words = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
    const input = greyY4m({ width: WIDTH, height: HEIGHT }, 1, pair);
    microexpr(["flow", "-", "-o", folder, ...words], { input });
    const { values } = readFlo(join(folder, "000001.flo"));
    assert.deepEqual(
      values,
      values.map((_, at) => (at % 2 ? v : u)[at >> 1]),
    );
  });
}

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
  await assert.rejects(motion.flow(frame, frame, { method: "dis" as "tvl1" }), /got "dis"/);
  await assert.rejects(motion.flow(frame, frame, { window: 9 }), /add method: "farneback"/);
  const endless = { method: "farneback", window: Infinity } as const;
  await assert.rejects(motion.flow(frame, frame, endless), /window to be from 3 to 255/);
  await assert.rejects(motion.magnify([{ ...frame, ms: undefined }]).next(), /timestamp/);
  await assert.rejects(motion.magnify([frame], { lowHz: 9 }).next(), { code: "argument" });
  const inSeconds = motion.magnify(
    Array.from({ length: 11 }, (_, at) => ({ ...frame, ms: at / 30 })),
  );
  await assert.rejects(Promise.all(Array.from({ length: 11 }, () => inSeconds.next())), /seconds/);
  const disposed = await createMotion();
  disposed.dispose();
  await assert.rejects(disposed.flow(frame, frame), /disposed/);
});
