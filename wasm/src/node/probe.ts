/** Asks ffprobe what a video holds, and reads that as native/io/ffmpeg/ does. */
import { execFile } from "node:child_process";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { MicroexprError } from "../errors.ts";
import { ONE_PICTURE, ONLY_AUDIO } from "../platform.ts";
import { checkEnding } from "../rules.ts";
import type { Frame } from "../types.ts";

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

const MAX_FRAME_SIDE = 8192;
const PLAYLISTS = /^(concat|dash|hls|imf|sdp|vobsub|avisynth|vapoursynth)$/;
/** FFmpeg times these at 25 frames a second. */
const RAW_STREAMS = /^(h26\d|hevc|vvc|m4v|mjpeg|mpegvideo|obu|av1|vc1|dirac|dnxhd)$/;

/** Options that make FFmpeg take the path for a file, whatever its name, and open no network. */
export function inputOptions(path: string): string[] {
  return ["-v", "error", "-protocol_whitelist", "file", "-i", `file:${resolve(path)}`];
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

/** The matrix takes a stored (x, y) to (a x + c y, b x + d y), with y downward (ISO 14496-12). */
function orientationOf(stream: ProbedStream): { rotation: number; mirrored: boolean } {
  const matrix = stream.side_data_list?.find((data) => data.displaymatrix)?.displaymatrix;
  if (!matrix) return { rotation: 0, mirrored: false };
  const [a, b, , c, d] = matrix.replace(/\w+:/g, "").trim().split(/\s+/).map(Number);
  const mirrored = a * d < b * c;
  const quarterTurns = Math.round(Math.atan2(b, mirrored ? -a : a) / (Math.PI / 2));
  return { rotation: ((quarterTurns + 4) % 4) * 90, mirrored };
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
    ...orientationOf(stream),
  };
}

/** Some programs store cover art as a video of one frame, and Matroska does not count frames. */
const mayBeCover = ({ nb_frames, codec_name = "" }: ProbedStream) =>
  nb_frames ? nb_frames === "1" : ["mjpeg", "png"].includes(codec_name);

/** The largest video. */
function chooseStream(streams: ProbedStream[]): ProbedStream | undefined {
  const pixels = (stream: ProbedStream) => (mayBeCover(stream) ? 0 : stream.width * stream.height);
  return streams
    .filter(({ codec_type, disposition }) => codec_type === "video" && !disposition.attached_pic)
    .sort((first, second) => pixels(second) - pixels(first))[0];
}

async function runProbe(path: string): Promise<Probed> {
  const args = [...inputOptions(path), "-show_format", "-show_streams", "-of", "json"];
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
  const refusal = (why: string) => new MicroexprError("input", why);
  checkWhole(path);
  const { format, streams } = await runProbe(path);
  const stream = chooseStream(streams);
  if (PLAYLISTS.test(format.format_name))
    throw refusal("this is a playlist; give the video itself");
  if (/^image2|_pipe$/.test(format.format_name)) throw refusal(ONE_PICTURE);
  if (!stream) {
    const hasAudio = streams.some(({ codec_type }) => codec_type === "audio");
    throw refusal(hasAudio ? ONLY_AUDIO : "this file has no video in it");
  }
  if (Math.max(stream.width, stream.height) > MAX_FRAME_SIDE) {
    const size = `${stream.width} x ${stream.height} pixels is over the limit of ${MAX_FRAME_SIDE}`;
    throw new MicroexprError("limit", `a frame of ${size}; scale it down`);
  }
  if (!stream.pix_fmt || stream.width === 0) {
    throw refusal(`its video (${stream.codec_name}) is damaged, or this FFmpeg cannot decode it`);
  }
  return {
    container: format.format_name,
    streamIndex: stream.index,
    timeBase: stream.time_base,
    frameCount: Number(stream.nb_frames) || undefined,
    fps: ratioOf(stream.avg_frame_rate) || undefined,
    isRaw: RAW_STREAMS.test(format.format_name),
    picture: pictureOf(stream),
  };
}
