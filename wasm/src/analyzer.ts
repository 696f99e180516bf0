/** The analyzer, working on the thread that calls it. */
import { loadFiles } from "./assets.ts";
import { type BackboneRecord, type Backbones, Core, type Vocabulary } from "./core.ts";
import { MicroexprError, disposedError, settle } from "./errors.ts";
import { checkOptions } from "./options.ts";
import { Pace } from "./pace.ts";
import { Deferred, type OpenSource, type Platform, loaded, openSource } from "./platform.ts";
import { type Findings, Stream } from "./stream.ts";
import type {
  AnalyzeOptions,
  Analyzer,
  AnalyzerOptions,
  ExpressionEvent,
  Face,
  Frame,
  Picture,
  Result,
  Source,
} from "./types.ts";

/** Work between turns of the event loop: shorter lets timers and aborts in sooner, and idles more. */
const SLICE_MS = 30;

/** Without the millisecond or more that a timer waits, where there is a way. */
function letLoopTurn(): Promise<void> {
  const { scheduler, setImmediate } = globalThis as {
    scheduler?: { postTask(work: () => void): unknown };
    setImmediate?: (work: () => void) => unknown;
  };
  return new Promise(
    (resolve) => scheduler?.postTask(resolve) ?? (setImmediate ?? setTimeout)(resolve),
  );
}

export type AnalyzerSettings = Pick<AnalyzerOptions, "sensitivity" | "evidence">;

export type BackboneOpener = (
  records: BackboneRecord[],
  options: AnalyzerOptions,
  platform: Platform,
) => Promise<Backbones>;

export class LocalAnalyzer implements Analyzer {
  readonly classes: Vocabulary["classes"];
  readonly actionUnits: Vocabulary["actionUnits"];
  readonly #platform: Platform;
  readonly #settings: AnalyzerSettings;
  readonly #backbones: Backbones | undefined;
  #core: Core | undefined;
  #live: Stream | undefined;
  #livePace = new Pace();

  static async create(
    options: AnalyzerOptions,
    platform: Platform,
    openBackbones: BackboneOpener,
  ): Promise<LocalAnalyzer> {
    checkOptions("createAnalyzer", options);
    const files = await loadFiles(options, platform);
    const core = await Core.load(files.wasm);
    const vocabulary = core.openNetworks(files);
    const records = core.backbones();
    const backbones =
      records.length > 0 ? await openBackbones(records, options, platform) : undefined;
    return new LocalAnalyzer(core, vocabulary, backbones, platform, options);
  }

  private constructor(
    core: Core,
    vocabulary: Vocabulary,
    backbones: Backbones | undefined,
    platform: Platform,
    { sensitivity, evidence }: AnalyzerSettings,
  ) {
    this.classes = vocabulary.classes;
    this.actionUnits = vocabulary.actionUnits;
    this.#core = core;
    this.#backbones = backbones;
    this.#platform = platform;
    this.#settings = { sensitivity, evidence };
  }

  async analyze(source: Source, options: AnalyzeOptions = {}): Promise<Result> {
    this.#usableCore();
    checkOptions("analyze", options);
    return this.run(await openSource(source, options, this.#platform), options);
  }

  async push(picture: Picture, ms: number): Promise<ExpressionEvent[]> {
    const frame = picture as Frame; // the stream refuses anything else
    if (!this.#live) this.#livePace = new Pace();
    this.#livePace.check(ms);
    return (await (this.#live?.push(frame, ms) ?? this.#startLive(frame, ms))).events;
  }

  faces(): Promise<Face[]> {
    return settle(() => {
      this.#usableCore();
      return this.#live?.faces() ?? [];
    });
  }

  async flush(): Promise<ExpressionEvent[]> {
    this.#usableCore();
    const ending = this.#live;
    this.#live = undefined;
    try {
      return (await ending?.flush())?.events ?? [];
    } finally {
      ending?.close();
    }
  }

  reset(): Promise<void> {
    return settle(() => {
      this.#usableCore();
      this.#live?.close();
      this.#live = undefined;
    });
  }

  /** Nothing else refers to the module's instance, so all of its memory goes with it. */
  dispose(): void {
    this.#backbones?.close();
    this.#core = this.#live = undefined;
  }

  #usableCore(): Core {
    if (this.#core) return this.#core;
    throw disposedError();
  }

  #openStream(single: boolean, findsFaces: boolean): Stream {
    const { sensitivity, evidence = false } = this.#settings;
    const settings = { single, findsFaces, sensitivity, evidence, backbones: this.#backbones };
    return new Stream(this.#usableCore(), this, settings);
  }

  /** A first frame that is refused must not decide whether faces are searched for. */
  #startLive(frame: Frame, ms: number): Findings | Promise<Findings> {
    const stream = this.#openStream(false, !frame?.landmarks);
    try {
      const found = stream.push(frame, ms);
      this.#live = stream;
      return found;
    } catch (error) {
      stream.close();
      throw error;
    }
  }

  async run({ name, frames, totalFrames }: OpenSource, options: AnalyzeOptions): Promise<Result> {
    const { single = false, landmarks, signal, onProgress } = options;
    const found: Findings = { unjudged: [], events: [] };
    const keep = ({ unjudged, events }: Findings) => {
      found.unjudged.push(...unjudged);
      found.events.push(...events);
    };
    const pace = new Pace();
    let stream: Stream | undefined;
    let count = 0;
    let sliceStartMs = performance.now();
    try {
      for await (const frame of frames) {
        this.#usableCore();
        signal?.throwIfAborted();
        const isDeferred = frame instanceof Deferred;
        if (!isDeferred) pace.check(frame?.ms);
        stream ??= this.#openStream(single, !landmarks && (isDeferred || !frame?.landmarks));
        const points = landmarks?.[landmarks.length === 1 ? 0 : count] ?? undefined;
        const passed = isDeferred && stream.passOver(frame.ms, Boolean(points));
        const ended = await (passed || stream.push(await loaded(frame), frame?.ms, points));
        keep(ended);
        count++;
        const { events } = ended;
        onProgress?.({ frames: count, totalFrames, ms: frame.ms, faces: stream.faces(), events });
        if (performance.now() - sliceStartMs < SLICE_MS) continue;
        await letLoopTurn();
        sliceStartMs = performance.now();
      }
      signal?.throwIfAborted();
      if (!stream) throw new MicroexprError("input", "expected frames, but the source has none");
      keep(await stream.flush());
      found.events.sort((a, b) => a.onset.frame - b.onset.frame || a.face - b.face);
      found.unjudged.sort((a, b) => a.fromMs - b.fromMs || a.face - b.face);
      return { input: name, ...stream.totals(), ...found };
    } finally {
      stream?.close();
    }
  }
}
