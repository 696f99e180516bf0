/** The package in Node, where sources and files may be paths. */
import { stat } from "node:fs/promises";
import { LocalAnalyzer } from "../analyzer.ts";
import { openBackbones } from "../backbones.ts";
import { MicroexprError } from "../errors.ts";
import { LocalMotion } from "../motion.ts";
import { type OpenSource, type Platform, refuseSource } from "../platform.ts";
import type { Analyzer, AnalyzerOptions, Motion, MotionOptions, SourceOptions } from "../types.ts";
import { openFolder } from "./folder.ts";
import { pathOf, read } from "./read.ts";
import { openVideo } from "./video.ts";

export * from "../index.ts";

async function openPath(path: string, { fps }: SourceOptions): Promise<OpenSource> {
  const entry = await stat(path).catch((cause: Error) => {
    throw new MicroexprError("system", `cannot open ${path}: ${cause.message}`, { cause });
  });
  return entry.isDirectory() || /\.y4m$/i.test(path) ? openFolder(path, fps) : openVideo(path, fps);
}

const node: Platform = {
  read,
  open(source, options) {
    const path = pathOf(source);
    if (path !== undefined) return openPath(path, options);
    return refuseSource("a path on this machine or an iterable of frames", source);
  },
};

/** Loads the WebAssembly module, the model and the face finder. */
export function createAnalyzer(options: AnalyzerOptions = {}): Promise<Analyzer> {
  return LocalAnalyzer.create(options, node, openBackbones);
}

/** Loads the WebAssembly module alone. */
export function createMotion(options: MotionOptions = {}): Promise<Motion> {
  return LocalMotion.create(options, node);
}
