/** One run of frames through the core's analyzer. A frame is taken in before its call returns. */
import { type Backbones, Block, type Core, type Vocabulary } from "./core.ts";
import { evidenceOf } from "./evidence.ts";
import { describeFrame, packPoints } from "./frame.ts";
import type { Pointer } from "./instance.ts";
import type { ExpressionEvent, Face, Frame, Reason, Result } from "./types.ts";

export interface StreamSettings {
  single: boolean;
  findsFaces: boolean;
  sensitivity: number | undefined;
  evidence: boolean;
  backbones: Backbones | undefined;
}

export type Findings = Pick<Result, "unjudged" | "events">;

/** In the order of the C interface's `mx_kind`. */
export const KINDS = [null, "micro", "macro"] as const;
const EVENT_FIELDS = 11;
const FACE_FIELDS = 11;

/** To as many decimals as the command line prints. */
const roundProbability = (value: number) => Math.round(value * 1e4) / 1e4;

export class Stream {
  readonly #core: Core;
  readonly #vocabulary: Vocabulary;
  readonly #handle: Pointer;
  readonly #pixels: Block;
  readonly #points: Block;
  readonly #backbones: Backbones | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(core: Core, vocabulary: Vocabulary, settings: StreamSettings) {
    const { single, findsFaces, evidence } = settings;
    const sensitivity = settings.sensitivity ?? core.exports.default_sensitivity();
    this.#vocabulary = vocabulary;
    this.#core = core;
    this.#backbones = settings.backbones;
    this.#handle = core.check(core.exports.open_stream(single, findsFaces, sensitivity, evidence));
    this.#pixels = new Block(core);
    this.#points = new Block(core);
  }

  /** Gives what this frame ended. */
  push(frame: Frame, ms: number, landmarks = frame?.landmarks): Findings | Promise<Findings> {
    const { exports } = this.#core;
    describeFrame(this.#core, frame, this.#pixels);
    if (landmarks)
      exports.set_landmarks(this.#points.fill(packPoints(landmarks)), landmarks.length);
    this.#core.check(exports.push_frame(this.#handle, ms));
    return this.#finish();
  }

  /** Counts a frame whose pixels the core would not look at. Any other must be pushed. */
  passOver(ms: number, hasLandmarks: boolean): Findings | Promise<Findings> | undefined {
    const { exports } = this.#core;
    if (exports.needs_pixels(this.#handle, ms, hasLandmarks)) return undefined;
    this.#core.check(exports.push_frame(this.#handle, ms));
    return this.#finish();
  }

  flush(): Findings | Promise<Findings> {
    this.#core.check(this.#core.exports.flush_stream(this.#handle));
    return this.#finish();
  }

  faces(): Face[] {
    const faces: Face[] = [];
    for (let record; (record = this.#core.exports.face_at(this.#handle, faces.length));) {
      const [id, reason, movementPx, ...xy] = this.#core.numbers(record, FACE_FIELDS);
      const corners = [0, 2, 4, 6].map((at) => ({ x: xy[at], y: xy[at + 1] }));
      faces.push({ id, unjudged: reason ? this.#reason(reason) : null, movementPx, corners });
    }
    return faces;
  }

  totals(): Omit<Result, "input" | keyof Findings> {
    const record = this.#core.exports.stream_totals(this.#handle);
    const [frames, framesWithFace, durationMs] = this.#core.numbers(record, 3);
    return { frames, framesWithFace, durationMs: Math.round(durationMs) };
  }

  close(): void {
    this.#closed = true;
    this.#core.exports.close_stream(this.#handle);
    this.#pixels.release();
    this.#points.release();
  }

  /** Calls that wait for backbones end in the order in which they were made. */
  #finish(): Findings | Promise<Findings> {
    const backbones = this.#backbones;
    if (!backbones) return this.#takeFindings();
    const finished = this.#turn.then(async () => {
      await this.#answerRequests(backbones);
      return this.#closed ? { unjudged: [], events: [] } : this.#takeFindings();
    });
    this.#turn = finished.catch(() => {});
    return finished;
  }

  async #answerRequests(backbones: Backbones): Promise<void> {
    const core = this.#core;
    for (let record; !this.#closed && (record = core.exports.next_request(this.#handle));) {
      const [index, input, floats] = core.numbers(record, 3);
      const features = await backbones.run(index, core.floats(input, floats));
      if (this.#closed) return;
      const bytes = new Uint8Array(features.buffer, features.byteOffset, features.byteLength);
      core.withCopy(bytes, (copy) =>
        core.check(core.exports.answer_request(this.#handle, copy, features.length)),
      );
    }
  }

  #takeFindings(): Findings {
    const { exports } = this.#core;
    const found: Findings = { unjudged: [], events: [] };
    for (let record; (record = exports.next_event(this.#handle));) {
      const event = this.#readEvent(record);
      const evidence = evidenceOf(this.#core, this.#handle);
      found.events.push(evidence ? { ...event, evidence } : event);
    }
    for (let record; (record = exports.next_unjudged(this.#handle));) {
      const [face, fromMs, toMs, reason] = this.#core.numbers(record, 4);
      found.unjudged.push({
        face,
        fromMs: Math.round(fromMs),
        toMs: Math.round(toMs),
        reason: this.#reason(reason),
      });
    }
    return found;
  }

  #reason(number: number): Reason {
    return this.#core.text(this.#core.exports.reason_words(number)) as Reason;
  }

  /** Reads the fields in the order that module.c writes them. */
  #readEvent(record: Pointer): ExpressionEvent {
    const { classes } = this.#vocabulary;
    const actionUnits = Object.keys(this.#vocabulary.actionUnits);
    const fields = this.#core.numbers(record, EVENT_FIELDS + classes.length + actionUnits.length);
    let at = 0;
    const next = () => fields[at++];
    const moment = () => ({ frame: next(), ms: Math.round(next()) });
    const byName = (names: readonly string[]) =>
      Object.fromEntries(names.map((name) => [name, roundProbability(next())]));
    return {
      face: next(),
      kind: KINDS[next()],
      truncated: next() !== 0,
      uncertain: next() !== 0,
      onset: moment(),
      apex: moment(),
      offset: moment(),
      label: classes[next()],
      probabilities: byName(classes),
      actionUnits: byName(actionUnits),
    };
  }
}
