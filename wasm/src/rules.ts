/** The command line's rules for files (../rules.c). They are small enough to need no loading. */
import { type Pointer, textAt } from "./core.ts";
import { errorOfStatus } from "./errors.ts";
import compiled from "./rules-wasm.js";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  error_status(): number;
  error_message(): Pointer;
  allocate(bytes: number): Pointer;
  arrange_images(names: Pointer, count: number): number;
  image_place(index: number): number;
  image_tick(index: number): number;
  pair_fps(): number;
  check_ending(size: number): number;
  add_class(name: Pointer): number;
  add_action_unit(number: number): number;
  start_csv(input: Pointer): number;
  write_event(record: Pointer): void;
  write_no_event(): void;
  write_unjudged(face: number, reason: Pointer, fromMs: number, toMs: number): number;
  finish_csv(): Pointer;
}

let module: WebAssembly.Module | undefined;

/** Serves one task. */
export class Rules {
  readonly exports: Exports;

  constructor(readVideo?: (at: number, count: number) => Uint8Array) {
    module ??= new WebAssembly.Module(
      Uint8Array.from(atob(compiled), (byte) => byte.charCodeAt(0)),
    );
    const env = {
      emscripten_notify_memory_growth() {},
      read_video: (at: number, to: Pointer, count: number) => this.#put(readVideo!(at, count), to),
    };
    this.exports = new WebAssembly.Instance(module, { env }).exports as unknown as Exports;
    this.exports._initialize();
  }

  get error(): Error {
    return errorOfStatus(this.exports.error_status(), this.text(this.exports.error_message()));
  }

  /** Passes on what a call returned, or throws its error if that is 0. */
  check(returned: number): number {
    if (returned === 0) throw this.error;
    return returned;
  }

  text(pointer: Pointer): string {
    return textAt(this.exports.memory.buffer, pointer);
  }

  give(value: string | Float64Array): Pointer {
    const bytes =
      typeof value === "string"
        ? new TextEncoder().encode(`${value}\0`)
        : new Uint8Array(value.buffer);
    return this.#put(bytes, this.check(this.exports.allocate(bytes.length)));
  }

  #put(bytes: Uint8Array, at: Pointer): Pointer {
    new Uint8Array(this.exports.memory.buffer).set(bytes, at);
    return at;
  }
}

/** A live recording is walked frame by frame, so more is read than is asked for. */
const WINDOW_BYTES = 1 << 16;

/** Refuses a video that is cut off. `read` gives fewer bytes only at the end of the file. */
export function checkEnding(size: number, read: (at: number, count: number) => Uint8Array): void {
  let start = 0;
  let window: Uint8Array = new Uint8Array();
  const rules = new Rules((at, count) => {
    if (at < start || at + count > start + window.length) {
      [start, window] = [at, read(at, WINDOW_BYTES)];
    }
    return window.subarray(at - start, at - start + count);
  });
  rules.check(rules.exports.check_ending(size));
}
