/** Video through the ffmpeg on the PATH: every frame once, as it is stored, with its own time. */
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { MicroexprError } from "../errors.ts";
import { extentOf, packedPlanes } from "../frame.ts";
import { Deferred, type OpenSource, retimed } from "../platform.ts";
import type { TimedFrame } from "../types.ts";
import { checkRate, needsRate, onePicture, shapeTolerance, startClock } from "../video-rules.ts";
import { ONLY_ERRORS, type Video, inputOptions, missingProgram, probe, ratioOf } from "./probe.ts";

const FFMPEG_FORMATS = { I420: "yuv420p", NV12: "nv12", GREY: "gray", RGBA: "rgba" };
/** Smaller pictures are decoded faster than they are analysed, and threads only add work. */
const PIXELS_WORTH_THREADS = 1280 * 720;
const MAX_LOG_LENGTH = 1 << 16;

/** Where two were joined, a packet is marked as corrupt with nothing lost. Real loss is logged. */
const isTransportStream = ({ container }: Video) => container === "mpegts";

/**
 * Every frame comes at the first one's size. One of another shape, as when a phone is turned during
 * a call, is fitted into it and not stretched. FFmpeg cannot pad to an odd size.
 */
function conversionOf({ width, height, pixelAspect, limitedRange, format }: Video["picture"]) {
  const range = limitedRange ? "limited" : "full";
  const scale = (size: string) =>
    `scale=${size}:flags=bilinear:in_range=${range}:out_range=${range}`;
  const pixels = `format=${FFMPEG_FORMATS[format]}`;
  if (width % 2 || height % 2) return `${scale(`${width}:${height}`)},${pixels}`;
  const shape = (pixelAspect * width) / height;
  const fit = (side: number, share: string) =>
    `'if(lt(${share},${1 - shapeTolerance()}),2*ceil(${side / 2}*${share}),${side})'`;
  const size = `${fit(width, `dar/${shape}`)}:${fit(height, `${shape}/dar`)}`;
  return `${scale(size)},${pixels},pad=${width}:${height}`;
}

/**
 * Raw video has no timestamps, so a filter prints each before it passes the frame on. It prints only
 * a frame that has metadata. A second output would not do: it fails on a clock that goes back.
 */
const PRINT_TIMES = String.raw`metadata=add:key=seen:value=1,metadata=print:key=seen:direct=1:file=pipe\\:3`;

function decodingOptions(path: string, video: Video): string[] {
  const { streamIndex, timeBase, picture } = video;
  const threads = picture.width * picture.height < PIXELS_WORTH_THREADS ? "1" : "0";
  const filters = [`settb=${timeBase}`, PRINT_TIMES, conversionOf(picture)];
  return [
    ...ONLY_ERRORS,
    ...["-nostdin", ...(isTransportStream(video) ? [] : ["-xerror"]), "-filter_threads", threads],
    ...["-threads", threads, "-noautorotate", ...inputOptions(path)],
    ...["-map", `0:${streamIndex}`, "-fps_mode", "passthrough", "-vf", filters.join()],
    // The muxer complains of timestamps that do not rise, though it writes none.
    ...["-bsf:v", "setts=ts=N"],
    ...["-threads", "1", "-avioflags", "direct", "-f", "rawvideo", "pipe:1"],
  ];
}

/** Cuts a stream into blocks. Each overwrites the one before. */
async function* blocksOf(
  stream: AsyncIterable<Uint8Array>,
  size: number,
): AsyncGenerator<Uint8Array> {
  const block = new Uint8Array(size);
  let filled = 0;
  for await (let chunk of stream) {
    while (chunk.length > 0) {
      const part = chunk.subarray(0, size - filled);
      block.set(part, filled);
      chunk = chunk.subarray(part.length);
      filled = (filled + part.length) % size;
      if (filled === 0) yield block;
    }
  }
}

/** A frame's line is as "frame:3 pts:1536 pts_time:0.1", and may have NOPTS for the number. */
async function* timestampsOf(
  lines: AsyncIterable<string>,
  { timeBase, fps }: Video,
): AsyncGenerator<number, undefined> {
  const clock = startClock(fps);
  for await (const line of lines) {
    const ticks = / pts:(\S+)/.exec(line)?.[1];
    if (ticks) yield clock(Number(ticks) * ratioOf(timeBase) * 1000);
  }
}

/** Its errors do not name the file. */
export async function* decode(path: string, video: Video): AsyncGenerator<TimedFrame> {
  const ffmpeg = spawn("ffmpeg", decodingOptions(path, video), {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const [, pixels, messages, times] = ffmpeg.stdio as Readable[];
  const ending = new Promise<Error | number | null>((resolve) =>
    ffmpeg.on("error", resolve).on("close", resolve),
  );
  let log = "";
  messages.on("data", (text) => (log = (log + String(text)).slice(-MAX_LOG_LENGTH)));
  // A line that came before anything listened would be lost.
  const lines = createInterface({ input: times })[Symbol.asyncIterator]();
  const timestamps = timestampsOf(lines, video);
  const { format, width, height } = video.picture;
  let count = 0;
  try {
    for await (const data of blocksOf(pixels, extentOf(packedPlanes(format, width, height)))) {
      const { value: ms } = await timestamps.next();
      if (ms === undefined) continue; // ffmpeg has failed, and its status will say so
      yield { ...video.picture, data, ms };
      count++;
    }
    const status = await ending;
    if (status instanceof Error) throw missingProgram("ffmpeg", status);
    // Some containers report a cut only in the log.
    const complains = isTransportStream(video) ? log !== "" : log.includes(`${video.container} @`);
    if (status === 0 && !complains) return;
    const problem = `the video is cut off or damaged near frame ${count}; copy or export it again`;
    throw new MicroexprError("input", `${problem} (ffmpeg: ${log.split("\n")[0]})`);
  } finally {
    ffmpeg.kill("SIGKILL");
    times.destroy();
  }
}

function failIn(path: string, error: unknown): never {
  if (!(error instanceof MicroexprError)) throw error;
  throw new MicroexprError(error.code, `${path}: ${error.message}`, { cause: error.cause });
}

async function* clipOf(path: string, video: Video): AsyncGenerator<Deferred> {
  let count = 0;
  try {
    for await (const frame of decode(path, video)) {
      count++;
      yield new Deferred(frame.ms, () => frame);
    }
    if (count === 1) throw onePicture();
  } catch (error) {
    failIn(path, error);
  }
}

export async function openVideo(path: string, fps: number | undefined): Promise<OpenSource> {
  try {
    const video = await probe(path);
    if (!fps && video.isRaw) throw needsRate("a raw stream");
    if (!fps && video.fps) checkRate(video.fps);
    return retimed({ name: path, frames: clipOf(path, video), totalFrames: video.frameCount }, fps);
  } catch (error) {
    failIn(path, error);
  }
}
