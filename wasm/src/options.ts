/** An option that a call does not have would be ignored, and the result not be what was asked for. */
import { MicroexprError, kindOf } from "./errors.ts";

/** In the order of `start_flow`'s arguments. */
export const FARNEBACK = [
  "scale",
  "levels",
  "window",
  "iterations",
  "neighbourhood",
  "sigma",
] as const;

const OPTIONS = {
  createAnalyzer: [
    "model",
    "finder",
    "wasm",
    "backbones",
    "onnxRuntime",
    "sensitivity",
    "evidence",
  ],
  analyze: ["single", "landmarks", "fps", "signal", "onProgress"],
  createMotion: ["wasm"],
  flow: ["method", ...FARNEBACK],
  magnify: ["factor", "lowHz", "highHz", "fps", "signal"],
  train: ["model", "wasm", "signal"],
};

type Call = keyof typeof OPTIONS;

export function checkOptions(call: Call, options: object): void {
  const known = OPTIONS[call];
  if (kindOf(options) !== "Object") {
    const expected = `the options of ${call} in an object, such as { ${known[0]} }`;
    throw new MicroexprError("argument", `expected ${expected}, but got ${kindOf(options)}`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    const homes = (Object.keys(OPTIONS) as Call[]).filter((other) => OPTIONS[other].includes(name));
    const advice =
      homes.length > 0 ? `it belongs to ${homes.join(" and ")}` : `it has ${known.join(", ")}`;
    throw new MicroexprError(
      "argument",
      `${call} has no option ${JSON.stringify(name)}; ${advice}`,
    );
  }
}
