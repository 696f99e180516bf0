/** A model of the second method in Chromium, with onnxruntime-web served beside the package. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { consumerTools } from "../../tools/setup/consumers.ts";
import type { Result } from "../../wasm/src/types.ts";
import { host, launchChromium, visit } from "./browser.ts";

const RUNTIME_FILES = [
  "ort.wasm.min.mjs",
  "ort-wasm-simd-threaded.mjs",
  "ort-wasm-simd-threaded.wasm",
];

/** Under the demo page's policy. `attempt` gives a result, or "code: message". */
export async function pageWithRuntime() {
  const site = await host();
  const [runtime] = RUNTIME_FILES.map((name) =>
    site.publish(join(consumerTools(), "onnxruntime-web", "dist", name)),
  );
  const browser = await launchChromium();
  const faults: string[] = [];
  const page = await visit(browser, `${site.url}blank.html`, faults);
  return {
    site,
    async attempt(clip: string, options: object, { proxy = false } = {}) {
      const outcome = await page.evaluate<Result | string>(`(async () => {
        const { createAnalyzer } = await import("/microexpr/index.js");
        async function onnxRuntime() {
          const runtime = await import("${runtime}?proxy=${proxy}");
          runtime.env.wasm.proxy = ${proxy};
          return runtime;
        }
        const analyzer = await createAnalyzer({ onnxRuntime, ...${JSON.stringify(options)} });
        return analyzer.analyze("${site.publish(clip)}").finally(() => analyzer.dispose());
      })().catch((error) => error.code + ": " + error.message)`);
      assert.deepEqual(faults, []);
      return outcome;
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}
