/** Flow and magnification (../motion.c), working on the thread that calls them. */
import { loadWasm } from "./assets.ts";
import { Block, Core } from "./core.ts";
import { MicroexprError, disposedError, settle } from "./errors.ts";
import { describeFrame } from "./frame.ts";
import { FARNEBACK, checkOptions } from "./options.ts";
import { Pace } from "./pace.ts";
import { Deferred, type OpenSource, type Platform, loaded, openSource } from "./platform.ts";
import type {
  Flow,
  FlowOptions,
  Frame,
  MagnifyOptions,
  Motion,
  MotionOptions,
  Picture,
  Source,
} from "./types.ts";

export type Magnified = ReturnType<Motion["magnify"]>;

/** In the order of `mx_flow_method`. */
const FLOW_METHODS = ["tvl1", "farneback"];

function flowSettings(options: FlowOptions): [method: number, ...farneback: number[]] {
  const { method = "tvl1" } = options;
  if (!FLOW_METHODS.includes(method)) {
    const message = `expected the method "tvl1" or "farneback", but got ${JSON.stringify(method)}`;
    throw new MicroexprError("argument", message);
  }
  const given = FARNEBACK.find((name) => options[name] !== undefined);
  if (given && method !== "farneback") {
    throw new MicroexprError("argument", `${given} is Farneback's; add method: "farneback"`);
  }
  return [FLOW_METHODS.indexOf(method), ...FARNEBACK.map((name) => options[name] ?? NaN)];
}

export class LocalMotion implements Motion {
  readonly #platform: Platform;
  #core: Core | undefined;

  static async create(options: MotionOptions, platform: Platform): Promise<LocalMotion> {
    checkOptions("createMotion", options);
    return new LocalMotion(await Core.load(await loadWasm(options, platform)), platform);
  }

  private constructor(core: Core, platform: Platform) {
    this.#core = core;
    this.#platform = platform;
  }

  flow(first: Picture, second: Picture, options: FlowOptions = {}): Promise<Flow> {
    return settle(() => {
      checkOptions("flow", options);
      const settings = flowSettings(options);
      const core = this.#usableCore();
      const { exports } = core;
      const room = new Block(core);
      let job = 0;
      try {
        describeFrame(core, first as Frame, room);
        job = core.check(exports.start_flow(...settings));
        describeFrame(core, second as Frame, room);
        const planes = core.check(exports.solve_flow(job));
        return core.flow(planes, exports.job_width(job), exports.job_height(job));
      } finally {
        exports.close_job(job);
        room.release();
      }
    });
  }

  async *magnify(source: Source, options: MagnifyOptions = {}): Magnified {
    this.#usableCore();
    checkOptions("magnify", options);
    yield* this.run(await openSource(source, options, this.#platform), options);
  }

  async *run({ frames }: OpenSource, options: MagnifyOptions): Magnified {
    const { factor = NaN, lowHz = NaN, highHz = NaN, signal } = options;
    const core = this.#usableCore();
    const { exports } = core;
    const room = new Block(core);
    const pace = new Pace();
    let job = 0;
    try {
      for await (const frame of frames) {
        signal?.throwIfAborted();
        if (!(frame instanceof Deferred)) pace.check(frame?.ms);
        const picture = await loaded(frame);
        describeFrame(this.#usableCore(), picture, room);
        job ||= core.check(exports.open_magnifier(factor, lowHz, highHz));
        const rgba = core.check(exports.magnify_frame(job, frame.ms));
        yield { ...core.rgba(rgba, exports.job_width(job), exports.job_height(job)), ms: frame.ms };
      }
    } finally {
      exports.close_job(job);
      room.release();
    }
  }

  dispose(): void {
    this.#core = undefined;
  }

  #usableCore(): Core {
    if (this.#core) return this.#core;
    throw disposedError();
  }
}
