/** A worker that fits one model, so that the page stays responsive meanwhile. */
import { type Example, train } from "microexpr/train";

export type Reply = { model: Uint8Array<ArrayBuffer> } | { problem: string };

self.onmessage = ({ data: examples }: MessageEvent<Example[]>) => {
  train(examples).then(
    (model) => self.postMessage({ model }),
    (error: Error) => self.postMessage({ problem: error.message }),
  );
};
