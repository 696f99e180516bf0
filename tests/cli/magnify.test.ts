import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  type Argument,
  ffmpeg,
  microexpr,
  microexprFails,
  runOk,
  scratch,
} from "../support/index.ts";
import { type Brightness, greyY4m } from "../support/pictures.ts";

const SIZE = { width: 96, height: 32 };
const FPS = 100;
const STRIPE_PX = 8;
/** What the magnified bands hold of such stripes: one REDUCE and one EXPAND. */
const SPATIAL_GAIN = Math.cos(Math.PI / STRIPE_PX) ** 8;

type Band = Record<"factor" | "low" | "high", number>;

const stripe = (x: number) => Math.cos((2 * Math.PI * x) / STRIPE_PX);

/** Two seconds of stripes whose contrast swings at `hz`. */
function pulsing(hz: number, swing = 5): Buffer {
  const contrast = (frame: number) => swing * Math.sin((2 * Math.PI * hz * frame) / FPS);
  const frames = Array.from({ length: 2 * FPS }, (_, i): Brightness => {
    return (x) => 128 + contrast(i) * stripe(x);
  });
  return greyY4m(SIZE, FPS, frames);
}

/** How many times larger the swing has become, in the last second. */
function measureGain(hz: number, swing: number, options: Argument[] = []): number {
  const output = join(scratch(), "out.mp4");
  microexpr(["magnify", "-", "-o", output, ...options], { input: pulsing(hz, swing) });
  const pixels = ffmpeg(["-i", output, "-f", "rawvideo", "-pix_fmt", "gray", "-"]).bytes;
  assert.equal(pixels.length, 2 * FPS * SIZE.width * SIZE.height);
  let power = 0;
  for (let frame = FPS; frame < 2 * FPS; frame++) {
    const row = (frame + 0.5) * SIZE.width * SIZE.height;
    let contrast = 0;
    for (let x = 32; x < 64; x++) contrast += (pixels[row + x] * stripe(x)) / 16;
    power += contrast ** 2 / FPS;
  }
  return Math.sqrt(2 * power) / swing;
}

/** The gain is |1 + factor H|, for the Butterworth response H = 1 / (1 + i detuning). */
function assertGain(hz: number, { factor, low, high }: Band, options: Argument[]): void {
  const detuning = (hz * hz - low * high) / (hz * (high - low));
  const expected = Math.hypot(1 + factor * SPATIAL_GAIN, detuning) / Math.hypot(1, detuning);
  // The output's swing nearly fills 8 bits, so that rounding and the codec matter least.
  const actual = measureGain(hz, Math.round(90 / expected), options);
  assert.ok(Math.abs(actual / expected - 1) < 0.06, `${hz} Hz: ${actual}, expected ${expected}`);
}

function probe(path: string, entries: string): string {
  return runOk("ffprobe", [
    "-v",
    "error",
    "-show_entries",
    entries,
    "-of",
    "default=nw=1:nk=1",
    path,
  ]).stdout;
}

test("by default, 1 to 5 Hz is magnified 20 times", () => {
  for (const hz of [1, 2, 5]) assertGain(hz, { factor: 20, low: 1, high: 5 }, []);
});

test("the factor and the band are options", () => {
  const options = ["--factor", 10, "--low", 4, "--high", 6];
  for (const hz of [2, 5]) assertGain(hz, { factor: 10, low: 4, high: 6 }, options);
  assertGain(2, { factor: 0, low: 1, high: 5 }, ["--factor", 0]);
});

test("a sideways clip of uneven timing comes out upright, with its timestamps", () => {
  const [stored, tagged, output] = ["stored", "tagged", "out"].map((name) =>
    join(scratch(), `${name}.mp4`),
  );
  const uneven = ["-vf", "select='lt(mod(n,7),3)'", "-fps_mode", "passthrough"];
  ffmpeg(["-i", "-", ...uneven, "-c:v", "mpeg4", stored], { input: pulsing(2) });
  // The tag is a matrix in the track header. FFmpeg's options for it differ between versions.
  writeFileSync(tagged, turnedByTag(readFileSync(stored)));
  microexpr(["magnify", tagged, "-o", output]);
  assert.equal(probe(output, "stream=width,height"), "32\n96\n");
  const times = (path: string) => probe(path, "frame=pts_time").trim().split("\n").map(Number);
  assert.deepEqual(times(output), times(stored));
});

function turnedByTag(mp4: Buffer): Buffer {
  const matrix = mp4.lastIndexOf("tkhd") + 44;
  [0, 1, 0, -1, 0].forEach((value, i) => mp4.writeInt32BE(value * 65536, matrix + 4 * i));
  return mp4;
}

test("a wrong band, or input that is cut off, leaves no video", () => {
  const folder = scratch();
  const command = ["magnify", "-", "-o", join(folder, "out.mp4")];
  const input = pulsing(2);
  microexprFails([...command, "--low", 6], /6 to 5 Hz/, { input, status: 2 });
  microexprFails(command, /cut off|ends|truncated/, { input: input.subarray(0, -100) });
  assert.deepEqual(readdirSync(folder), []);
});
