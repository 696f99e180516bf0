/** farneback.ts PACKAGES REPEATS WIDTH HEIGHT: as ../flow.c, by OpenCV.js. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

interface Mat {
  data32F: Float32Array;
}

interface OpenCv {
  CV_8UC1: number;
  Mat: new () => Mat;
  matFromArray(rows: number, columns: number, type: number, values: Float32Array): Mat;
  calcOpticalFlowFarneback(first: Mat, second: Mat, flow: Mat, ...settings: number[]): void;
}

const [packages, ...numbers] = process.argv.slice(2);
const [repeats, width, height] = numbers.map(Number);
const cv = (await createRequire(`${packages}/`)("@techstark/opencv-js")) as OpenCv;
const values = new Float32Array(Uint8Array.from(readFileSync(0)).buffer);
const pixels = width * height;
const [first, second] = [0, pixels].map((start) =>
  cv.matFromArray(height, width, cv.CV_8UC1, values.subarray(start, start + pixels)),
);

const flow = new cv.Mat();
let leastMs = Infinity;
for (let run = 0; run < repeats; run++) {
  const start = performance.now();
  cv.calcOpticalFlowFarneback(first, second, flow, 0.5, 3, 15, 3, 5, 1.2, 0);
  leastMs = Math.min(leastMs, performance.now() - start);
}
const printed = new Float32Array(2 * pixels + 1).fill(leastMs);
flow.data32F.forEach((value, at) => (printed[(at % 2) * pixels + (at >> 1)] = value));
process.stdout.write(new Uint8Array(printed.buffer));
