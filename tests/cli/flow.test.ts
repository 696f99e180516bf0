import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { data, ffmpeg, microexpr, microexprFails, needsData, scratch } from "../support/index.ts";
import { type Brightness, greyY4m, readFlo } from "../support/pictures.ts";

const SIZE = { width: 75, height: 58 };

function shifted(right: number, down: number): Brightness {
  const texture: Brightness = (x, y) =>
    128 + 50 * Math.sin(0.3 * x + 0.1 * y) + 50 * Math.cos(0.35 * y - 0.15 * x);
  return (x, y) => texture(x - right, y - down);
}

function picture(path: string, brightness: Brightness, size = SIZE): string {
  ffmpeg(["-i", "-", "-update", 1, path], { input: greyY4m(size, 1, [brightness]) });
  return path;
}

/** Over the pixels whose true flow is known. */
function endpointError(values: Float32Array, truth: (index: number) => number): number {
  let sum = 0;
  let count = 0;
  for (let i = 0; i < values.length; i += 2) {
    if (Math.abs(truth(i)) > 1e8) continue;
    sum += Math.hypot(values[i] - truth(i), values[i + 1] - truth(i + 1));
    count++;
  }
  return sum / count;
}

function assertShift(path: string, right: number, down: number): void {
  const { width, height, values } = readFlo(path);
  assert.deepEqual({ width, height }, SIZE);
  const error = endpointError(values, (index) => (index % 2 ? down : right));
  assert.ok(error < 0.15, `${path} is off by ${error} px`);
}

function pair(): [folder: string, first: string, second: string] {
  const folder = scratch();
  const first = picture(join(folder, "a.png"), shifted(0, 0));
  return [folder, first, picture(join(folder, "b.png"), shifted(1.5, 0))];
}

test("two images give their shift, and a painting in which rightward is red", () => {
  const [folder, first, second] = pair();
  const output = join(folder, "out.flo");
  microexpr(["flow", first, second, "-o", output, "--method", "tvl1", "--colour-range", 3]);
  assertShift(output, 1.5, 0);
  const mean = ["-vf", "scale=1:1:flags=area", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
  const colour = ffmpeg(["-i", `${output}.png`, ...mean]).bytes;
  [255, 128, 128].forEach((expected, c) => assert.ok(Math.abs(colour[c] - expected) < 12));
});

test("a clip gives the flow from its first frame to each later one, on any threads", () => {
  const steps = [0, 1, 2, 3, 4, 5];
  const frames = steps.map((step) => shifted(0.3 * step, -0.2 * step));
  const input = greyY4m(SIZE, 30, frames);
  const [alone, shared] = [1, 3].map((threads) => {
    const folder = join(scratch(), "new", "flows");
    microexpr(["flow", "-", "-o", folder, "--threads", threads], { input });
    return folder;
  });
  const names = steps.slice(1).map((step) => `00000${step}.flo`);
  assert.deepEqual(readdirSync(shared), names);
  names.forEach((name, i) => {
    assertShift(join(shared, name), 0.3 * (i + 1), -0.2 * (i + 1));
    assert.deepEqual(readFileSync(join(shared, name)), readFileSync(join(alone, name)));
  });
});

test("a folder's flows keep its frame numbers, and need no frame rate", () => {
  const frames = join(scratch(), "frames");
  mkdirSync(frames);
  [9, 10, 11].forEach((number, i) => picture(join(frames, `img${number}.png`), shifted(0, i)));
  const flows = scratch();
  microexpr(["flow", frames, "-o", flows]);
  assert.deepEqual(readdirSync(flows), ["000010.flo", "000011.flo"]);
  assertShift(join(flows, "000011.flo"), 0, 2);
});

test("impossible input is refused, and nothing is written", () => {
  const [folder, first, second] = pair();
  const output = join(folder, "out.flo");
  const tiny = picture(join(folder, "tiny.png"), shifted(0, 0), { width: 3, height: 20 });
  microexprFails(["flow", first, tiny, "-o", output], /tiny\.png: expected 75 x 58 .* 3 x 20/);
  microexprFails(["flow", tiny, tiny, "-o", output], /at least 4 x 4/);
  microexprFails(["flow", first, join(folder, "absent.png"), "-o", output], /absent\.png/);
  microexprFails(["flow", first, "-o", output], /names a folder/, { status: 2 });
  microexprFails(["flow", first, second, "-o", output, "--window", 9], /add --method farneback/, {
    status: 2,
  });
  const input = greyY4m(SIZE, 30, [shifted(0, 0)]);
  microexprFails(["flow", "-", "-o", join(folder, "flows")], /at least two/, { input });
  assert.ok(!existsSync(output) && !existsSync(join(folder, "flows")));

  const before = readFileSync(second);
  microexprFails(["flow", first, second, "-o", second], /input/);
  assert.deepEqual(readFileSync(second), before);
});

// OpenCV 4.13's errors for TV-L1, and 5.1's for Farneback; `npm run bench` measures them afresh.
const OPENCV_ERRORS_PX = [
  ["tvl1", 1.1, { RubberWhale: 0.156, Dimetrodon: 0.179, Venus: 0.303 }],
  ["farneback", 1.05, { RubberWhale: 0.361, Dimetrodon: 0.936, Venus: 1.443 }],
] as const;

for (const [method, allowance, errors] of OPENCV_ERRORS_PX) {
  test(`${method} errs on Middlebury within ${allowance} times OpenCV's`, needsData, () => {
    for (const [scene, theirs] of Object.entries(errors)) {
      const file = (name: string) => data("middlebury", scene, name);
      const output = join(scratch(), "out.flo");
      microexpr([
        "flow",
        file("frame10.png"),
        file("frame11.png"),
        "-o",
        output,
        "--method",
        method,
      ]);
      const truth = readFlo(file("flow10.flo")).values;
      const error = endpointError(readFlo(output).values, (index) => truth[index]);
      assert.ok(error <= allowance * theirs, `${scene}: ${error} px`);
    }
  });
}
