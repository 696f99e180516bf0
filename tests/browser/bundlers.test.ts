/** The packed file in a browser, in each way that projects take it in, with no settings for it. */
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Result } from "microexpr";
import { serve } from "../../tools/demo/server.ts";
import { assertAgree } from "../support/agreement.ts";
import { launchChromium, visit } from "../support/browser.ts";
import { BUNDLERS, pageWith } from "../support/bundlers.ts";
import { microexpr, repository, sampleClip } from "../support/index.ts";
import { pack, projectWith } from "../support/install.ts";

const project = projectWith(pack(repository, "--ignore-scripts")); // the stage has built dist/
const expected: Result = JSON.parse(microexpr(["analyze", sampleClip, "--json"]).stdout);
const browser = await launchChromium();
after(() => browser.close());

/** Analyses the clip, teaches a model on its event, and hands `report` the outcome. */
const script = ([main, training]: string[], report: string) => `
  import { createAnalyzer } from "${main}";
  import { train } from "${training}";

  async function use() {
    const analyzer = await createAnalyzer({ evidence: true });
    const result = await analyzer.analyze("/clip.mp4");
    const { features } = result.events[0].evidence;
    const model = await train([
      { features, label: "seen" },
      { features: features.map(() => 0), label: "blank" },
    ]);
    for (const event of result.events) delete event.evidence;
    return { result, classes: (await createAnalyzer({ model })).classes };
  }
  use().catch((error) => ({ error: String(error) })).then(${report});`;

const REPORT = "(outcome) => { globalThis.outcome = outcome; }";
const BY_NAME = ["microexpr", "microexpr/train"];
const BY_PATH = ["", "train/"].map((folder) => `/node_modules/microexpr/dist/${folder}index.js`);

const write = (path: string, text: string) => writeFileSync(join(project, path), text);

async function assertWorks(folder: string, page: string): Promise<void> {
  copyFileSync(sampleClip, join(folder, "clip.mp4"));
  const { server, url } = await serve(folder, 0, {});
  try {
    const faults: string[] = [];
    const tab = await visit(browser, url + page, faults);
    const outcome = await tab.waitForFunction("globalThis.outcome");
    const { error, result, classes } = await outcome.jsonValue();
    await tab.close();
    assert.deepEqual({ error, faults }, { error: undefined, faults: [] });
    assertAgree(result, expected);
    assert.deepEqual(classes, ["blank", "seen"]);
  } finally {
    server.close().closeAllConnections();
  }
}

test("a plain module script", async () => {
  write("plain.html", pageWith(script(BY_PATH, REPORT)));
  await assertWorks(project, "plain.html");
});

test("a module worker", async () => {
  write("worker.js", script(BY_PATH, "(outcome) => postMessage(outcome)"));
  const start = `
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }) => (${REPORT})(data);
    worker.onerror = ({ message }) => (${REPORT})({ error: message ?? "it did not load" });`;
  write("worker.html", pageWith(start));
  await assertWorks(project, "worker.html");
});

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`a production build by ${name}`, async () => {
    await assertWorks(await bundle(project, script(BY_NAME, REPORT)), "index.html");
  });
}
