/** On the page: the worker, and the sources that it is working through. */
import { openBackbones } from "../backbones.ts";
import type { Backbones } from "../core.ts";
import { fetchFile } from "../download.ts";
import { MicroexprError, disposedError } from "../errors.ts";
import { checkSourceOptions, framesOnly, isFrames, refuseSource } from "../platform.ts";
import { spawnWorker } from "../spawn.ts";
import type {
  AnalyzerOptions,
  ExpressionEvent,
  Frames,
  Picture,
  Progress,
  SourceOptions,
} from "../types.ts";
import { Capturer } from "./capture.ts";
import { Channel } from "./channel.ts";
import { nameOf } from "./order.ts";
import type { JobId, PageServices, Parcel, WorkerServices } from "./protocol.ts";
import { openBySeeking } from "./seek.ts";

type Lent = Iterator<Picture> | AsyncIterator<Picture>;

async function fetchVideo(url: string | URL, signal: AbortSignal): Promise<Blob> {
  try {
    return await (await fetchFile(url, signal)).blob();
  } catch (cause) {
    const message = `could not load ${String(url)}: ${(cause as Error).message}`;
    throw new MicroexprError("system", message, { cause });
  }
}

function filesOf(source: unknown): Blob[] | undefined {
  const isList = Array.isArray(source) || source instanceof FileList;
  const items: unknown[] = isList ? Array.from(source as ArrayLike<unknown>) : [];
  return items.length > 0 && items.every((item) => item instanceof Blob) ? items : undefined;
}

/** Whatever the caller's code throws ends the job with that very error, as its signal does. */
export class Job {
  readonly id: JobId;
  /** The events that reports have brought. */
  readonly events: ExpressionEvent[] = [];
  onProgress: ((progress: Progress) => void) | undefined;
  readonly #link: Link;
  readonly #ending = new AbortController();
  #lent: Lent | undefined;

  constructor(link: Link, id: JobId, signal: AbortSignal | undefined) {
    this.id = id;
    this.#link = link;
    signal?.addEventListener("abort", () => this.end(signal.reason), {
      signal: this.#ending.signal,
    });
  }

  /** Does `work`, unless the job ends first. */
  step<Value>(work: () => Promise<Value>): Promise<Value> {
    const { signal } = this.#ending;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const stop = () => reject(signal.reason as Error);
      signal.addEventListener("abort", stop);
      void work()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", stop));
    });
  }

  async open(source: unknown, { fps }: SourceOptions): Promise<void> {
    const { channel } = this.#link;
    const files = filesOf(source);
    if (files?.length === 1) return this.open(files[0], { fps });
    if (files) return this.step(() => channel.call("openFolder", this.id, files, fps));
    if (source instanceof Blob) return this.#openVideo(source, nameOf(source) ?? null, fps);
    if (typeof source === "string" || source instanceof URL) {
      const file = await this.step(() => fetchVideo(source, this.#ending.signal));
      return this.#openVideo(file, String(source), fps);
    }
    if (!isFrames(source)) return refuseSource("a File, a URL or an iterable of frames", source);
    return this.#lend(source, null, Array.isArray(source) ? source.length : undefined, fps);
  }

  async nextFrame(): Promise<Parcel | undefined> {
    try {
      const next = await this.#lent!.next();
      if (next.done || this.#ending.signal.aborted) return undefined;
      return this.#link.capturer.capture(next.value);
    } catch (error) {
      this.end(error);
      return undefined;
    }
  }

  report(reports: Progress[]): void {
    try {
      for (const progress of reports) {
        if (this.#ending.signal.aborted) return;
        this.events.push(...progress.events);
        this.onProgress?.(progress);
      }
    } catch (error) {
      this.end(error);
    }
  }

  end(reason?: unknown): void {
    if (this.#ending.signal.aborted) return;
    this.#ending.abort(reason);
    this.#link.jobs.delete(this.id);
    // Either may fail, if the worker is gone or the caller's generator throws; the job is over.
    void Promise.allSettled([this.#link.channel.call("close", this.id), this.#returnFrames()]);
  }

  async #returnFrames(): Promise<void> {
    await this.#lent?.return?.();
  }

  async #openVideo(file: Blob, name: string | null, fps: number | undefined): Promise<void> {
    const { channel } = this.#link;
    const undecoded = await this.step(() => channel.call("openVideo", this.id, file, name, fps));
    if (!undecoded) return;
    const video = await this.step(() => openBySeeking(file, undecoded, this.#ending.signal));
    return this.#lend(video.frames, name, video.totalFrames, fps);
  }

  #lend(frames: Frames, name: string | null, total?: number, fps?: number): Promise<void> {
    this.#lent =
      Symbol.asyncIterator in frames ? frames[Symbol.asyncIterator]() : frames[Symbol.iterator]();
    return this.step(() => this.#link.channel.call("openLent", this.id, name, total, fps));
  }
}

export class Link {
  readonly channel: Channel<WorkerServices>;
  readonly capturer = new Capturer();
  readonly jobs = new Map<JobId, Job>();
  readonly #worker = spawnWorker();
  #nextId = 0;
  #backbones: Backbones | undefined;

  /** The worker loads while `start` fetches what it will need. */
  static async open<Started>(
    options: AnalyzerOptions,
    start: (link: Link) => Promise<Started>,
  ): Promise<Started> {
    const link = new Link(options);
    try {
      return await start(link);
    } catch (error) {
      link.close();
      throw error;
    }
  }

  private constructor(options: AnalyzerOptions) {
    const services: PageServices = {
      openBackbones: async (records) => {
        this.#backbones = await openBackbones(records, options, framesOnly);
      },
      runBackbone: (index, input) => this.#backbones!.run(index, input),
      nextFrame: async (id) => this.jobs.get(id)?.nextFrame(),
      report: (id, reports) => this.jobs.get(id)?.report(reports),
    };
    this.channel = new Channel(this.#worker, services);
    this.#worker.onerror = ({ message = "its script could not be loaded" }) => {
      const advice = "serve the package's files whole, and let the page's policy allow workers";
      this.close(new MicroexprError("unavailable", `the worker failed: ${message}; ${advice}`));
    };
  }

  /** The caller ends it. */
  startJob(options: SourceOptions): Job {
    checkSourceOptions(options);
    const job = new Job(this, this.#nextId++, options.signal);
    this.jobs.set(job.id, job);
    return job;
  }

  close(reason = disposedError()): void {
    this.channel.close(reason);
    for (const job of this.jobs.values()) job.end(reason);
    this.#backbones?.close();
    this.#worker.terminate();
  }
}
