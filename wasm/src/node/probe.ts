/** Asks ffprobe what a video holds. */
import { execFile } from "node:child_process";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { MicroexprError } from "../errors.ts";
import type { Frame } from "../types.ts";
import {
  type StreamFacts,
  checkContainer,
  checkEnding,
  chooseStream,
  maxDecodedPixels,
  orientationOf,
} from "../video-rules.ts";

interface ProbedStream {
  index: number;
  codec_name?: string;
  codec_type?: string;
  width: number;
  height: number;
  pix_fmt?: string;
  color_range?: string;
  color_space?: string;
  sample_aspect_ratio?: string;
  time_base: string;
  avg_frame_rate?: string;
  nb_frames?: string;
  disposition: { attached_pic: number };
  side_data_list?: { displaymatrix?: string }[];
}

interface Probed {
  format: { format_name: string };
  streams: ProbedStream[];
}

export interface Video {
  /** FFmpeg's name for the container. */
  container: string;
  streamIndex: number;
  /** Seconds a tick, such as "1/15360". */
  timeBase: string;
  frameCount: number | undefined;
  fps: number | undefined;
  /** It has no timing of its own. */
  isRaw: boolean;
  picture: Required<Omit<Frame, "data" | "layout" | "landmarks">>;
}

/** These come first: FFmpeg 5.1 overlooks them after some options, and logs its banner. */
export const ONLY_ERRORS = ["-v", "error"];

/**
 * Options that make FFmpeg take the path for a file, whatever its name, open no network, and decode
 * no frame past the limit.
 */
export function inputOptions(path: string): string[] {
  return [
    "-protocol_whitelist",
    "file",
    "-max_pixels",
    `${maxDecodedPixels()}`,
    "-i",
    `file:${resolve(path)}`,
  ];
}

export function missingProgram(program: string, cause: unknown): MicroexprError {
  const advice = "install FFmpeg 5.1 or later, or give a folder of frames";
  return new MicroexprError(
    "unavailable",
    `reading video needs ${program} on the PATH; ${advice}`,
    { cause },
  );
}

/** "16:15" or "1/30" as a number. */
export function ratioOf(text = ""): number {
  const [numerator, denominator] = text.split(/[:/]/).map(Number);
  return numerator / denominator;
}

/** ffprobe prints a display matrix as three numbered rows. */
function matrixOf(stream: ProbedStream): Parameters<typeof orientationOf> {
  const rows = stream.side_data_list?.find((data) => data.displaymatrix)?.displaymatrix;
  if (!rows) return [1, 0, 0, 1];
  const [a, b, , c, d] = rows.replace(/\w+:/g, "").trim().split(/\s+/).map(Number);
  return [a, b, c, d];
}

function pictureOf(stream: ProbedStream): Video["picture"] {
  const { width, height, pix_fmt = "", color_range, color_space = "" } = stream;
  const isGrey = /^(gray|ya|mono)/.test(pix_fmt);
  const format = /rgb|bgr|gbr|pal8|bayer/.test(pix_fmt) ? "RGBA" : isGrey ? "GREY" : "I420";
  const isFullYuv = color_range === "pc" || pix_fmt.startsWith("yuvj");
  return {
    width,
    height,
    format,
    limitedRange: isGrey ? color_range === "tv" : format === "I420" && !isFullYuv,
    matrix:
      color_space === "bt709" ? "bt709" : color_space.startsWith("bt2020") ? "bt2020" : "bt601",
    pixelAspect: ratioOf(stream.sample_aspect_ratio) || 1,
    ...orientationOf(...matrixOf(stream)),
  };
}

function factsOf(stream: ProbedStream): StreamFacts {
  const { codec_type, disposition, width, height, nb_frames, codec_name: codec } = stream;
  const kind = disposition.attached_pic ? undefined : codec_type;
  return { kind, width, height, frames: Number(nb_frames) || 0, codec };
}

async function runProbe(path: string): Promise<Probed> {
  // The file's own tags may be of any size.
  const wanted = ["-show_entries", "format=format_name", "-show_streams"];
  const args = [...ONLY_ERRORS, ...inputOptions(path), ...wanted, "-of", "json"];
  try {
    return JSON.parse((await promisify(execFile)("ffprobe", args)).stdout) as Probed;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") throw missingProgram("ffprobe", cause);
    const problem = "this is another kind of file, or is cut off or damaged";
    throw new MicroexprError("input", `expected a video, but ${problem}`, { cause });
  }
}

function checkWhole(path: string): void {
  let fd: number | undefined;
  try {
    const file = (fd = openSync(path, "r"));
    checkEnding(fstatSync(file).size, (at, count) => {
      const bytes = new Uint8Array(count);
      return bytes.subarray(0, readSync(file, bytes, 0, count, at));
    });
  } catch (cause) {
    if (cause instanceof MicroexprError) throw cause;
    throw new MicroexprError("system", `it cannot be read: ${(cause as Error).message}`, { cause });
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Its errors do not name the file. */
export async function probe(path: string): Promise<Video> {
  checkWhole(path);
  const { format, streams } = await runProbe(path);
  const { isRaw } = checkContainer(format.format_name);
  const stream = streams[chooseStream(streams.map(factsOf))];
  if (!stream.pix_fmt || stream.width === 0) {
    const message = `its video (${stream.codec_name}) is damaged, or this FFmpeg cannot decode it`;
    throw new MicroexprError("input", message);
  }
  return {
    container: format.format_name,
    streamIndex: stream.index,
    timeBase: stream.time_base,
    frameCount: Number(stream.nb_frames) || undefined,
    fps: ratioOf(stream.avg_frame_rate) || undefined,
    isRaw,
    picture: pictureOf(stream),
  };
}
