import { wasmUrl } from "./assets.ts";

/** Bundlers find a worker by this very form, `new Worker(new URL("./name", import.meta.url))`. */
export function spawnWorker(): Worker {
  const home = wasmUrl();
  if (!home.protocol.startsWith("http") || home.origin === self.origin) {
    return new Worker(new URL("./browser/worker.js", import.meta.url), { type: "module" });
  }
  // A worker must be of its page's origin, but may import from a CDN.
  const script = `import ${JSON.stringify(new URL("./browser/worker.js", home))};`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  worker.addEventListener("message", () => URL.revokeObjectURL(url), { once: true });
  return worker;
}
