/** On the page: a video that the browser can play but WebCodecs cannot take, frame by frame. */
import { MicroexprError } from "../errors.ts";
import type { Frames } from "../types.ts";
import { onlyAudio } from "../video-rules.ts";
import type { Undecoded } from "./protocol.ts";

/** Where the container could not be read, and so the true times are not known. */
const GUESSED_FPS = 30;

function refusal({ format }: Undecoded): MicroexprError {
  if (!format) {
    const message = "expected a video, such as an MP4, MOV or WebM file, but this is another kind";
    return new MicroexprError("input", message);
  }
  return new MicroexprError(
    "codec",
    `this browser cannot decode ${format}; try another browser, or convert the file to H.264: ` +
      "ffmpeg -i INPUT -c:v libx264 -crf 16 -pix_fmt yuv420p clip.mp4",
  );
}

/** Whether `name` came, and not an error. */
function happens(video: HTMLVideoElement, name: "onloadedmetadata" | "onseeked"): Promise<boolean> {
  return new Promise((resolve) => {
    video[name] = () => resolve(true);
    video.onerror = () => resolve(false);
  });
}

async function* visit(video: HTMLVideoElement, timesMs: number[], undecoded: Undecoded) {
  for (const [index, ms] of timesMs.entries()) {
    // Halfway through a frame, no rounding can land on its neighbour.
    video.currentTime = (ms + (timesMs[index + 1] ?? ms + 2)) / 2 / 1000;
    if (!(await happens(video, "onseeked"))) {
      if (index === 0) throw refusal(undecoded);
      throw new MicroexprError("input", `the video is cut off or damaged near frame ${index}`);
    }
    yield Object.assign(video, { ms: ms - timesMs[0] });
  }
}

/** The file is let go of when `closing` aborts. */
export async function openBySeeking(
  file: Blob,
  undecoded: Undecoded,
  closing: AbortSignal,
): Promise<{ frames: Frames; totalFrames: number }> {
  if (typeof document === "undefined") throw refusal(undecoded);
  const video = document.createElement("video");
  const url = URL.createObjectURL(file);
  closing.addEventListener("abort", () => {
    video.removeAttribute("src");
    video.load();
    URL.revokeObjectURL(url);
  });
  Object.assign(video, { muted: true, playsInline: true, preload: "auto", src: url });
  // With sound that it knows, a browser loads a file whose pictures it cannot show.
  const loads = await happens(video, "onloadedmetadata");
  const plays = loads && video.videoWidth > 0;
  if (loads && !plays && !undecoded.format) throw onlyAudio();
  if (!plays || !(undecoded.timesMs || Number.isFinite(video.duration))) throw refusal(undecoded);
  const timesMs =
    undecoded.timesMs ??
    Array.from({ length: video.duration * GUESSED_FPS }, (_, at) => (at * 1000) / GUESSED_FPS);
  return { frames: visit(video, timesMs, undecoded), totalFrames: timesMs.length };
}
