/** In the worker: every frame of a video through WebCodecs, as it is stored, with its own time. */
import {
  BlobSource,
  EncodedPacketSink,
  Input,
  IsobmffInputFormat,
  type InputVideoTrack,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  VideoSampleSink,
  WEBM,
} from "mediabunny";
import { MicroexprError } from "../errors.ts";
import {
  Deferred,
  MIN_INTERVAL_MS,
  ONE_PICTURE,
  ONLY_AUDIO,
  type OpenSource,
  checkRate,
} from "../platform.ts";
import { checkEnding } from "../rules.ts";
import { type Timing, fromZero, timingOf } from "./edits.ts";
import { codecInWords, containerInWords } from "./formats.ts";
import { PixelReader, matrixOf } from "./pixels.ts";
import type { Undecoded } from "./protocol.ts";

/** Workers have it, and TypeScript's types of a page do not. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** A track, and what its container says of it. */
interface Footage {
  track: InputVideoTrack;
  timing: Timing;
  /** When each frame is shown, in that order. */
  timesMs: number[];
}

function damaged(detail: string, cause?: unknown): MicroexprError {
  if (cause instanceof MicroexprError) return cause;
  const message = `the video is cut off or damaged ${detail}; copy or export it again`;
  return new MicroexprError(
    "input",
    cause instanceof Error ? `${message} (${cause.message})` : message,
  );
}

async function timesOf(track: InputVideoTrack, timing: Timing): Promise<number[]> {
  const timesMs: number[] = [];
  const packets = new EncodedPacketSink(track).packets(undefined, undefined, {
    metadataOnly: true,
  });
  for await (const { timestamp } of packets) {
    const shownS = timing(timestamp);
    if (shownS !== undefined) timesMs.push(1000 * shownS);
  }
  return timesMs.sort((a, b) => a - b);
}

async function* decode({ track, timing, timesMs }: Footage): AsyncGenerator<Deferred> {
  const reader = new PixelReader({ keepsSize: true });
  const [startMs, endMs] = [timesMs[0], timesMs[timesMs.length - 1]];
  let count = 0;
  let ms = -Infinity;
  try {
    // A decoder guesses a matrix that the file leaves open, and each guesses differently.
    const matrix = matrixOf(await track.getColorSpace());
    for await (const sample of new VideoSampleSink(track).samples()) {
      const { timestamp, rotation, flip } = sample;
      const shownS = timing(timestamp);
      const load = () =>
        reader.take(sample.toVideoFrame()).then(
          (frame) => Object.assign(frame, { matrix, rotation, mirrored: flip }),
          (cause) => Promise.reject(damaged(`near frame ${count}`, cause)),
        );
      try {
        if (shownS === undefined) continue;
        ms = Math.max(1000 * shownS - startMs, ms + MIN_INTERVAL_MS);
        yield new Deferred(ms, load);
      } finally {
        sample.close();
      }
      if (++count === timesMs.length) return;
    }
  } catch (cause) {
    throw damaged(`near frame ${count}`, cause);
  }
  if (ms < endMs - startMs - MIN_INTERVAL_MS) throw damaged(`near frame ${count}`);
}

async function findFootage(input: Input, file: Blob): Promise<Footage> {
  const track = await input.getPrimaryVideoTrack();
  if (!track) {
    if (await input.getPrimaryAudioTrack()) throw new MicroexprError("input", ONLY_AUDIO);
    throw damaged("before its first frame");
  }
  const isMp4 = (await input.getFormat()) instanceof IsobmffInputFormat;
  const timing = isMp4 ? await timingOf(file, track.id) : fromZero;
  const timesMs = await timesOf(track, timing);
  if (timesMs.length === 0) throw damaged("before its first frame");
  if (timesMs.length === 1) throw new MicroexprError("input", ONE_PICTURE);
  return { track, timing, timesMs };
}

async function openFootage(footage: Footage, name: string | null): Promise<OpenSource | Undecoded> {
  const { track, timesMs } = footage;
  if (await track.canDecode())
    return { name, frames: decode(footage), totalFrames: timesMs.length };
  const codec = (await track.getCodec()) ?? (await track.getInternalCodecId());
  return { format: codecInWords(typeof codec === "string" ? codec : "unknown"), timesMs };
}

const meanFps = (timesMs: number[]) =>
  Math.round((1e5 * (timesMs.length - 1)) / (timesMs[timesMs.length - 1] - timesMs[0])) / 100;

/** The file is let go of when `closing` aborts. `isRetimed` tells that its own rate will not count. */
export async function openVideo(
  file: Blob,
  { name, isRetimed, closing }: { name: string | null; isRetimed: boolean; closing: AbortSignal },
): Promise<OpenSource | Undecoded> {
  const formats = [MP4, QTFF, WEBM, MATROSKA, MPEG_TS];
  const input = new Input({ source: new BlobSource(file), formats });
  closing.addEventListener("abort", () => input.dispose());
  try {
    checkEnding(
      file.size,
      (at, count) =>
        new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(at, at + count))),
    );
    if (!(await input.canRead()))
      return { format: await containerInWords(file), timesMs: undefined };
    const footage = await findFootage(input, file);
    if (!isRetimed) checkRate(meanFps(footage.timesMs));
    return await openFootage(footage, name);
  } catch (cause) {
    throw damaged("in its header", cause);
  }
}
