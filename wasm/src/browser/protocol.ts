/** What the page and the worker ask of each other. A job is one source, from opening to closing. */
import type { AnalyzerSettings } from "../analyzer.ts";
import type { BackboneRecord, CoreFiles, Vocabulary } from "../core.ts";
import type {
  AnalyzeOptions,
  ExpressionEvent,
  Face,
  Flow,
  FlowOptions,
  Frame,
  MagnifyOptions,
  Pixels,
  Progress,
  Result,
} from "../types.ts";

export type JobId = number;

/** A picture on its way to the worker, which closes it. */
export interface Parcel {
  picture: Frame | VideoFrame | ImageBitmap;
  ms: number;
  landmarks: Frame["landmarks"];
}

/** What is known of a video that WebCodecs cannot decode. */
export interface Undecoded {
  /** Such as "HEVC (H.265) video"; undefined if the file is not known to be a video at all. */
  format: string | undefined;
  /** When each frame is shown, if the container could be read. */
  timesMs: number[] | undefined;
}

/** An event that a report has brought already is given as its place among those. */
export type Outcome = Omit<Result, "events"> & { events: (ExpressionEvent | number)[] };

export type WorkerServices = {
  startAnalyzer(files: CoreFiles, settings: AnalyzerSettings): Promise<Vocabulary>;
  startMotion(wasm: Uint8Array): Promise<void>;

  openVideo(job: JobId, file: Blob, name: string | null, fps?: number): Promise<Undecoded | void>;
  openFolder(job: JobId, files: Blob[], fps?: number): void;
  /** For frames that the page will give, through `nextFrame`. */
  openLent(job: JobId, name: string | null, totalFrames?: number, fps?: number): void;
  close(job: JobId): void;

  analyze(
    job: JobId,
    options: Pick<AnalyzeOptions, "single" | "landmarks">,
    reportsProgress: boolean,
  ): Promise<Outcome>;
  push(parcel: Parcel): Promise<ExpressionEvent[]>;
  faces(): Promise<Face[]>;
  flush(): Promise<ExpressionEvent[]>;
  reset(): Promise<void>;

  flow(options: FlowOptions, first: Parcel, second: Parcel): Promise<Flow>;
  nextMagnified(
    job: JobId,
    options: Omit<MagnifyOptions, "signal" | "fps">,
  ): Promise<(Pixels & { ms: number }) | undefined>;
};

export type PageServices = {
  /** The page runs backbones, as only its code can import onnxruntime-web by name. */
  openBackbones(records: BackboneRecord[]): Promise<void>;
  runBackbone(index: number, input: Float32Array): Promise<Float32Array>;
  nextFrame(job: JobId): Promise<Parcel | undefined>;
  report(job: JobId, reports: Progress[]): void;
};
