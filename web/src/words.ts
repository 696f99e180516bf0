/** Numbers, results and failures in words. */
import { type ErrorCode, type ExpressionEvent, MicroexprError, type Result } from "microexpr";

export const percent = (share: number) => `${Math.round(100 * share)}%`;

/** `toLocaleString` would hold the page for 15 ms while the browser loads its locales. */
const grouped = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export function counted(count: number, thing: string): string {
  return `${grouped(count)} ${thing}${count === 1 ? "" : "s"}`;
}

export function time(ms: number, decimals = 2): string {
  const seconds = Number((ms / 1000).toFixed(decimals));
  if (seconds < 60) return `${seconds.toFixed(decimals)} s`;
  const rest = (seconds % 60).toFixed(decimals).replace(/^\d(?!\d)/, "0$&");
  return `${Math.floor(seconds / 60)}:${rest}`;
}

export function labelOf({ label, uncertain }: ExpressionEvent): string {
  return uncertain ? `${label} (uncertain)` : label;
}

export function summaryOf({ events, frames, framesWithFace, durationMs }: Result): string {
  const found = events.length > 0 ? counted(events.length, "expression") : "No expression";
  const faces = framesWithFace < frames ? `, ${grouped(framesWithFace)} with a face` : "";
  return `${found} in ${time(durationMs, 1)} · ${counted(frames, "frame")}${faces}`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/(\.|\.mp4)$/.test(text) ? "" : ".");
}

const TITLES: Partial<Record<ErrorCode, string>> = {
  "no-face": "No face was found",
  codec: "This browser cannot decode that video",
  input: "That could not be read",
  limit: "That is past a limit",
  memory: "There was not enough memory",
  unavailable: "This browser could not start the analyzer",
  system: "Something could not be loaded",
};

const CAMERA_ADVICE: Record<string, string | undefined> = {
  NotAllowedError: "Allow this page to use the camera in the browser’s settings, and try again.",
  NotFoundError: "No camera was found. Connect one, or open a video.",
  NotReadableError: "Another program may be using the camera. Close it, and try again.",
  NotSupportedError: "Browsers lend the camera only to pages on https or localhost.",
};

export function explain(error: unknown, name: string): { title: string; message: string } {
  const advice = error instanceof DOMException && CAMERA_ADVICE[error.name];
  if (advice) return { title: "The camera did not start", message: advice };
  const title = (error instanceof MicroexprError && TITLES[error.code]) || "Something went wrong";
  const cause = error instanceof Error ? error.message : String(error);
  return { title, message: cause.startsWith(`${name} is `) ? cause : `${name}: ${cause}` };
}
