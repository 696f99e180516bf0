/** The worker, which decodes and analyses. The build bundles it with mediabunny into one file. */
import { LocalAnalyzer } from "../analyzer.ts";
import type { BackboneRecord, Backbones } from "../core.ts";
import { LocalMotion, type Magnified } from "../motion.ts";
import { type OpenSource, framesOnly, retimed } from "../platform.ts";
import type { ExpressionEvent, Progress, TimedFrame } from "../types.ts";
import { Channel, moving } from "./channel.ts";
import { openFolder } from "./images.ts";
import { PixelReader, discard } from "./pixels.ts";
import type { JobId, PageServices, WorkerServices } from "./protocol.ts";
import { openVideo } from "./video.ts";

/** Reports are sent together, as a message for each of 1,000 frames a second would busy the page. */
const REPORT_INTERVAL_MS = 16;

interface Job {
  closing: AbortController;
  source?: OpenSource;
  magnified?: Magnified;
}

const jobs = new Map<JobId, Job>();
let analyzer: LocalAnalyzer;
let motion: LocalMotion;

function startJob(id: JobId, source?: OpenSource): Job {
  const job = { closing: new AbortController(), source };
  jobs.set(id, job);
  return job;
}

function buffersOf({ evidence }: ExpressionEvent): Transferable[] {
  if (!evidence) return [];
  const stills = evidence.film.flatMap(({ plain, magnified }) => [plain.data, magnified.data]);
  return [...stills, evidence.flow.u, evidence.flow.v].map(({ buffer }) => buffer);
}

/** The page gets the next frame ready while this one is worked on. */
async function* borrowFrames(id: JobId): AsyncGenerator<TimedFrame> {
  const reader = new PixelReader();
  let coming = page.call("nextFrame", id);
  try {
    for (let parcel; (parcel = await coming);) {
      coming = page.call("nextFrame", id);
      yield await reader.unpack(parcel);
    }
  } finally {
    void coming.then((parcel) => parcel && discard(parcel));
  }
}

async function borrowBackbones(records: BackboneRecord[]): Promise<Backbones> {
  await page.call("openBackbones", records);
  return {
    run: (index, input) => page.call("runBackbone", index, moving(input, [input.buffer])),
    close() {}, // the page closes them as it ends this worker
  };
}

class Reporter {
  /** Each event that has been sent, and its place among them. */
  readonly sent = new Map<ExpressionEvent, number>();
  readonly #id: JobId;
  #reports: Progress[] = [];
  #sentAtMs = -Infinity;

  constructor(id: JobId) {
    this.#id = id;
  }

  readonly add = (progress: Progress): void => {
    this.#reports.push(progress);
    if (performance.now() - this.#sentAtMs >= REPORT_INTERVAL_MS) this.send();
  };

  send(): void {
    const events = this.#reports.flatMap((report) => report.events);
    for (const event of events) this.sent.set(event, this.sent.size);
    void page.call("report", this.#id, moving(this.#reports, events.flatMap(buffersOf)));
    this.#reports = [];
    this.#sentAtMs = performance.now();
  }
}

const liveReader = new PixelReader();
let liveTurn: Promise<unknown> = Promise.resolve();

/** Reading a frame's pixels takes a while, and the calls that follow it must not overtake it. */
function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
  const done = liveTurn.then(work);
  liveTurn = done.catch(() => {});
  return done;
}

const withBuffers = (events: ExpressionEvent[]) => moving(events, events.flatMap(buffersOf));

const services: WorkerServices = {
  async startAnalyzer(files, settings) {
    analyzer = await LocalAnalyzer.create({ ...files, ...settings }, framesOnly, borrowBackbones);
    return { classes: analyzer.classes, actionUnits: analyzer.actionUnits };
  },

  async startMotion(wasm) {
    motion = await LocalMotion.create({ wasm }, framesOnly);
  },

  async openVideo(id, file, name, fps) {
    const job = startJob(id);
    const settings = { name, isRetimed: fps !== undefined, closing: job.closing.signal };
    const opened = await openVideo(file, settings);
    if (!("frames" in opened)) return opened;
    job.source = retimed(opened, fps);
    return undefined;
  },

  openFolder(id, files, fps) {
    startJob(id, openFolder(files, fps));
  },

  openLent(id, name, totalFrames, fps) {
    services.close(id);
    startJob(id, retimed({ name, frames: borrowFrames(id), totalFrames }, fps));
  },

  close(id) {
    jobs.get(id)?.closing.abort();
    void jobs.get(id)?.magnified?.return(undefined);
    jobs.delete(id);
  },

  async analyze(id, options, reportsProgress) {
    const { source, closing } = jobs.get(id)!;
    const reporter = new Reporter(id);
    const onProgress = reportsProgress ? reporter.add : undefined;
    const result = await analyzer.run(source!, { ...options, onProgress, signal: closing.signal });
    reporter.send();
    const events = result.events.map((event) => reporter.sent.get(event) ?? event);
    const unsent = result.events.filter((event) => !reporter.sent.has(event));
    return moving({ ...result, events }, unsent.flatMap(buffersOf));
  },

  push: (parcel) =>
    inTurn(async () =>
      withBuffers(await analyzer.push(await liveReader.unpack(parcel), parcel.ms)),
    ),
  faces: () => inTurn(() => analyzer.faces()),
  flush: () => inTurn(async () => withBuffers(await analyzer.flush())),
  reset: () => inTurn(() => analyzer.reset()),

  async flow(options, ...parcels) {
    const [first, second] = await Promise.all(parcels.map((one) => new PixelReader().unpack(one)));
    const flow = await motion.flow(first, second, options);
    return moving(flow, [flow.u.buffer, flow.v.buffer]);
  },

  async nextMagnified(id, options) {
    const job = jobs.get(id)!;
    job.magnified ??= motion.run(job.source!, options);
    const next = await job.magnified.next();
    return next.done ? undefined : moving(next.value, [next.value.data.buffer]);
  },
};

const page = new Channel<PageServices>(self as unknown as Worker, services);
