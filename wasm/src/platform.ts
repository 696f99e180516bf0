/** What differs between Node and a browser: how files are fetched, and how a source is decoded. */
import { MicroexprError, kindOf } from "./errors.ts";
import { fieldsOf } from "./frame.ts";
import type { Frame, Frames, SourceOptions, TimedFrame } from "./types.ts";

const [MIN_FPS, MAX_FPS] = [1, 2000];

/** A coarse clock gives neighbours one time. */
export const MIN_INTERVAL_MS = 1000 / MAX_FPS;

/** Sizes are rounded to whole blocks, so the same view comes with slightly different shapes. */
export const SHAPE_TOLERANCE = 0.03;

export const ONE_PICTURE =
  "this is a single picture, and a movement needs at least two: " +
  "give a video, or a folder with a neutral face and then the expression";
export const ONLY_AUDIO = "this file has only audio; a video of a face is needed";
export const needsRate = (what: string) =>
  `${what} does not say how fast its frames were recorded; give the rate, such as { fps: 30 }`;

export function checkRate(fps: number): void {
  if (fps >= MIN_FPS && fps <= MAX_FPS) return;
  const problem = `${+fps.toPrecision(6)} frames a second is outside the limits of ${MIN_FPS} to ${MAX_FPS}`;
  throw new MicroexprError("limit", `${problem}; if that rate is wrong, give the true one as fps`);
}

/** A frame whose pixels take work to get, which is saved if it is only counted. */
export class Deferred {
  constructor(
    readonly ms: number,
    readonly load: () => Frame | Promise<Frame>,
  ) {}
}

export const loaded = (frame: TimedFrame | Deferred) =>
  frame instanceof Deferred ? frame.load() : frame;

export interface OpenSource {
  name: string | null;
  /** A frame need last only until the next is asked for. Leaving the loop frees the source. */
  frames: Iterable<TimedFrame | Deferred> | AsyncIterable<TimedFrame | Deferred>;
  totalFrames?: number;
}

export interface Platform {
  read(location: string | URL): Promise<Uint8Array>;
  /** Opens any source but an iterable of frames, or refuses it. */
  open(source: unknown, options: SourceOptions): Promise<OpenSource>;
}

/** The server of a single-page app, such as Vite's, answers a wrong path with its page. */
export async function fetchFile(url: string | URL, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const saysHtml = response.headers.get("Content-Type")?.startsWith("text/html");
  if (saysHtml && /^\s*</.test(await response.clone().text())) {
    throw new Error("the server sent a web page in its place; check the path");
  }
  return response;
}

export async function download(url: string | URL): Promise<Uint8Array> {
  return new Uint8Array(await (await fetchFile(url)).arrayBuffer());
}

export function refuseSource(expected: string, source: unknown): Promise<never> {
  const message = `expected ${expected}, but got ${kindOf(source)}`;
  return Promise.reject(new MicroexprError("argument", message));
}

export function isFrames(source: unknown): source is Frames {
  if (typeof source !== "object" || source === null || ArrayBuffer.isView(source)) return false;
  return Symbol.iterator in source || Symbol.asyncIterator in source;
}

export function checkSourceOptions({ fps, signal }: SourceOptions): void {
  signal?.throwIfAborted();
  if (fps === undefined) return;
  if (fps > 0) return checkRate(Number(fps));
  throw new MicroexprError("argument", `expected fps to be a number above 0, but got ${fps}`);
}

/** The source at a steady rate, or as it is if there is no `fps`. */
export function retimed(source: OpenSource, fps: number | undefined): OpenSource {
  if (fps === undefined) return source;
  async function* steady(intervalMs: number) {
    let count = 0;
    for await (const frame of source.frames) {
      const ms = intervalMs * count++;
      yield frame instanceof Deferred ? new Deferred(ms, frame.load) : { ...fieldsOf(frame), ms };
    }
  }
  return { ...source, frames: steady(1000 / fps) };
}

export async function openSource(
  source: unknown,
  options: SourceOptions,
  platform: Platform,
): Promise<OpenSource> {
  checkSourceOptions(options);
  if (!isFrames(source)) return platform.open(source, options);
  const totalFrames = Array.isArray(source) ? source.length : undefined;
  const frames = source as OpenSource["frames"]; // each is checked as it is used
  return retimed({ name: null, frames, totalFrames }, options.fps);
}

/** For where nothing can be decoded. */
export const framesOnly: Platform = {
  read: download,
  open: (source) => refuseSource("an iterable of frames", source),
};
