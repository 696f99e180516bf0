#!/usr/bin/env node
/** The package's `bin`: runs the WASI command. */
import { rmSync } from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";
import { invocationOf } from "./access.ts";
import { type Feed, feedOf } from "./feed.ts";
import type { Job, Request } from "./messages.ts";

const { port1: port, port2 } = new MessageChannel();
const answered = new Int32Array(new SharedArrayBuffer(4));
const videos = new Map<number, { feed: Feed; next: ReturnType<Feed["next"]> }>();
const unfinished = new Set<string>();

/** The next frame is decoded while the command works on this one. */
async function answer(video: number, path: string): Promise<void> {
  const feed = videos.get(video)?.feed ?? feedOf(path);
  const { value } = await (videos.get(video)?.next ?? feed.next());
  videos.set(video, { feed, next: feed.next() });
  port.postMessage(value, value && [value.buffer]);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

function close(video: number): void {
  void videos.get(video)?.feed.return(undefined);
  videos.delete(video);
}

function cleanUp(): void {
  for (const video of videos.keys()) close(video);
  for (const path of unfinished) rmSync(path, { force: true });
}

port.on("message", (request: Request) => {
  if (request.kind === "read") void answer(request.video, request.path);
  else if (request.kind === "close") close(request.video);
  else if (request.kind === "unfinished") unfinished.add(request.path);
  else unfinished.delete(request.path);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => {
    cleanUp();
    process.kill(process.pid, signal);
  });
}

const job: Job = { invocation: invocationOf(process.argv.slice(2)), port: port2, answered };
// The command writes to the descriptors itself. Node's streams would make them non-blocking.
const ownStreams = { stdout: true, stderr: true };
new Worker(new URL("./worker.js", import.meta.url), {
  workerData: job,
  transferList: [port2],
  ...ownStreams,
})
  .on("error", (error) => console.error(`microexpr: the command failed: ${String(error)}`))
  .on("exit", (status) => {
    cleanUp();
    port.close();
    process.exitCode = status;
  });
