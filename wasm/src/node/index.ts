/** The package in Node, where sources and files may be paths. */
import { readFile, stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { LocalAnalyzer } from "../analyzer.ts";
import { MicroexprError } from "../errors.ts";
import { LocalMotion } from "../motion.ts";
import { type OpenSource, type Platform, download, refuseSource } from "../platform.ts";
import type { Analyzer, AnalyzerOptions, Motion, MotionOptions, SourceOptions } from "../types.ts";
import { openFolder } from "./folder.ts";
import { openVideo } from "./video.ts";

export * from "../index.ts";

/** The path that a string or a file URL names. Any other URL names none. */
function pathOf(location: unknown): string | undefined {
  if (typeof location !== "string" && !(location instanceof URL)) return undefined;
  const text = String(location);
  if (text.startsWith("file://")) return fileURLToPath(text);
  return location instanceof URL || /^https?:\/\//.test(text) ? undefined : text;
}

async function openPath(path: string, { fps }: SourceOptions): Promise<OpenSource> {
  const entry = await stat(path).catch((cause: Error) => {
    throw new MicroexprError("system", `cannot open ${path}: ${cause.message}`, { cause });
  });
  return entry.isDirectory() || /\.y4m$/i.test(path) ? openFolder(path, fps) : openVideo(path, fps);
}

const node: Platform = {
  read(location) {
    const path = pathOf(location);
    return path === undefined ? download(location) : readFile(path);
  },
  open(source, options) {
    const path = pathOf(source);
    if (path !== undefined) return openPath(path, options);
    return refuseSource("a path on this machine or an iterable of frames", source);
  },
};

/** Loads the WebAssembly module, the model and the face finder. */
export function createAnalyzer(options: AnalyzerOptions = {}): Promise<Analyzer> {
  return LocalAnalyzer.create(options, node);
}

/** Loads the WebAssembly module alone. */
export function createMotion(options: MotionOptions = {}): Promise<Motion> {
  return LocalMotion.create(options, node);
}
