/** Whole analysis through each interface, on small and large inputs, with one thread. */
import { existsSync, linkSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../../wasm/src/types.ts";
import { buildFolder, ffmpeg, program, repository } from "../../support/index.ts";
import { inChromium, ours } from "../support/chromium.ts";
import { type Footage, describe, footage } from "../support/footage.ts";
import { measure } from "../support/row.ts";
import { figure, printCells } from "../support/table.ts";

interface Input {
  name: string;
  path: string;
  frames: number;
  /** Of a folder. */
  fps?: number;
}

interface Timing {
  ms: number;
  mb: number;
  events: number;
}

const SMALL = { width: 426, height: 240, fps: 15 };

function video(wanted: Footage): Input {
  const { fps, seconds, faces = 1 } = wanted;
  const name = `${describe(wanted)}, ${seconds} s${faces > 1 ? `, ${faces} faces` : ""}`;
  return { name, path: footage(wanted), frames: fps * seconds };
}

function jpegs(frames: number): Input {
  const wanted = { width: 320, height: 240, fps: 100, seconds: 6 };
  const clip = footage(wanted);
  const path = `${clip}-${frames}`;
  if (!existsSync(path)) {
    const unfinished = `${path}-${process.pid}`;
    mkdirSync(unfinished);
    const frame = (number: number) => join(unfinished, `${number}.jpg`);
    ffmpeg([
      "-i",
      clip,
      "-q:v",
      3,
      "-start_number",
      0,
      "-frames:v",
      frames,
      join(unfinished, "%d.jpg"),
    ]);
    const period = readdirSync(unfinished).length;
    for (let number = period; number < frames; number++)
      linkSync(frame(number % period), frame(number));
    renameSync(unfinished, path);
  }
  const name = `${frames.toLocaleString("en")} JPEGs, ${describe(wanted)}`;
  return { name, path, frames, fps: wanted.fps };
}

function command(name: string, args: string[], { path, fps }: Input): Timing {
  const rate = fps ? ["--fps", fps] : [];
  const { ms, mb, stdout } = measure(name, [...args, path, ...rate], { cwd: repository });
  return { ms, mb, events: (JSON.parse(stdout) as Result).events.length };
}

const IN_NODE = `
  import { createAnalyzer } from "microexpr";
  const [path, , fps] = process.argv.slice(1);
  const result = await (await createAnalyzer()).analyze(path, { fps: fps && Number(fps) });
  console.log(JSON.stringify(result));`;

const interfaces: Record<string, (input: Input) => Timing | Promise<Timing>> = {
  "C, less decoding": ({ path, fps }) => {
    const driver = join(buildFolder, "tests", "bench", "bench_analyzer");
    const { mb, stdout } = measure(driver, fps ? [path, fps] : [path]);
    return { ...(JSON.parse(stdout) as Timing), mb };
  },
  "Command line": (input) => command(program, ["analyze", "--json", "--threads=1"], input),
  Node: (input) => command(process.execPath, ["--input-type=module", "--eval", IN_NODE], input),
  Chromium: async ({ path, fps }) => {
    const { ms, mb, result } = await inChromium(path, ours({ fps }));
    return { ms, mb, events: result.events.length };
  },
  WASI: (input) => command(process.execPath, ["dist/command/main.js", "analyze", "--json"], input),
};

const inputs = [
  ...[1, 60, 3600].map((seconds) => () => video({ ...SMALL, seconds })),
  ...[1, 8].map((faces) => () => video({ width: 1280, height: 720, fps: 30, seconds: 3, faces })),
  () => video({ width: 853, height: 481, fps: 25, seconds: 6 }),
  () => video({ width: 1920, height: 1080, fps: 30, seconds: 6 }),
  () => video({ width: 3840, height: 2160, fps: 24, seconds: 2 }),
  ...[1000, 10_000].map((frames) => () => jpegs(frames)),
];

const names = Object.keys(interfaces);
printCells("Input", "Events", ...names);
printCells("---", "--:", ...names.map(() => "--:"));
for (const make of inputs) {
  const input = make();
  const timings: Timing[] = [];
  for (const time of Object.values(interfaces)) timings.push(await time(input));
  const counts = new Set(timings.map(({ events }) => events));
  if (counts.size > 1) process.exitCode = 1;
  const cells = timings.map(({ ms, mb }) => `${figure(ms / input.frames)} (${mb.toFixed(0)})`);
  printCells(input.name, [...counts].join(" or "), ...cells);
}
