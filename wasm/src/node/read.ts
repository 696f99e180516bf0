import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { download } from "../download.ts";

/** The path that a string or a file URL names. Any other URL names none. */
export function pathOf(location: unknown): string | undefined {
  if (typeof location !== "string" && !(location instanceof URL)) return undefined;
  const text = String(location);
  if (text.startsWith("file://")) return fileURLToPath(text);
  return location instanceof URL || /^https?:\/\//.test(text) ? undefined : text;
}

export function read(location: string | URL): Promise<Uint8Array> {
  const path = pathOf(location);
  return path === undefined ? download(location) : readFile(path);
}
