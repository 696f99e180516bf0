/** The sample stored in other ways, and what the native program finds in a clip. */
import { join } from "node:path";
import type { Result } from "../../wasm/src/types.ts";
import { ffmpeg, microexpr, sampleClip, scratch } from "./index.ts";

export function nativeResult(path: string, ...options: string[]): Result {
  return JSON.parse(microexpr(["analyze", path, "--json", ...options]).stdout) as Result;
}

/** VP9, which every FFmpeg here writes and every browser reads, with next to no loss. */
export const VP9 = ["-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-crf", "4"];

/** The sample, stored in another way. */
export function recodedSample(name: string, ...options: string[]): string {
  const path = join(scratch(), name);
  ffmpeg(["-i", sampleClip, ...options, path]);
  return path;
}

/** The sample stored sideways, with a tag that turns it back. */
export function sidewaysSample(...codec: string[]): string {
  const sideways = recodedSample("sideways.mp4", "-vf", "transpose=clock", ...codec);
  const tagged = join(scratch(), "tagged.mp4");
  const isOld = /^ffmpeg version n?5\./.test(ffmpeg(["-version"]).stdout);
  const tag = isOld
    ? ["-i", sideways, "-metadata:s:v", "rotate=90"]
    : ["-display_rotation", 90, "-i", sideways];
  ffmpeg([...tag, "-c", "copy", tagged]);
  return tagged;
}
