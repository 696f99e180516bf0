/** The package, wherever it is not Node that imports it. */
import { LocalAnalyzer } from "./analyzer.ts";
import { type Platform, download, refuseSource } from "./platform.ts";
import type { Analyzer, AnalyzerOptions } from "./types.ts";

export { type ErrorCode, MicroexprError } from "./errors.ts";
export type * from "./types.ts";

const web: Platform = {
  read: download,
  open: (source) => refuseSource("an iterable of frames", source),
};

/** Loads the WebAssembly module, the model and the face finder. */
export function createAnalyzer(options: AnalyzerOptions = {}): Promise<Analyzer> {
  return LocalAnalyzer.create(options, web);
}
