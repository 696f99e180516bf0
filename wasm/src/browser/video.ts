/** In the worker: every frame of a video through WebCodecs, as it is stored, with its own time. */
import {
  BlobSource,
  EncodedPacketSink,
  Input,
  IsobmffInputFormat,
  type InputTrack,
  type InputVideoTrack,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  VideoSampleSink,
  WEBM,
} from "mediabunny";
import { MicroexprError } from "../errors.ts";
import { Deferred, type OpenSource } from "../platform.ts";
import {
  type StreamFacts,
  checkEnding,
  checkMeanRate,
  chooseStream,
  onePicture,
  startClock,
} from "../video-rules.ts";
import { type Timing, fromZero, timingOf } from "./edits.ts";
import { codecInWords, containerInWords } from "./formats.ts";
import { openAnimation } from "./images.ts";
import { PixelReader, matrixOf } from "./pixels.ts";
import type { Undecoded } from "./protocol.ts";

/** Workers have it, and TypeScript's types of a page do not. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** A decoder rounds timestamps. */
const SLACK_MS = 0.5;

/** A key frame is shown after all that is stored before it, unless the clock has gone back so far. */
const RESTART_S = 0.1;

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
  let latestS = -Infinity;
  for await (const { timestamp, type } of packets) {
    // mediabunny orders decoded frames by their times, and so would mix the two parts.
    if (type === "key" && timestamp < latestS - RESTART_S) {
      const message = "this video's clock starts again, as where two were joined; export it again";
      throw new MicroexprError("input", message);
    }
    latestS = Math.max(latestS, timestamp);
    const shownS = timing(timestamp);
    if (shownS !== undefined) timesMs.push(1000 * shownS);
  }
  return timesMs.sort((a, b) => a - b);
}

async function* decode({ track, timing, timesMs }: Footage): AsyncGenerator<Deferred> {
  const reader = new PixelReader({ keepsSize: true });
  const clock = startClock();
  let count = 0;
  let reachedEnd = false;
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
        reachedEnd ||= 1000 * shownS >= timesMs[timesMs.length - 1] - SLACK_MS;
        yield new Deferred(clock(1000 * shownS), load);
      } finally {
        sample.close();
      }
      if (++count === timesMs.length) return;
    }
  } catch (cause) {
    throw damaged(`near frame ${count}`, cause);
  }
  if (!reachedEnd) throw damaged(`near frame ${count}`);
}

async function factsOf(track: InputTrack): Promise<StreamFacts> {
  if (!track.isVideoTrack()) return { kind: track.type };
  const [width, height] = [await track.getCodedWidth(), await track.getCodedHeight()];
  // Two frames are enough to tell a video from cover art.
  const { packetCount: frames } = await track.computePacketStats(2);
  return { kind: track.type, width, height, frames };
}

async function findFootage(input: Input, file: Blob): Promise<Footage> {
  const tracks = await input.getTracks();
  if (tracks.length === 0) throw damaged("before its first frame");
  const track = tracks[chooseStream(await Promise.all(tracks.map(factsOf)))] as InputVideoTrack;
  const isMp4 = (await input.getFormat()) instanceof IsobmffInputFormat;
  const timing = isMp4 ? await timingOf(file, track.id) : fromZero;
  const timesMs = await timesOf(track, timing);
  if (timesMs.length === 0) throw damaged("before its first frame");
  if (timesMs.length === 1) throw onePicture();
  return { track, timing, timesMs };
}

async function openFootage(footage: Footage, name: string | null): Promise<OpenSource | Undecoded> {
  const { track, timesMs } = footage;
  if (await track.canDecode())
    return { name, frames: decode(footage), totalFrames: timesMs.length };
  const codec = (await track.getCodec()) ?? (await track.getInternalCodecId());
  return { format: codecInWords(typeof codec === "string" ? codec : "unknown"), timesMs };
}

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
      { stopsAtSegmentEnd: true },
    );
    const animation =
      file.type.startsWith("image/") && (await openAnimation(file, name, isRetimed));
    if (animation) return animation;
    if (!(await input.canRead()))
      return { format: await containerInWords(file), timesMs: undefined };
    const footage = await findFootage(input, file);
    if (!isRetimed) checkMeanRate(footage.timesMs);
    return await openFootage(footage, name);
  } catch (cause) {
    throw damaged("in its header", cause);
  }
}
