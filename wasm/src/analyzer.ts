/** The analyzer, working on the thread that calls it. */
import { loadFiles } from "./assets.ts";
import { Core } from "./core.ts";
import { MicroexprError } from "./errors.ts";
import type { OpenSource, Platform } from "./platform.ts";
import { type Findings, Stream } from "./stream.ts";
import type {
  AnalyzeOptions,
  Analyzer,
  AnalyzerOptions,
  ExpressionEvent,
  Face,
  Frame,
  Frames,
  Result,
  Source,
} from "./types.ts";

/** Work between turns of the event loop: shorter lets timers and aborts in sooner, and idles more. */
const SLICE_MS = 30;

function isFrames(source: unknown): source is Frames {
  if (typeof source !== "object" || source === null || ArrayBuffer.isView(source)) return false;
  return Symbol.iterator in source || Symbol.asyncIterator in source;
}

/** Makes what `work` throws a rejection. */
function settle<Value>(work: () => Value): Promise<Value> {
  return new Promise((resolve) => resolve(work()));
}

export class LocalAnalyzer implements Analyzer {
  readonly classes: readonly string[];
  readonly #platform: Platform;
  readonly #sensitivity: number | undefined;
  #core: Core | undefined;
  #live: Stream | undefined;

  static async create(options: AnalyzerOptions, platform: Platform): Promise<Analyzer> {
    const core = await Core.load(await loadFiles(options, platform));
    return new LocalAnalyzer(core, platform, options.sensitivity);
  }

  private constructor(core: Core, platform: Platform, sensitivity: number | undefined) {
    this.classes = core.classes;
    this.#core = core;
    this.#platform = platform;
    this.#sensitivity = sensitivity;
  }

  async analyze(source: Source, options: AnalyzeOptions = {}): Promise<Result> {
    this.#usableCore();
    options.signal?.throwIfAborted();
    if (!isFrames(source)) return this.#run(await this.#platform.open(source, options), options);
    const totalFrames = Array.isArray(source) ? source.length : undefined;
    return this.#run({ name: null, frames: source, totalFrames }, options);
  }

  push(frame: Frame, ms: number): Promise<ExpressionEvent[]> {
    return settle(() => {
      this.#live ??= this.#openStream(false, !frame?.landmarks);
      return this.#live.push(frame, ms).events;
    });
  }

  faces(): Promise<Face[]> {
    return settle(() => {
      this.#usableCore();
      return this.#live?.faces() ?? [];
    });
  }

  flush(): Promise<ExpressionEvent[]> {
    return settle(() => {
      try {
        return this.#live?.flush().events ?? [];
      } finally {
        this.#closeLive();
      }
    });
  }

  reset(): Promise<void> {
    return settle(() => this.#closeLive());
  }

  /** Nothing else refers to the module's instance, so all of its memory goes with it. */
  dispose(): void {
    this.#core = this.#live = undefined;
  }

  #usableCore(): Core {
    if (this.#core) return this.#core;
    throw new MicroexprError("argument", "this analyzer was disposed of; create another");
  }

  #openStream(single: boolean, findsFaces: boolean): Stream {
    return new Stream(this.#usableCore(), { single, findsFaces, sensitivity: this.#sensitivity });
  }

  #closeLive(): void {
    this.#usableCore();
    this.#live?.close();
    this.#live = undefined;
  }

  async #run({ name, frames, totalFrames }: OpenSource, options: AnalyzeOptions): Promise<Result> {
    const { single = false, landmarks, signal, onProgress } = options;
    const found: Findings = { unjudged: [], events: [] };
    const keep = ({ unjudged, events }: Findings) => {
      found.unjudged.push(...unjudged);
      found.events.push(...events);
    };
    let stream: Stream | undefined;
    let count = 0;
    let sliceStartMs = performance.now();
    try {
      for await (const frame of frames) {
        this.#usableCore();
        signal?.throwIfAborted();
        stream ??= this.#openStream(single, !landmarks && !frame?.landmarks);
        const points = landmarks?.[landmarks.length === 1 ? 0 : count] ?? undefined;
        keep(stream.push(frame, frame?.ms, points));
        count++;
        onProgress?.({ frames: count, totalFrames });
        if (performance.now() - sliceStartMs < SLICE_MS) continue;
        await new Promise((resolve) => setTimeout(resolve));
        sliceStartMs = performance.now();
      }
      signal?.throwIfAborted();
      if (!stream) throw new MicroexprError("input", "expected frames, but the source has none");
      keep(stream.flush());
      found.events.sort((a, b) => a.onset.frame - b.onset.frame || a.face - b.face);
      found.unjudged.sort((a, b) => a.fromMs - b.fromMs || a.face - b.face);
      return { input: name, ...stream.totals(), ...found };
    } finally {
      stream?.close();
    }
  }
}
