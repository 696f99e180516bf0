/** All that has been found in one clip so far. */
import type { Analyzer, ExpressionEvent, Face, Progress, Result } from "microexpr";

/** An event's pictures take 1.3 MB, so a long video keeps only those of its latest events. */
const MAX_FILMS = 200;
/** The number of label colours in base.css. */
const COLOURS = 6;
/** How much time the timeline shows at first, when the clip's length is not known. */
const LEAST_OPEN_SPAN_MS = 10_000;

interface Glimpse {
  ms: number;
  faces: Face[];
}

export type Vocabulary = Pick<Analyzer, "classes" | "actionUnits">;

export class Take {
  readonly frames: Glimpse[] = [];
  events: ExpressionEvent[] = [];
  chosen: ExpressionEvent | undefined;
  result: Result | undefined;
  totalFrames: number | undefined;
  vocabulary: Vocabulary = { classes: [], actionUnits: {} };
  hasSeveralFaces = false;

  add({ ms, faces, events, totalFrames }: Progress): void {
    this.frames.push({ ms, faces });
    this.totalFrames = totalFrames;
    this.hasSeveralFaces ||= faces.some(({ id }) => id > 0);
    for (const event of events) {
      this.events.push(event);
      this.events.at(-1 - MAX_FILMS)?.evidence?.film.splice(0);
    }
  }

  finish(result: Result): void {
    this.result = result;
    this.events = result.events;
  }

  get latestMs(): number {
    return this.frames.at(-1)?.ms ?? 0;
  }

  /** The clip's length, or a guess at it while frames are coming. */
  get spanMs(): number {
    if (this.result) return this.result.durationMs;
    const intervals = this.frames.length - 1;
    if (this.totalFrames && intervals > 0) return (this.latestMs / intervals) * this.totalFrames;
    return Math.max(this.latestMs, LEAST_OPEN_SPAN_MS);
  }

  /** The place of the frame that is shown at `ms`. */
  indexAt(ms: number): number {
    let [low, high] = [0, this.frames.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.frames[middle].ms <= ms + 0.5) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  eventsAt(ms: number): ExpressionEvent[] {
    const frame = this.indexAt(ms);
    return this.events.filter(({ onset, offset }) => onset.frame <= frame && frame <= offset.frame);
  }

  colourOf(label: string): string {
    const place = this.vocabulary.classes.indexOf(label);
    return place < 0 ? "" : `c${place % COLOURS}`;
  }
}
