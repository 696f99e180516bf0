/** In pixels of the upright picture, from its top left corner. */
export interface Point {
  x: number;
  y: number;
}

export type PixelFormat = "I420" | "NV12" | "GREY" | "RGBA";
export type ColourMatrix = "bt601" | "bt709" | "bt2020";

/** Where a plane lies in a frame's `data`, in bytes, as `VideoFrame.copyTo` reports it. */
export interface PlaneLayout {
  offset: number;
  stride: number;
}

/** A picture with 8 bits a sample. An `ImageData` is one. */
export interface Frame {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
  /** RGBA by default. */
  format?: PixelFormat;
  /** By default the planes follow each other, with nothing between their rows. */
  layout?: readonly PlaneLayout[];
  /** Whether luma runs from 16 to 235. By default it does in I420 and NV12. */
  limitedRange?: boolean;
  /** For I420 and NV12; bt601 by default. */
  matrix?: ColourMatrix;
  /** Clockwise degrees that turn the picture upright: 0, 90, 180 or 270. */
  rotation?: number;
  /** Whether to flip it left to right after that. */
  mirrored?: boolean;
  /** A pixel's width over its height. */
  pixelAspect?: number;
  /** One face's 5, 68, 81, 468 or 478 landmarks. If a stream's first frame has them, no faces are searched for. */
  landmarks?: readonly Point[];
}

export interface TimedFrame extends Frame {
  /** Its timestamp, which must grow from frame to frame. */
  ms: number;
}

export type Frames = Iterable<TimedFrame> | AsyncIterable<TimedFrame>;

/** Frames, or in Node the path of a video or of a folder of frames. */
export type Source = Frames | string | URL;

export interface Moment {
  /** Counts from 0. */
  frame: number;
  ms: number;
}

export interface ExpressionEvent {
  face: number;
  /** "micro" up to 500 ms from onset to offset; null if it is truncated and may have been either. */
  kind: "micro" | "macro" | null;
  /** Its end was not seen: `offset` is the last frame that was. */
  truncated: boolean;
  /** The movement fits no class well. Show this wherever you show the label. */
  uncertain: boolean;
  onset: Moment;
  apex: Moment;
  offset: Moment;
  label: string;
  /** By class. */
  probabilities: Record<string, number>;
  /** Probabilities by action unit, such as `AU12`. */
  actionUnits: Record<string, number>;
}

export type Reason = "not visible" | "too small" | "turned away";

/** A stretch in which having no event says nothing about a face. */
export interface Unjudged {
  face: number;
  fromMs: number;
  toMs: number;
  reason: Reason;
}

/** A face as it is in the latest frame. */
export interface Face {
  id: number;
  /** Why it is not being judged, or null if it is. */
  unjudged: Reason | null;
  /** How much it has changed lately, in pixels of its 112 px crop. */
  movementPx: number;
  /** Of that crop, clockwise from the top left. */
  corners: Point[];
}

/** What `microexpr analyze --json` prints. */
export interface Result {
  /** The path that was analysed, or null for frames. */
  input: string | null;
  frames: number;
  framesWithFace: number;
  durationMs: number;
  unjudged: Unjudged[];
  events: ExpressionEvent[];
}

export interface Progress {
  frames: number;
  /** An estimate, where the source has one. */
  totalFrames: number | undefined;
}

export interface AnalyzeOptions {
  /** Takes the source as one expression that starts at its first frame. */
  single?: boolean;
  /** An entry per frame, in place of the face finder. A lone entry serves every frame. */
  landmarks?: readonly (readonly Point[] | null | undefined)[];
  /** Replaces a file's own timing. A folder of more than two frames needs it. */
  fps?: number;
  signal?: AbortSignal;
  /** Called after each frame. */
  onProgress?: (progress: Progress) => void;
}

/** A file's URL, its path in Node, or its bytes. */
export type Asset = string | URL | ArrayBuffer | ArrayBufferView;

/** Each file defaults to the one in this package. */
export interface AnalyzerOptions {
  model?: Asset;
  finder?: Asset;
  wasm?: Asset;
  /** From 0 to 1: higher finds fainter movements, and more false ones. */
  sensitivity?: number;
}

export interface Analyzer {
  /** The model's labels. */
  readonly classes: readonly string[];
  /** Analyses a whole source. Calls may overlap, and leave the live stream as it is. */
  analyze(source: Source, options?: AnalyzeOptions): Promise<Result>;
  /** Adds a frame to the live stream, and gives the events that have just ended. */
  push(frame: Frame, ms: number): Promise<ExpressionEvent[]>;
  /** The faces in the live stream's latest frame. */
  faces(): Promise<Face[]>;
  /** Ends the live stream and gives its remaining events. The next `push` starts another. */
  flush(): Promise<ExpressionEvent[]>;
  /** Forgets the live stream. */
  reset(): Promise<void>;
  /** Frees the analyzer's memory. Every later call fails. */
  dispose(): void;
}
