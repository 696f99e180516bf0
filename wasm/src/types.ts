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

/** An upright picture in RGBA, ready for `new ImageData(data, width)`. */
export interface Pixels {
  data: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
}

/** A class of the browser's, or nothing in a project that is compiled without them. */
type InBrowser<Name extends string> = Name extends unknown
  ? typeof globalThis extends Record<Name, { prototype: infer Instance }>
    ? Instance
    : never
  : never;

/** A `VideoFrame`, or anything else that a canvas can draw. It stays the caller's to close. */
export type Drawable = InBrowser<
  | "VideoFrame"
  | "ImageBitmap"
  | "OffscreenCanvas"
  | "HTMLCanvasElement"
  | "HTMLImageElement"
  | "HTMLVideoElement"
  | "SVGImageElement"
>;

export type Picture = Frame | Drawable;

/** Each needs an `ms`, unless it is a `VideoFrame` or the call has an `fps`. */
export type Frames = Iterable<Picture & { ms?: number }> | AsyncIterable<Picture & { ms?: number }>;

/**
 * Frames; in Node the path of a video or of a folder of frames; in a browser a video's `Blob` or
 * URL, or the files of a folder of frames.
 */
export type Source = Frames | string | URL | Blob | readonly Blob[] | InBrowser<"FileList">;

export interface Moment {
  /** Counts from 0. */
  frame: number;
  ms: number;
}

/** What is at (x, y) in the first picture is at (x + u, y + v) in the second. Row by row, in pixels. */
export interface Flow {
  width: number;
  height: number;
  u: Float32Array;
  v: Float32Array;
}

/** The aligned face at one moment. */
export interface Still extends Moment {
  plain: Pixels;
  magnified: Pixels;
}

/** What an event's label rests on. Its pictures and maps all cover the same crop, brows to chin. */
export interface Evidence {
  /** Up to 12 stills, evenly chosen: the onset is the first, and the apex the last. */
  film: Still[];
  /** From the onset to the apex, less the head's motion. */
  flow: Flow;
  /** Where the network looked: `side` rows of `side` weights, from 0 to 1. */
  attention: { side: number; weights: Float32Array };
  /** By region, such as "left inner brow": how far it is at each of `ms` from where it began. */
  curves: { ms: number[]; movementPx: Record<string, number[]> };
  /** What the model's head was given, and what `microexpr/train` learns from. */
  features: Float32Array;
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
  /** Only from an analyzer that was created with `evidence: true`. */
  evidence?: Evidence;
}

export type Reason = "not visible" | "too small" | "turned away" | "more than 8 faces";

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
  /** The path, URL or file name that was analysed, or null for frames. */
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
  /** The latest frame's timestamp. */
  ms: number;
  /** The faces in that frame. */
  faces: Face[];
  /** The events that it ended. The result holds the same objects, and those that the end cut off. */
  events: ExpressionEvent[];
}

export interface SourceOptions {
  /** Replaces the source's own timing. A folder of more than two frames needs it. */
  fps?: number;
  signal?: AbortSignal;
}

export interface AnalyzeOptions extends SourceOptions {
  /** Takes the source as one expression that starts at its first frame. */
  single?: boolean;
  /** An entry per frame, in place of the face finder. A lone entry serves every frame. */
  landmarks?: readonly (readonly Point[] | null | undefined)[];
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
  /**
   * For a model of the method cnn-pso-svm: the folder that has each backbone as NAME.onnx, or each
   * one's file by its name. By default they are beside the model.
   */
  backbones?: string | URL | Readonly<Record<string, Asset>>;
  /** `() => import("onnxruntime-web/wasm")`, for a bundler to see. Only such a model calls it. */
  onnxRuntime?: () => Promise<unknown>;
  /** From 0 to 1: higher finds fainter movements, and more false ones. */
  sensitivity?: number;
  /** Gives each event its `evidence`, which takes about 1.3 MB. */
  evidence?: boolean;
}

export interface Analyzer {
  /** The model's labels. */
  readonly classes: readonly string[];
  /** The model's action units in words, such as `{ AU4: "brows lowered" }`. */
  readonly actionUnits: Readonly<Record<string, string>>;
  /** Analyses a whole source. Calls may overlap, and leave the live stream as it is. */
  analyze(source: Source, options?: AnalyzeOptions): Promise<Result>;
  /** Adds a frame to the live stream, and gives the events that have just ended. */
  push(frame: Picture, ms: number): Promise<ExpressionEvent[]>;
  /** The faces in the live stream's latest frame. */
  faces(): Promise<Face[]>;
  /** Ends the live stream and gives its remaining events. The next `push` starts another. */
  flush(): Promise<ExpressionEvent[]>;
  /** Forgets the live stream. */
  reset(): Promise<void>;
  /** Frees the analyzer's memory. Every later call fails. */
  dispose(): void;
}

export interface MagnifyOptions extends SourceOptions {
  /** How many times a change in the band is added to the picture; 20 by default. */
  factor?: number;
  /** The band to magnify; from 1 to 5 Hz by default. */
  lowHz?: number;
  highHz?: number;
}

/** All but `method` are Farneback's, and mean what they mean to OpenCV. */
export interface FlowOptions {
  /** "tvl1" by default. */
  method?: "tvl1" | "farneback";
  /** `pyr_scale`: each level's size, as a share of the one below; 0.5 by default. */
  scale?: number;
  /** Smaller pictures above the given one; 3 by default. */
  levels?: number;
  /** `winsize`: the side of a square that moves as one; 15 by default. */
  window?: number;
  /** On each level; 3 by default. */
  iterations?: number;
  /** `poly_n`: the radius of a polynomial's fit; 5 by default. */
  neighbourhood?: number;
  /** `poly_sigma`: of the Gaussian that weighs that fit; 1.2 by default. */
  sigma?: number;
}

export type MotionOptions = Pick<AnalyzerOptions, "wasm">;

/** Flow and magnification of whole pictures. They need no model and no face. */
export interface Motion {
  /** Optical flow between two pictures of one upright size. */
  flow(first: Picture, second: Picture, options?: FlowOptions): Promise<Flow>;
  /** Eulerian video magnification. Each frame is worked out when it is asked for. */
  magnify(source: Source, options?: MagnifyOptions): AsyncGenerator<Pixels & { ms: number }>;
  /** Frees its memory. Every later call fails. */
  dispose(): void;
}
