/** One clip on the page, from opening it until another takes its place. */
import type { Analyzer, ExpressionEvent, Progress } from "microexpr";
import type { Clip } from "./clips.ts";
import { drawDetail } from "./detail.ts";
import { byId, say } from "./dom.ts";
import type { Player } from "./players.ts";
import { drawStage } from "./stage.ts";
import { Take } from "./take.ts";
import type { Teacher } from "./teacher.ts";
import { drawEventList, drawPlayhead, drawTimeline } from "./timeline.ts";
import { counted, summaryOf } from "./words.ts";

/** The page's `data-state`, by which the style sheets show and hide its parts. */
type State = "working" | "live" | "done" | "stopped";

/** What stands in the chosen event's place while there is none. */
const PLACEHOLDERS = {
  working: ["Looking for movement…", "Expressions appear here as they are found."],
  live: [
    "Watching",
    "Rest your face for a second, then raise your brows, frown or smile as briefly as you can.",
  ],
  done: [
    "No expression was found",
    "Wherever a face could be judged, it did not move enough to show one.",
  ],
  stopped: ["Cancelled", "No expression had been found by then."],
} as const;

export class Session {
  readonly clip: Clip;
  readonly take = new Take();
  readonly #teacher: Teacher;
  readonly #cancelling = new AbortController();
  #state: State = "working";
  #player: Player | undefined;
  #closed = false;
  #takeChanged = true;
  #request = 0;

  constructor(clip: Clip, teacher: Teacher) {
    this.clip = clip;
    this.#teacher = teacher;
    say("clip-name", clip.name);
    byId("screen").replaceChildren();
    byId("stage").classList.toggle("mirrored", Boolean(clip.live));
    this.#draw();
  }

  /** Rejects if the clip cannot be analysed, but not if it is cancelled. */
  async run(loading: Promise<Analyzer>): Promise<void> {
    const { signal } = this.#cancelling;
    try {
      const { source, player } = await this.clip.open(this.take);
      if (signal.aborted) return player.close();
      this.#player = player;
      player.onChange = () => this.#redraw(false);
      byId("screen").replaceChildren(player.element);
      const analyzer = (this.take.vocabulary = await loading);
      const onProgress = (progress: Progress) => this.#advance(progress);
      const result = await analyzer.analyze(source, { ...this.clip.options, signal, onProgress });
      this.take.finish({ ...result, input: this.clip.name });
      this.#state = "done";
      this.choose(this.take.chosen ?? result.events.at(0));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** The camera's take is finished with what it has; a file's is cancelled. */
  stop(): void {
    if (this.clip.live) this.#player?.close();
    if (this.#state === "live") return;
    this.#cancelling.abort();
    this.#state = "stopped";
    this.#redraw(true);
  }

  close(): void {
    this.#closed = true;
    this.#cancelling.abort();
    cancelAnimationFrame(this.#request);
    this.#player?.close();
  }

  choose(event: ExpressionEvent | undefined): void {
    this.take.chosen = event;
    if (event && !this.#player?.playing) this.#player?.seek(event.apex.ms);
    this.#redraw(true);
  }

  seek(ms: number): void {
    this.#player?.seek(ms);
    const events = this.take.eventsAt(ms);
    const reachesAnother = events.length > 0 && !events.includes(this.take.chosen!);
    if (reachesAnother) this.take.chosen = events[0];
    this.#redraw(reachesAnother);
  }

  togglePlaying(): void {
    this.#player?.toggle();
  }

  #advance(progress: Progress): void {
    this.take.add(progress);
    if (this.clip.live) this.#state = "live";
    const event = progress.events.at(-1);
    // Someone who is typing a label should not have its event swapped for a newer one.
    const follows = this.clip.live && document.activeElement?.id !== "new-label-name";
    if (event && (follows || !this.take.chosen)) this.choose(event);
    this.#redraw(true);
  }

  #redraw(takeChanged: boolean): void {
    this.#takeChanged ||= takeChanged;
    if (!this.#closed) this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  #status(): string {
    const { result, frames, totalFrames, events } = this.take;
    if (result) return summaryOf(result);
    if (this.#state === "stopped") return `Cancelled after ${counted(frames.length, "frame")}`;
    if (this.#state === "live") return `Live · ${counted(events.length, "expression")} so far`;
    if (totalFrames) return `Analysing ${counted(totalFrames, "frame")}…`;
    return this.clip.live && !this.#player ? "Waiting for the camera…" : "Getting ready…";
  }

  #draw(): void {
    const { take } = this;
    this.#request = 0;
    document.body.dataset.state = this.#state;
    say("status", this.#status());
    say("stop", this.#state === "live" ? "Stop" : "Cancel");
    drawStage(take, this.#player);
    drawPlayhead(take, this.#player?.ms ?? 0);
    if (this.#takeChanged) {
      drawTimeline(take);
      drawEventList(take, (event) => this.choose(event));
      drawDetail(take, PLACEHOLDERS[this.#state]);
      this.#teacher.follow(take);
    }
    this.#takeChanged = false;
    if (this.#player?.playing) this.#redraw(false);
  }
}
