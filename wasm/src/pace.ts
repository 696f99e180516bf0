/** Times in the wrong unit would give no event and no magnification, silently. */
import { MicroexprError } from "./errors.ts";

/** Enough that a few frames which arrive together, or late, do not look like a wrong unit. */
const STEPS_TO_JUDGE = 10;
/** Both are well past the limits of the frame rate: a step in seconds at 4 fps, and in µs at 250. */
const [LEAST_MEAN_STEP_MS, MOST_STEP_MS] = [0.25, 4000];

function refuse(stepMs: number, advice: string): never {
  const problem = `expected times in milliseconds, but frames are ${+stepMs.toPrecision(2)} apart`;
  throw new MicroexprError("argument", `${problem}; if that is in ${advice} by 1000`);
}

/** Follows the times that a caller gives to one run of frames. */
export class Pace {
  #steps = -1;
  #firstMs = NaN;
  #latestMs = -Infinity;
  #shortestStepMs = Infinity;

  /** A time that is missing, or does not grow, is left for the core to judge. */
  check(ms: number): void {
    if (!Number.isFinite(ms) || ms <= this.#latestMs) return;
    if (++this.#steps === 0) this.#firstMs = ms;
    this.#shortestStepMs = Math.min(this.#shortestStepMs, ms - this.#latestMs);
    this.#latestMs = ms;
    if (this.#steps < STEPS_TO_JUDGE) return;
    const meanStepMs = (ms - this.#firstMs) / this.#steps;
    if (meanStepMs < LEAST_MEAN_STEP_MS) refuse(meanStepMs, "seconds, multiply");
    if (this.#shortestStepMs > MOST_STEP_MS) refuse(meanStepMs, "microseconds, divide");
  }
}
