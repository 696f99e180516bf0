/** One instance of the WebAssembly module (../module.c), and the way bytes get in and out. */
import { MicroexprError } from "./errors.ts";
import { type BareExports, Instance, type Pointer } from "./instance.ts";
import type { Analyzer, Flow, Pixels } from "./types.ts";

interface Exports extends BareExports {
  release(block: Pointer): void;
  open_model(bytes: Pointer, size: number): number;
  open_finder(bytes: Pointer, size: number): number;
  class_count(): number;
  class_name(index: number): Pointer;
  action_unit_count(): number;
  action_unit(index: number): number;
  action_unit_words(number: number): Pointer;
  region_name(index: number): Pointer;
  default_sensitivity(): number;
  open_stream(
    single: boolean,
    findsFaces: boolean,
    sensitivity: number,
    evidence: boolean,
  ): Pointer;
  close_stream(stream: Pointer): void;
  set_picture(
    format: number,
    width: number,
    height: number,
    limitedRange: boolean,
    matrix: number,
  ): void;
  set_plane(index: number, pixels: Pointer, stride: number): void;
  set_orientation(rotation: number, mirrored: boolean, pixelAspect: number): void;
  set_landmarks(points: Pointer, count: number): void;
  needs_pixels(stream: Pointer, ms: number, hasLandmarks: boolean): number;
  push_frame(stream: Pointer, ms: number): number;
  flush_stream(stream: Pointer): number;
  backbone_at(index: number): Pointer;
  next_request(stream: Pointer): Pointer;
  answer_request(stream: Pointer, features: Pointer, count: number): number;
  next_event(stream: Pointer): Pointer;
  event_evidence(stream: Pointer): Pointer;
  reason_words(reason: number): Pointer;
  next_unjudged(stream: Pointer): Pointer;
  face_at(stream: Pointer, index: number): Pointer;
  stream_totals(stream: Pointer): Pointer;
  start_flow(method: number, ...farneback: number[]): Pointer;
  solve_flow(job: Pointer): Pointer;
  open_magnifier(factor: number, lowHz: number, highHz: number): Pointer;
  magnify_frame(job: Pointer, ms: number): Pointer;
  job_width(job: Pointer): number;
  job_height(job: Pointer): number;
  close_job(job: Pointer): void;
}

export interface CoreFiles {
  wasm: Uint8Array;
  model: Uint8Array;
  finder: Uint8Array;
}

export type Vocabulary = Pick<Analyzer, "classes" | "actionUnits">;

export interface BackboneRecord {
  name: string;
  sha256: string;
  /** Of its input. */
  shape: number[];
}

/** Runs a model's backbones, which the core leaves to its host. */
export interface Backbones {
  run(index: number, input: Float32Array): Promise<Float32Array>;
  close(): void;
}

export function listOf<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

export class Core extends Instance<Exports> {
  static async load(wasm: Uint8Array): Promise<Core> {
    // Views of the memory are made where they are used, so its growth needs no notice.
    const imports = { env: { emscripten_notify_memory_growth() {} } };
    try {
      return new Core((await WebAssembly.instantiate(wasm as BufferSource, imports)).instance);
    } catch (cause) {
      const needs = "it needs this package's microexpr.wasm and a runtime with WebAssembly SIMD";
      throw new MicroexprError("unavailable", `could not start: ${needs} (${String(cause)})`, {
        cause,
      });
    }
  }

  /** Gives the instance its model and its finder, without which it can open no stream. */
  openNetworks({ model, finder }: CoreFiles): Vocabulary {
    const { exports } = this;
    this.withCopy(model, (bytes) => this.check(exports.open_model(bytes, model.length)));
    this.withCopy(finder, (bytes) => this.check(exports.open_finder(bytes, finder.length)));
    const classes = listOf(exports.class_count(), (index) => this.text(exports.class_name(index)));
    const units = listOf(exports.action_unit_count(), (index): [string, string] => {
      const number = exports.action_unit(index);
      const words = exports.action_unit_words(number);
      return [`AU${number}`, words ? this.text(words) : `AU${number}`];
    });
    return {
      classes: Object.freeze(classes),
      actionUnits: Object.freeze(Object.fromEntries(units)),
    };
  }

  /** Those of the model, once it is open. */
  backbones(): BackboneRecord[] {
    const backbones: BackboneRecord[] = [];
    for (let record; (record = this.exports.backbone_at(backbones.length));) {
      const [name, sha256, ...shape] = this.numbers(record, 6);
      backbones.push({ name: this.text(name), sha256: this.text(sha256), shape });
    }
    return backbones;
  }

  numbers(pointer: Pointer, count: number): number[] {
    return [...new Float64Array(this.exports.memory.buffer, pointer, count)];
  }

  /** A copy, which outlasts the next call. */
  copy(pointer: Pointer, bytes: number): ArrayBuffer {
    return this.exports.memory.buffer.slice(pointer, pointer + bytes);
  }

  floats(pointer: Pointer, count: number): Float32Array<ArrayBuffer> {
    return new Float32Array(this.copy(pointer, count * Float32Array.BYTES_PER_ELEMENT));
  }

  /** Reads a plane of `u` and the plane of `v` that follows it. */
  flow(pointer: Pointer, width: number, height: number): Flow {
    const u = this.floats(pointer, width * height);
    return { width, height, u, v: this.floats(pointer + u.byteLength, u.length) };
  }

  rgba(pointer: Pointer, width: number, height: number): Pixels {
    return { data: new Uint8ClampedArray(this.copy(pointer, 4 * width * height)), width, height };
  }

  withCopy(bytes: Uint8Array, use: (copy: Pointer) => void): void {
    const block = new Block(this);
    try {
      use(block.fill(bytes));
    } finally {
      block.release();
    }
  }
}

/** Room in the module's memory that is kept from one frame to the next. */
export class Block {
  readonly #core: Core;
  #pointer: Pointer = 0;
  #capacity = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  fill(bytes: Uint8Array | Uint8ClampedArray): Pointer {
    const { exports } = this.#core;
    if (bytes.length > this.#capacity) {
      this.release();
      this.#pointer = this.#core.check(exports.allocate(bytes.length));
      this.#capacity = bytes.length;
    }
    return this.#core.put(bytes, this.#pointer);
  }

  release(): void {
    this.#core.exports.release(this.#pointer);
    this.#pointer = this.#capacity = 0;
  }
}
