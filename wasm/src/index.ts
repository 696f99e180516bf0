/** The package, wherever it is not Node that imports it. */
import { LocalAnalyzer } from "./analyzer.ts";
import { openBackbones } from "./backbones.ts";
import { RemoteAnalyzer, RemoteMotion } from "./browser/remote.ts";
import { LocalMotion } from "./motion.ts";
import { framesOnly } from "./platform.ts";
import type { Analyzer, AnalyzerOptions, Motion, MotionOptions } from "./types.ts";

export { orderFrames } from "./browser/order.ts";
export { toCsv } from "./csv.ts";
export { type ErrorCode, MicroexprError } from "./errors.ts";
export type * from "./types.ts";

/** Service workers and edge runtimes cannot start one, and so work on their own thread. */
const hasWorkers = () => typeof Worker !== "undefined";

/** Loads the WebAssembly module, the model and the face finder. */
export function createAnalyzer(options: AnalyzerOptions = {}): Promise<Analyzer> {
  return hasWorkers()
    ? RemoteAnalyzer.create(options)
    : LocalAnalyzer.create(options, framesOnly, openBackbones);
}

/** Loads the WebAssembly module alone. */
export function createMotion(options: MotionOptions = {}): Promise<Motion> {
  return hasWorkers() ? RemoteMotion.create(options) : LocalMotion.create(options, framesOnly);
}
