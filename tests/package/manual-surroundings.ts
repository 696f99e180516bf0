/** What the manual's JavaScript takes as given, as globals. Run it in the folder of `desk.ts`. */
import { execFileSync } from "node:child_process";
import { createAnalyzer } from "microexpr";

const SIDE = 160;
const raw = ["-vf", `scale=${SIDE}:${SIDE}`, "-f", "rawvideo", "-pix_fmt", "rgba", "-"];
const bytes = execFileSync("ffmpeg", ["-v", "error", "-i", "clip.mp4", ...raw], { maxBuffer: 1e8 });
const frames = Array.from({ length: 90 }, (_, index) => ({
  data: bytes.subarray(4 * SIDE * SIDE * index, 4 * SIDE * SIDE * (index + 1)),
  width: SIDE,
  height: SIDE,
  ms: (1000 * index) / 30,
}));
const timed = (some) => some.map((frame, index) => ({ ...frame, ms: frames[index].ms }));
const rise = frames.slice(39, 46);

Object.assign(globalThis, {
  createAnalyzer,
  analyzer: await createAnalyzer(),
  camera: frames.map((frame) => ({ frame, ms: frame.ms })),
  show: (event) => console.log(event.label),
  first: rise[0],
  second: rise.at(-1),
  file: timed(rise),
  context: { putImageData: () => console.log("drawn") },
  ImageData: class {},
  labelledClips: [1, 2, 3].flatMap(() => [
    [timed(rise), "up"],
    [timed(rise.toReversed()), "down"],
  ]),
});
