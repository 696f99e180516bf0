/** The command line's rules for video (../video.c). */
import { MicroexprError } from "./errors.ts";
import { Rules } from "./rules.ts";

let shared: Rules | undefined;

/** For the rules that keep nothing and allocate nothing. */
const plain = () => (shared ??= new Rules());

export const onePicture = () =>
  new MicroexprError("input", plain().text(plain().exports.one_picture_words()));
export const onlyAudio = () =>
  new MicroexprError("input", plain().text(plain().exports.only_audio_words()));
export const needsRate = (what: string) =>
  new MicroexprError(
    "input",
    `${what} does not say how fast its frames were recorded; give the rate, such as { fps: 30 }`,
  );

export function checkRate(fps: number): void {
  plain().check(plain().exports.check_rate(fps));
}

/** For a video whose frames' times are known, in order, and whose stated rate is not. */
export function checkMeanRate(timesMs: number[]): void {
  const spanMs = timesMs[timesMs.length - 1] - timesMs[0];
  checkRate(Math.round((1e5 * (timesMs.length - 1)) / spanMs) / 100);
}

export const maxDecodedPixels = () => plain().exports.max_decoded_pixels();
export const shapeTolerance = () => plain().exports.shape_tolerance();
export const isSameShape = (usual: number, shape: number) =>
  plain().exports.is_same_shape(usual, shape) !== 0;

/** From the entries of a display matrix. */
export function orientationOf(...matrix: [a: number, b: number, c: number, d: number]) {
  const { exports } = plain();
  exports.orient(...matrix);
  return { rotation: exports.rotation(), mirrored: exports.mirrored() !== 0 };
}

/** A live recording is walked frame by frame, so more is read than is asked for. */
const WINDOW_BYTES = 1 << 16;

/** Refuses a video that is cut off. `read` gives fewer bytes only at the end of the file. */
export function checkEnding(
  size: number,
  read: (at: number, count: number) => Uint8Array,
  { stopsAtSegmentEnd = false } = {},
): void {
  let start = 0;
  let window: Uint8Array = new Uint8Array();
  const rules = new Rules((at, count) => {
    if (at < start || at + count > start + window.length) {
      [start, window] = [at, read(at, WINDOW_BYTES)];
    }
    return window.subarray(at - start, at - start + count);
  });
  rules.check(rules.exports.check_ending(size, Number(stopsAtSegmentEnd)));
}

/** Refuses a playlist and a picture, by FFmpeg's name for the container. */
export function checkContainer(name: string): { isRaw: boolean } {
  const rules = new Rules();
  const text = rules.give(name);
  rules.check(rules.exports.check_container(text));
  return { isRaw: rules.exports.is_raw_container(text) !== 0 };
}

/** In the order of `mx_stream_kind`, after the kind of all others. */
const STREAM_KINDS = ["audio", "video"];

/** As `mx_stream_facts` has them. */
export interface StreamFacts {
  kind?: string;
  width?: number;
  height?: number;
  frames?: number;
  codec?: string;
}

/** The place of the stream to read. Refuses a file that has no video, or too large a one. */
export function chooseStream(streams: StreamFacts[]): number {
  const rules = new Rules();
  const { exports } = rules;
  const wereBest = streams.map(({ kind = "", width = 0, height = 0, frames = 0, codec = "" }) =>
    exports.offer_stream(STREAM_KINDS.indexOf(kind) + 1, width, height, frames, rules.give(codec)),
  );
  rules.check(exports.check_stream_choice());
  return wereBest.lastIndexOf(1);
}

/** Takes each frame's timestamp, or NaN, to a time that rises from 0. `fps` is the stream's own. */
export function startClock(fps = 0): (stampMs: number) => number {
  const { exports } = new Rules();
  exports.start_clock(fps);
  let startMs: number | undefined;
  return (stampMs) => {
    const ms = exports.next_ms(stampMs);
    return ms - (startMs ??= ms);
  };
}
