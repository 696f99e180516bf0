/** What differs between Node and a browser: how files are fetched, and how a source is decoded. */
import { MicroexprError } from "./errors.ts";
import type { AnalyzeOptions, Frames } from "./types.ts";

export interface OpenSource {
  name: string | null;
  /** A frame need last only until the next is asked for. Leaving the loop frees the source. */
  frames: Frames;
  totalFrames?: number;
}

export interface Platform {
  read(location: string | URL): Promise<Uint8Array>;
  /** Opens any source but an iterable of frames, or refuses it. */
  open(source: unknown, options: AnalyzeOptions): Promise<OpenSource>;
}

export async function download(url: string | URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export function refuseSource(expected: string, source: unknown): Promise<never> {
  const kind = Object.prototype.toString.call(source).slice("[object ".length, -1);
  return Promise.reject(new MicroexprError("argument", `expected ${expected}, but got ${kind}`));
}
