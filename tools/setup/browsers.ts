/** The browsers that the tests drive: the system's own, and Debian's where it has none. */
import { hasApt, installSystemWide } from "./apt.ts";
import { Failure, isOnPath, outputOf } from "./process.js";

const BROWSERS = {
  chromium: { programs: ["chromium", "chromium-browser", "google-chrome"], packages: ["chromium"] },
  // Firefox decodes H.264 with the system's FFmpeg.
  firefox: { programs: ["firefox-esr", "firefox"], packages: ["firefox-esr", "ffmpeg"] },
};

export function browserProgram(name: keyof typeof BROWSERS): string {
  const { programs, packages } = BROWSERS[name];
  if (!programs.some(isOnPath) && hasApt) installSystemWide(packages, name);
  const program = programs.find(isOnPath);
  if (!program) throw new Failure(`the browser tests need ${programs.join(" or ")} on the PATH`);
  return outputOf("sh", ["-c", `command -v ${program}`]).trim();
}
