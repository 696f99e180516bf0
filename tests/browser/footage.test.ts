/** Video as people have it, through every interface: the clean file's result, or a message. */
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { type Moment, type Result, createAnalyzer } from "microexpr";
import { assertAgree } from "../support/agreement.ts";
import { host, launchChromium, visit } from "../support/browser.ts";
import { FPS, type Footage, makeFootage } from "../support/footage.ts";
import { program, repository, run } from "../support/index.ts";
import { jsonLines } from "../support/recordings.ts";

/** `crop` is the aligned face at the onset, which shows a wrong turn, range or colour at once. */
type Outcome = Result & { error?: string; crop?: number[] };

/** In grey levels: a little over what converting between pixel formats costs. */
const SAME_PICTURE = 3;
/** These are refused by name, with the command that converts them. */
const NOT_IN_BROWSERS = /\.(avi|y4m|m2v)$|grey\.mkv$/;
/** The WASI command decodes as Node does; these try what is passed on to it. */
const FOR_WASI = /and-mirrored|narrow|rgb|grey|variable|^turned$|numbered/;

const { clean, whole, refused } = makeFootage();
const site = await host({});
const browser = await launchChromium();
after(async () => {
  await browser.close();
  site.close();
});
const page = await visit(browser, `${site.url}blank.html`);
await page.evaluate(`import("/microexpr/index.js").then(async ({ createAnalyzer }) => {
  globalThis.analyzer = await createAnalyzer({ evidence: true });
  document.body.innerHTML = "<input type=file multiple>";
})`);
const nodeAnalyzer = await createAnalyzer({ evidence: true });

/** It runs in Node and in the page. */
async function outcomeOf(analysis: Promise<Result>): Promise<Outcome> {
  try {
    const result = await analysis;
    const crop = [...(result.events[0]?.evidence?.film[0].plain.data ?? [])];
    const events = result.events.map((event) => ({ ...event, evidence: undefined }));
    return { ...result, events, crop };
  } catch (error) {
    return { error: (error as Error).message } as Outcome;
  }
}

const inNode = ({ path, fps }: Footage) => outcomeOf(nodeAnalyzer.analyze(path, { fps }));

async function inBrowser({ path, fps }: Footage): Promise<Outcome> {
  const isFolder = statSync(path).isDirectory();
  const files = isFolder ? readdirSync(path).map((name) => join(path, name)) : [path];
  await page.setInputFiles("input", files);
  const source = `document.querySelector("input").files${isFolder ? "" : "[0]"}`;
  const outcome = `(${String(outcomeOf)})(analyzer.analyze(${source}, { fps: ${fps} }))`;
  return JSON.parse(await page.evaluate<string>(`${outcome}.then(JSON.stringify)`)) as Outcome;
}

/** By path. One run takes all that have the same rate. */
function inCommand([name, ...args]: string[], footage: Footage[]): Map<string | null, Outcome> {
  const outcomes = [...new Set(footage.map(({ fps }) => fps))].flatMap((rate) => {
    const paths = footage.filter(({ fps }) => fps === rate).map(({ path }) => path);
    const options = ["--json", ...(rate ? ["--fps", rate] : [])];
    return jsonLines<Outcome>(run(name, [...args, "analyze", ...paths, ...options]).stdout);
  });
  return new Map(outcomes.map((outcome) => [outcome.input, outcome]));
}

const wasi = [process.execPath, join(repository, "dist", "command", "main.js")];
const expected = await inNode({ path: clean });

/** Where frames were left out, only their times can agree. */
function byTime({ events, ...rest }: Result): Result {
  const timed = ({ ms }: Moment) => ({ ms, frame: Math.round((ms * FPS) / 1000) });
  return {
    ...rest,
    events: events.map((event) => {
      const [onset, apex, offset] = [event.onset, event.apex, event.offset].map(timed);
      // Any change of pixels sways the action units that are in doubt.
      const actionUnits = { AU1: event.actionUnits.AU1, AU12: event.actionUnits.AU12 };
      return { ...event, onset, apex, offset, actionUnits };
    }),
  };
}

/** In grey, a face is found a pixel from where it is in colour, so only its levels are compared. */
function levelsOf(rgba: number[], grey = false): number[] {
  if (!grey) return rgba.filter((_, at) => at % 4 < 3);
  const luma = (at: number) => 0.299 * rgba[at] + 0.587 * rgba[at + 1] + 0.114 * rgba[at + 2];
  return Array.from({ length: rgba.length / 4 }, (_, at) => luma(4 * at)).sort((a, b) => a - b);
}

function assertLikeClean(outcome: Outcome | undefined, { frames, grey }: Footage, where: string) {
  assert.ok(outcome && !outcome.error, `${where}: ${outcome?.error}`);
  assert.deepEqual(outcome.unjudged, [], where);
  assertAgree(byTime(outcome), byTime({ ...expected, frames: frames ?? expected.frames }));
  if (!outcome.crop) return;
  const [crop, cleanCrop] = [outcome.crop, expected.crop!].map((rgba) => levelsOf(rgba, grey));
  const total = crop.reduce((sum, level, at) => sum + Math.abs(level - cleanCrop[at]), 0);
  assert.ok(total / crop.length < SAME_PICTURE, `${where}: ${total / crop.length} levels off`);
}

test("whole footage gives the clean file's result", async (t) => {
  assert.deepEqual(
    expected.events.map(({ label }) => label),
    ["surprise"],
  );
  const native = inCommand([program], whole);
  const forWasi = whole.filter(({ path }) => FOR_WASI.test(basename(path)));
  const underWasi = inCommand(wasi, forWasi);
  for (const footage of whole) {
    await t.test(basename(footage.path), async () => {
      assertLikeClean(native.get(footage.path), footage, "native");
      if (forWasi.includes(footage)) assertLikeClean(underWasi.get(footage.path), footage, "WASI");
      const [node, web] = await Promise.all([inNode(footage), inBrowser(footage)]);
      assertLikeClean(node, footage, "Node");
      if (NOT_IN_BROWSERS.test(footage.path)) assert.match(web.error!, /cannot decode.*ffmpeg -i/);
      else assertLikeClean(web, footage, "Chromium");
    });
  }
});

test("what is cut off, or is no clip, gets a message that says so", async (t) => {
  const footage = refused.map(([path]) => ({ path }));
  const [native, underWasi] = [[program], wasi].map((command) => inCommand(command, footage));
  for (const [path, message] of refused) {
    await t.test(basename(path), async () => {
      const [node, web] = await Promise.all([inNode({ path }), inBrowser({ path })]);
      const outcomes = { native: native.get(path), WASI: underWasi.get(path), node, web };
      for (const [where, outcome] of Object.entries(outcomes)) {
        const isForeign = where === "web" && /\.(y4m|m2v)$/.test(path);
        assert.match(`${where}: ${outcome?.error}`, isForeign ? /cannot decode/ : message);
      }
    });
  }
});
