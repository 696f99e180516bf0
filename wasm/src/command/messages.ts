/** The command blocks its thread, so it runs in a worker. The main thread decodes video for it. */
import type { MessagePort } from "node:worker_threads";
import type { Invocation } from "./access.ts";

export interface Job {
  invocation: Invocation;
  /** Takes requests, and gives a record (or undefined, after the last) for each "read". */
  port: MessagePort;
  /** Set to 1 once that answer is waiting. */
  answered: Int32Array<SharedArrayBuffer>;
}

/** "unfinished" names a file to remove if the command is interrupted. */
export type Request =
  | { kind: "read" | "close"; video: number; path: string }
  | { kind: "unfinished" | "finished"; path: string };
