/** The command line's rules for files (../rules.c, ../video.c), small enough to need no loading. */
import { type BareExports, Instance, type Pointer } from "./instance.ts";
import compiled from "./rules-wasm.js";

interface Exports extends BareExports {
  arrange_images(names: Pointer, count: number): number;
  frame_count(images: number): number;
  image_place(index: number): number;
  image_tick(index: number): number;
  pair_fps(): number;
  add_class(name: Pointer): number;
  add_action_unit(number: number): number;
  start_csv(input: Pointer): number;
  write_event(record: Pointer): void;
  write_no_event(): void;
  write_unjudged(face: number, reason: Pointer, fromMs: number, toMs: number): number;
  finish_csv(): Pointer;

  one_picture_words(): Pointer;
  only_audio_words(): Pointer;
  check_rate(fps: number): number;
  max_decoded_pixels(): number;
  shape_tolerance(): number;
  is_same_shape(usual: number, shape: number): number;
  check_ending(size: number, stopsAtSegmentEnd: number): number;
  check_container(name: Pointer): number;
  is_raw_container(name: Pointer): number;
  offer_stream(kind: number, width: number, height: number, frames: number, codec: Pointer): number;
  check_stream_choice(): number;
  orient(a: number, b: number, c: number, d: number): void;
  rotation(): number;
  mirrored(): number;
  start_clock(fps: number): void;
  next_ms(stampMs: number): number;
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
