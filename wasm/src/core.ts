/** One instance of the WebAssembly module (../module.c), and the way bytes get in and out. */
import { MicroexprError, errorOfStatus } from "./errors.ts";

export type Pointer = number;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  error_status(): number;
  error_message(): Pointer;
  allocate(bytes: number): Pointer;
  release(block: Pointer): void;
  open_model(bytes: Pointer, size: number): number;
  open_finder(bytes: Pointer, size: number): number;
  class_count(): number;
  class_name(index: number): Pointer;
  action_unit_count(): number;
  action_unit(index: number): number;
  default_sensitivity(): number;
  open_stream(single: boolean, findsFaces: boolean, sensitivity: number): Pointer;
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
  push_frame(stream: Pointer, ms: number): number;
  flush_stream(stream: Pointer): number;
  next_event(stream: Pointer): Pointer;
  reason_words(reason: number): Pointer;
  next_unjudged(stream: Pointer): Pointer;
  face_at(stream: Pointer, index: number): Pointer;
  stream_totals(stream: Pointer): Pointer;
}

export interface CoreFiles {
  wasm: Uint8Array;
  model: Uint8Array;
  finder: Uint8Array;
}

export function textAt(memory: ArrayBufferLike, pointer: Pointer): string {
  const bytes = new Uint8Array(memory, pointer);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

async function instantiate(wasm: Uint8Array): Promise<Exports> {
  // Views of the memory are made where they are used, so its growth needs no notice.
  const imports = { env: { emscripten_notify_memory_growth() {} } };
  try {
    const { instance } = await WebAssembly.instantiate(wasm as BufferSource, imports);
    const exports = instance.exports as unknown as Exports;
    exports._initialize();
    return exports;
  } catch (cause) {
    const needs = "it needs this package's microexpr.wasm and a runtime with WebAssembly SIMD";
    throw new MicroexprError("unavailable", `could not start: ${needs} (${String(cause)})`, {
      cause,
    });
  }
}

export class Core {
  readonly exports: Exports;
  readonly classes: readonly string[];
  readonly actionUnits: readonly string[];

  static async load(files: CoreFiles): Promise<Core> {
    return new Core(await instantiate(files.wasm), files);
  }

  private constructor(exports: Exports, { model, finder }: CoreFiles) {
    this.exports = exports;
    this.withCopy(model, (bytes) => this.check(exports.open_model(bytes, model.length)));
    this.withCopy(finder, (bytes) => this.check(exports.open_finder(bytes, finder.length)));
    const list = (length: number, item: (index: number) => string) =>
      Object.freeze(Array.from({ length }, (_, index) => item(index)));
    this.classes = list(exports.class_count(), (index) => this.text(exports.class_name(index)));
    this.actionUnits = list(
      exports.action_unit_count(),
      (index) => `AU${exports.action_unit(index)}`,
    );
  }

  /** Passes on what a call returned, or throws its error if that is 0. */
  check(returned: number): number {
    if (returned !== 0) return returned;
    throw errorOfStatus(this.exports.error_status(), this.text(this.exports.error_message()));
  }

  text(pointer: Pointer): string {
    return textAt(this.exports.memory.buffer, pointer);
  }

  numbers(pointer: Pointer, count: number): number[] {
    return [...new Float64Array(this.exports.memory.buffer, pointer, count)];
  }

  private withCopy(bytes: Uint8Array, use: (copy: Pointer) => void): void {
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
    new Uint8Array(exports.memory.buffer).set(bytes, this.#pointer);
    return this.#pointer;
  }

  release(): void {
    this.#core.exports.release(this.#pointer);
    this.#pointer = this.#capacity = 0;
  }
}
