/** Runs microexpr or a peer on a clip in a new Chromium, and measures it. */
import { readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, launch } from "puppeteer-core";
import { serve } from "../../../tools/demo/server.ts";
import { browserProgram } from "../../../tools/setup/browsers.ts";
import type { Result } from "../../../wasm/src/types.ts";
import { repository, scratch } from "../../support/index.ts";

/** A module for the page. Its `start(settings)` gives the function that analyses a source. */
export interface Contender {
  script: string;
  settings?: unknown;
  /** More folders to serve, by name. */
  folders?: Record<string, string>;
}

export interface BrowserCost<Outcome> {
  result: Outcome;
  /** The analysis alone: processor time of all of Chromium's processes, and time by the clock. */
  ms: number;
  wallMs: number;
  /** The same, from the first request for a script until it is ready to analyse. */
  startWallMs: number;
  startMs: number;
  /** The peak of the page's process, which holds its workers and decoders. Linux only. */
  mb: number;
}

export const ours = (options: { single?: boolean; fps?: number } = {}): Contender => ({
  script: `export async function start(options) {
    const analyzer = await (await import("./microexpr/index.js")).createAnalyzer();
    return (source) => analyzer.analyze(source, options);
  }`,
  settings: options,
  folders: { microexpr: join(repository, "dist") },
});

async function processesOf(browser: Browser) {
  const session = await browser.target().createCDPSession();
  return (await session.send("SystemInfo.getProcessInfo")).processInfo;
}

const processorMs = async (browser: Browser) =>
  (await processesOf(browser)).reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);

async function peakMb(browser: Browser): Promise<number> {
  const renderers = (await processesOf(browser)).filter(({ type }) => type === "renderer");
  const kB = (id: number) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))![1];
  return Math.max(...renderers.map(({ id }) => Number(kB(id)) / 1000));
}

function siteOf({ script, folders = {} }: Contender): string {
  const site = scratch();
  writeFileSync(join(site, "index.html"), "<!doctype html><input type=file multiple>");
  writeFileSync(join(site, "contender.js"), script);
  for (const [name, folder] of Object.entries(folders)) symlinkSync(folder, join(site, name));
  return site;
}

/** A new browser is busy with itself for a while. */
async function settle(browser: Browser): Promise<void> {
  const [STEP_MS, IDLE_MS, MOST_STEPS] = [200, 10, 25];
  for (let step = 0; step < MOST_STEPS; step++) {
    const before = await processorMs(browser);
    await new Promise((resolve) => setTimeout(resolve, STEP_MS));
    if ((await processorMs(browser)) - before <= IDLE_MS) return;
  }
}

type Timed = [wallMs: number, json: string];

const timed = (work: string) => `(async () => {
  const startMs = performance.now();
  const value = await (${work});
  return [performance.now() - startMs, JSON.stringify(value)];
})()`;

/** `clip` is a video or a folder of frames, which the page gets as a visitor would give it. */
export async function inChromium<Outcome = Result>(
  clip: string,
  contender = ours(),
): Promise<BrowserCost<Outcome>> {
  const { server, url } = await serve(siteOf(contender), 0, {});
  const browser = await launch({
    executablePath: browserProgram("chromium"),
    args: ["--no-sandbox"], // as in the tests, which may run as root
    networkEnabled: false, // or each response would be copied for the driver
    timeout: 0,
    protocolTimeout: 0,
  });
  try {
    const [page] = await browser.pages();
    await page.goto(url);
    const isFolder = statSync(clip).isDirectory();
    const files = isFolder ? readdirSync(clip).map((name) => join(clip, name)) : [clip];
    await (await page.$("input"))!.uploadFile(...files);
    await settle(browser);
    const start = `import("./contender.js").then(async ({ start }) => {
      globalThis.analyse = await start(${JSON.stringify(contender.settings)});
    })`;
    const atStart = await processorMs(browser);
    const [startWallMs] = (await page.evaluate(timed(start))) as Timed;
    const source = `document.querySelector("input").files${isFolder ? "" : "[0]"}`;
    const before = await processorMs(browser);
    const [wallMs, json] = (await page.evaluate(timed(`analyse(${source})`))) as Timed;
    const ms = (await processorMs(browser)) - before;
    const [result, startMs] = [JSON.parse(json) as Outcome, before - atStart];
    return { result, ms, wallMs, startMs, startWallMs, mb: await peakMb(browser) };
  } finally {
    await browser.close();
    server.close().closeAllConnections();
  }
}
