/** On the page: the analyzer and the motion tools, whose work is done in a worker. */
import { isBytes, loadFiles, loadWasm } from "../assets.ts";
import type { CoreFiles, Vocabulary } from "../core.ts";
import type { Magnified } from "../motion.ts";
import { checkOptions } from "../options.ts";
import { framesOnly } from "../platform.ts";
import type {
  AnalyzeOptions,
  Analyzer,
  AnalyzerOptions,
  ExpressionEvent,
  Face,
  Flow,
  FlowOptions,
  MagnifyOptions,
  Motion,
  MotionOptions,
  Picture,
  Result,
  Source,
} from "../types.ts";
import { moving } from "./channel.ts";
import { Link } from "./link.ts";

export class RemoteAnalyzer implements Analyzer {
  readonly classes: Vocabulary["classes"];
  readonly actionUnits: Vocabulary["actionUnits"];
  readonly #link: Link;

  static async create(options: AnalyzerOptions): Promise<Analyzer> {
    checkOptions("createAnalyzer", options);
    const { sensitivity, evidence } = options;
    return Link.open(options, async (link) => {
      const files = await loadFiles(options, framesOnly);
      const settings = { sensitivity, evidence };
      // Bytes that the caller gave stay the caller's.
      const isOurs = (name: keyof CoreFiles) => !isBytes(options[name]);
      const names = (["wasm", "model", "finder"] as const).filter(isOurs);
      moving(
        files,
        names.map((name) => files[name].buffer),
      );
      return new RemoteAnalyzer(link, await link.channel.call("startAnalyzer", files, settings));
    });
  }

  private constructor(link: Link, { classes, actionUnits }: Vocabulary) {
    this.classes = Object.freeze(classes);
    this.actionUnits = Object.freeze(actionUnits);
    this.#link = link;
  }

  async analyze(source: Source, options: AnalyzeOptions = {}): Promise<Result> {
    checkOptions("analyze", options);
    const { single, landmarks, onProgress } = options;
    const job = this.#link.startJob(options);
    job.onProgress = onProgress;
    try {
      await job.open(source, options);
      const outcome = await job.step(() =>
        this.#link.channel.call("analyze", job.id, { single, landmarks }, Boolean(onProgress)),
      );
      const events = outcome.events.map((one) => (typeof one === "number" ? job.events[one] : one));
      return { ...outcome, events };
    } finally {
      job.end();
    }
  }

  async push(frame: Picture, ms: number): Promise<ExpressionEvent[]> {
    return this.#link.channel.call("push", this.#link.capturer.capture(frame, ms));
  }

  faces(): Promise<Face[]> {
    return this.#link.channel.call("faces");
  }

  flush(): Promise<ExpressionEvent[]> {
    return this.#link.channel.call("flush");
  }

  reset(): Promise<void> {
    return this.#link.channel.call("reset");
  }

  dispose(): void {
    this.#link.close();
  }
}

export class RemoteMotion implements Motion {
  readonly #link: Link;

  static async create(options: MotionOptions): Promise<Motion> {
    checkOptions("createMotion", options);
    return Link.open(options, async (link) => {
      await link.channel.call("startMotion", await loadWasm(options, framesOnly));
      return new RemoteMotion(link);
    });
  }

  private constructor(link: Link) {
    this.#link = link;
  }

  async flow(first: Picture, second: Picture, options: FlowOptions = {}): Promise<Flow> {
    checkOptions("flow", options);
    const { channel, capturer } = this.#link;
    return channel.call("flow", options, capturer.capture(first), capturer.capture(second));
  }

  async *magnify(source: Source, options: MagnifyOptions = {}): Magnified {
    checkOptions("magnify", options);
    const { factor, lowHz, highHz } = options;
    const job = this.#link.startJob(options);
    const next = () => this.#link.channel.call("nextMagnified", job.id, { factor, lowHz, highHz });
    try {
      await job.open(source, options);
      for (let frame; (frame = await job.step(next));) yield frame;
    } finally {
      job.end();
    }
  }

  dispose(): void {
    this.#link.close();
  }
}
