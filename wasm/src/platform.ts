/** What differs between Node and a browser: how files are fetched, and how a source is decoded. */
import { download } from "./download.ts";
import { MicroexprError, kindOf } from "./errors.ts";
import { fieldsOf } from "./frame.ts";
import type { Frame, Frames, SourceOptions, TimedFrame } from "./types.ts";
import { checkRate } from "./video-rules.ts";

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
