/** Clips for the benchmarks of whole analysis: H.264 at CRF 18, with a camera's noise. */
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join, parse } from "node:path";
import { environment } from "../../../tools/setup/conda.ts";
import { type Argument, repository, runOk, sampleClip } from "../../support/index.ts";

export interface Footage {
  width: number;
  height: number;
  fps: number;
  seconds: number;
  /** Copies of the face, side by side. */
  faces?: number;
  /** By default the sample, which shows one surprise in each of its `SAMPLE_SECONDS`. */
  source?: string;
}

export const SAMPLE_SECONDS = 3;
/** A deviation of about 2 grey levels. Without noise, decoding is unusually quick. */
const NOISE = 4;

const folder = join(repository, "build", "footage");

function encode(name: string, args: Argument[]): string {
  const path = join(folder, name);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const unfinished = join(folder, `unfinished-${name}`);
  const program = join(environment("encoder"), "bin", "ffmpeg");
  runOk(program, ["-v", "error", "-y", ...args, "-an", unfinished]);
  renameSync(unfinished, path);
  return path;
}

/** The source, as large as fits, in each cell of a grid; the rest is grey. */
function layOut({ width, height, faces = 1 }: Footage): string[] {
  const rows = faces > 3 ? 2 : 1;
  const columns = faces / rows;
  const cell = `${Math.floor(width / columns)}:${Math.floor(height / rows)}`;
  const cells = Array.from({ length: faces }, (_, index) => `[c${index}]`).join("");
  return [
    "format=yuv444p",
    `scale=${cell}:force_original_aspect_ratio=decrease`,
    `pad=${cell}:-1:-1:gray`,
    ...(faces > 1 ? [`split=${faces}${cells};${cells}xstack=grid=${columns}x${rows}`] : []),
    `pad=${width}:${height},setsar=1`,
  ];
}

/** The path of such a clip, which is made once and kept in `build/footage`. */
export function footage(wanted: Footage): string {
  const { width, height, fps, seconds, faces = 1, source = sampleClip } = wanted;
  const stem = `${parse(source).name}-${width}x${height}-${fps}fps-${faces}`;
  const period = 2 * SAMPLE_SECONDS;
  if (source === sampleClip && seconds > period) {
    const once = footage({ ...wanted, seconds: period });
    const repeats = ["-stream_loop", Math.ceil(seconds / period) - 1, "-i", once, "-c", "copy"];
    return encode(`${stem}-${seconds}s.mp4`, repeats);
  }
  // Played forth and back, a clip repeats without a cut.
  const forthAndBack = "split[a][b];[b]reverse[r];[a][r]concat";
  const odd = width % 2 === 1 || height % 2 === 1;
  const filters = [
    forthAndBack,
    `framerate=${fps}:interp_start=0:interp_end=255:scene=100`,
    ...layOut(wanted),
    `format=${odd ? "yuv444p" : "yuv420p"}`,
    `noise=alls=${NOISE}:allf=t`,
  ];
  return encode(`${stem}-${seconds}s.mp4`, [
    ...["-i", source, "-filter_complex", filters.join(","), "-t", seconds],
    ...["-c:v", "libx264", "-crf", 18, "-preset", "veryfast"],
  ]);
}

export interface Sighting {
  apex: { ms: number };
  label: string;
}

/** How many of the events are the sample's surprise: it peaks in the middle of each repeat. */
export function countSurprises(events: Sighting[]): number {
  const repeatMs = 1000 * SAMPLE_SECONDS;
  const isAtPeak = (ms: number) => Math.abs((ms % repeatMs) - repeatMs / 2) <= 100;
  return events.filter(({ apex, label }) => label === "surprise" && isAtPeak(apex.ms)).length;
}

export function describe({ width, height, fps }: Footage): string {
  return `${width} x ${height} at ${fps} fps`;
}
