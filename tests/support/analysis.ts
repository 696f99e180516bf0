import type { Result } from "../../wasm/src/types.ts";

import { type Argument, microexpr } from "./index.ts";

/** Runs `microexpr analyze`, and gives each input's result. */
export function analyze(...args: Argument[]): Result[] {
  const { stdout } = microexpr(["analyze", "--json", ...args]);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Result);
}

export const labels = ({ events }: Result) => events.map(({ label }) => label);
