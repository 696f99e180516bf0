/** onnxruntime-web under Vite and webpack. tests/browser/bundlers.test.ts bundles without it. */
import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { serve } from "../../tools/demo/server.ts";
import { consumerTools } from "../../tools/setup/consumers.ts";
import { assertAgree } from "../support/agreement.ts";
import { trainWithBackbones } from "../support/backbones.ts";
import { launchChromium, visit } from "../support/browser.ts";
import { repository, sampleClip } from "../support/index.ts";
import { BUNDLERS } from "../support/bundlers.ts";
import { pack, projectWith } from "../support/install.ts";
import { nativeResult } from "../support/sample.ts";

const project = projectWith(pack(repository, "--ignore-scripts")); // the stage has built dist/
symlinkSync(
  join(consumerTools(), "onnxruntime-web"),
  join(project, "node_modules", "onnxruntime-web"),
);
const model = trainWithBackbones();
const browser = await launchChromium();
after(() => browser.close());

const SCRIPT = `
  import { createAnalyzer } from "microexpr";

  createAnalyzer({ model: "/second.gguf", onnxRuntime: () => import("onnxruntime-web/wasm") })
    .then((analyzer) => analyzer.analyze("/clip.mp4"))
    .catch(String)
    .then((outcome) => { globalThis.outcome = outcome; });`;

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`a production build by ${name} runs a model with backbones`, async (t) => {
    const folder = await bundle(project, SCRIPT);
    cpSync(dirname(model), folder, { recursive: true });
    cpSync(sampleClip, join(folder, "clip.mp4"));
    const { server, url } = await serve(folder, 0, {});
    t.after(() => server.close().closeAllConnections());
    const page = await visit(browser, url);
    const result = await (await page.waitForFunction("globalThis.outcome")).jsonValue();
    assert.equal(typeof result, "object", result);
    assertAgree(result, nativeResult(sampleClip, "--model", model));
  });
}
