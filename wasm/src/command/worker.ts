import { readFileSync } from "node:fs";
import { receiveMessageOnPort, workerData } from "node:worker_threads";
import type { Descriptor } from "./descriptors.ts";
import { FileSystem } from "./files.ts";
import type { Job, Request } from "./messages.ts";
import { runCommand } from "./wasi.ts";

const { invocation, port, answered } = workerData as Job;
const send = (request: Request) => port.postMessage(request);
let videoCount = 0;

function openVideo(path: string): Descriptor {
  const video = videoCount++;
  let waiting: Uint8Array = new Uint8Array();
  return {
    read(into) {
      if (waiting.length === 0) {
        Atomics.store(answered, 0, 0);
        send({ kind: "read", video, path });
        Atomics.wait(answered, 0, 0);
        waiting = (receiveMessageOnPort(port)?.message as Uint8Array | undefined) ?? waiting;
      }
      const part = waiting.subarray(0, into.length);
      into.set(part);
      waiting = waiting.subarray(part.length);
      return part.length;
    },
    close: () => send({ kind: "close", video, path }),
  };
}

const files = new FileSystem(invocation, {
  openVideo,
  onUnfinished: (path) => send({ kind: "unfinished", path }),
  onFinished: (path) => send({ kind: "finished", path }),
});
const command = readFileSync(new URL("./microexpr.wasm", import.meta.url));
process.exitCode = runCommand(command, ["microexpr", ...invocation.args], files);
