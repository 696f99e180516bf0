/** The command line's rules for files (../rules.c). They are small enough to need no loading. */
import { type BareExports, Instance, type Pointer } from "./instance.ts";
import compiled from "./rules-wasm.js";

interface Exports extends BareExports {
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

function compile(): WebAssembly.Module {
  const text = atob(compiled);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}

/** Serves one task. */
export class Rules extends Instance<Exports> {
  constructor(readVideo?: (at: number, count: number) => Uint8Array) {
    module ??= compile();
    const env = {
      emscripten_notify_memory_growth() {},
      read_video: (at: number, to: Pointer, count: number) => this.put(readVideo!(at, count), to),
    };
    super(new WebAssembly.Instance(module, { env }));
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
