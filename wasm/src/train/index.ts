/** `microexpr/train`, wherever it is not Node that imports it. */
import { download } from "../download.ts";
import { type Example, type TrainOptions, teach } from "./teach.ts";

export type { Example, TrainOptions };

/** Fits a head for the examples' labels, on the calling thread, and gives a model file. */
export function train(
  examples: readonly Example[],
  options: TrainOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  return teach(examples, options, { read: download });
}
