/** In the worker: every frame of a video through WebCodecs, as it is stored, with its own time. */
import {
  BlobSource,
  EncodedPacketSink,
  Input,
  type InputVideoTrack,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  VideoSampleSink,
  WEBM,
} from "mediabunny";
import { MicroexprError } from "../errors.ts";
import { type OpenSource, MIN_INTERVAL_MS } from "../platform.ts";
import type { TimedFrame } from "../types.ts";
import { codecInWords, containerInWords } from "./formats.ts";
import { PixelReader, matrixOf } from "./pixels.ts";
import type { Undecoded } from "./protocol.ts";

/** How far a whole file's frames may fall short of the length that its header states. */
const LENGTH_TOLERANCE_S = 0.25;

function damaged(detail: string, cause?: unknown): MicroexprError {
  if (cause instanceof MicroexprError) return cause;
  const message = `the video is cut off or damaged ${detail}; copy or export it again`;
  return new MicroexprError(
    "input",
    cause instanceof Error ? `${message} (${cause.message})` : message,
  );
}

/** In the order of showing. Frames before 0 are those that an edit list hides. */
async function timesOf(track: InputVideoTrack): Promise<number[]> {
  const timesMs: number[] = [];
  const packets = new EncodedPacketSink(track).packets(undefined, undefined, {
    metadataOnly: true,
  });
  for await (const { timestamp } of packets) if (timestamp >= 0) timesMs.push(1000 * timestamp);
  return timesMs.sort((a, b) => a - b);
}

/** A demuxer that runs out of bytes ends as if the video did. */
async function checkLength(input: Input): Promise<void> {
  const [stated, found] = [await input.getDurationFromMetadata(), await input.computeDuration()];
  if (stated === null || found >= stated - LENGTH_TOLERANCE_S) return;
  throw damaged(`at ${found.toFixed(1)} of its ${stated.toFixed(1)} s`);
}

async function* decode(track: InputVideoTrack, timesMs: number[]): AsyncGenerator<TimedFrame> {
  const reader = new PixelReader();
  const [startMs, endMs] = [timesMs[0], timesMs[timesMs.length - 1]];
  let count = 0;
  let ms = -Infinity;
  try {
    // A decoder guesses a matrix that the file leaves open, and each guesses differently.
    const matrix = matrixOf(await track.getColorSpace());
    for await (const sample of new VideoSampleSink(track).samples()) {
      const { timestamp, rotation, flip } = sample;
      const picture = timestamp >= 0 ? sample.toVideoFrame() : undefined;
      sample.close();
      if (!picture) continue;
      ms = Math.max(1000 * timestamp - startMs, ms + MIN_INTERVAL_MS);
      yield { ...(await reader.take(picture)), matrix, rotation, mirrored: flip, ms };
      count++;
    }
  } catch (cause) {
    throw damaged(`near frame ${count}`, cause);
  }
  if (ms < endMs - startMs - MIN_INTERVAL_MS) throw damaged(`near frame ${count}`);
}

async function openTrack(input: Input, name: string | null): Promise<OpenSource | Undecoded> {
  const track = await input.getPrimaryVideoTrack();
  if (!track) {
    const advice = "if it is more than sound, it is cut off or damaged";
    throw new MicroexprError("input", `the file has no video in it; ${advice}`);
  }
  await checkLength(input);
  const timesMs = await timesOf(track);
  if (timesMs.length === 0) throw damaged("before its first frame");
  if (await track.canDecode()) {
    return { name, frames: decode(track, timesMs), totalFrames: timesMs.length };
  }
  const codec = (await track.getCodec()) ?? (await track.getInternalCodecId());
  return { format: codecInWords(typeof codec === "string" ? codec : "unknown"), timesMs };
}

/** The file is let go of when `closing` aborts. */
export async function openVideo(
  file: Blob,
  name: string | null,
  closing: AbortSignal,
): Promise<OpenSource | Undecoded> {
  const formats = [MP4, QTFF, WEBM, MATROSKA, MPEG_TS];
  const input = new Input({ source: new BlobSource(file), formats });
  closing.addEventListener("abort", () => input.dispose());
  try {
    if (await input.canRead()) return await openTrack(input, name);
    return { format: await containerInWords(file), timesMs: undefined };
  } catch (cause) {
    throw damaged("in its header", cause);
  }
}
