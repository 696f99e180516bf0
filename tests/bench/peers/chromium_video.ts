/** For the page: a peer on every frame of a video, decoded as microexpr decodes it. */
import { BlobSource, Input, MP4, VideoSampleSink } from "mediabunny";
import { type Library, openReader } from "./chromium.ts";

export interface Settings {
  library: Library;
  /** 0 looks for the face in every frame. */
  detectEveryMs: number;
}

export interface Reading {
  frames: number;
  framesWithFace: number;
  /** Where the likeliest expression changed. */
  changes: { ms: number; label: string | undefined }[];
}

/** As microexpr does, it passes over frames that come sooner after the last. */
const LEAST_STEP_MS = 14.9;

export async function start({ library, detectEveryMs }: Settings) {
  const read = await openReader(library);
  return async (file: Blob): Promise<Reading> => {
    const input = new Input({ source: new BlobSource(file), formats: [MP4] });
    const sink = new VideoSampleSink((await input.getPrimaryVideoTrack())!);
    const reading: Reading = { frames: 0, framesWithFace: 0, changes: [] };
    let [lookedMs, detectedMs] = [-Infinity, -Infinity];
    for await (const sample of sink.samples()) {
      const { timestamp, displayWidth: width, displayHeight: height } = sample;
      const ms = 1000 * timestamp;
      if (ms - lookedMs >= LEAST_STEP_MS) {
        const detects = ms - detectedMs >= detectEveryMs;
        const label = await read({ image: sample.toCanvasImageSource(), width, height }, detects);
        if (label !== reading.changes.at(-1)?.label) reading.changes.push({ ms, label });
        [lookedMs, detectedMs] = [ms, detects ? ms : detectedMs];
      }
      sample.close();
      reading.frames++;
      if (reading.changes.at(-1)?.label) reading.framesWithFace++;
    }
    return reading;
  };
}
