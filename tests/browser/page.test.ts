import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, after, test } from "node:test";
import axe from "axe-core";
import type { Page } from "playwright-core";
import Papa from "papaparse";
import { assertAgree } from "../support/agreement.ts";
import { drop, host, launchChromium, reaches, visit } from "../support/browser.ts";
import { ffmpeg, microexpr, sampleClip, scratch } from "../support/index.ts";
import { VP9, nativeResult, recodedSample, sidewaysSample } from "../support/sample.ts";

const site = await host();
const browser = await launchChromium([
  "--use-fake-device-for-media-stream",
  "--use-fake-ui-for-media-stream",
  `--use-file-for-fake-video-capture=${recodedSample("camera.y4m")}`,
]);
after(async () => {
  await browser.close();
  site.close();
});

const expected = nativeResult(sampleClip);
const [{ label, onset, apex }] = expected.events;

/** Every test ends by showing that nothing was sent: all that the page did was to get its own files. */
async function openPage(t: TestContext): Promise<Page> {
  const faults: string[] = [];
  const page = await visit(browser, site.url, faults);
  t.after(async () => {
    await page.context().close();
    assert.deepEqual(faults, []);
    const requests = site.requests.splice(0);
    assert.ok(
      requests.some(({ path }) => path.endsWith("worker.js")),
      "nothing was logged",
    );
    for (const { method, path, hasBody } of requests) {
      assert.ok(method === "GET" && !hasBody && existsSync(join(site.folder, path)), path);
    }
  });
  return page;
}

async function save(page: Page, button: string): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return download.path();
}

async function exported(page: Page) {
  await reaches(page, "done");
  return JSON.parse(readFileSync(await save(page, "JSON"), "utf8"));
}

function rowsOf(csv: string): Record<string, string>[] {
  return Papa.parse<Record<string, string>>(csv, { header: true, skipEmptyLines: true }).data;
}

/** In light at a desktop's size, and in dark at a phone's, where nothing may overflow. */
async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [360, "dark"],
    [1280, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    assert.deepEqual(found, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
}

const picture = (page: Page, id: string) =>
  page.locator(id).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

test("the sample, by keyboard alone: its event, its loop and its exports", async (t) => {
  const page = await openPage(t);
  await assertAccessible(page);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assertAgree(await exported(page), expected);
  assert.equal(await page.textContent("#event-label"), label);
  assert.match((await page.textContent("#units li"))!, /brows raised/);
  assert.equal(await page.locator("#tracking path").count(), 1);
  assert.equal(await page.locator("#graph rect.chosen").count(), 1);
  await assertAccessible(page);

  const pictures = [await picture(page, "#magnified"), await picture(page, "#plain")];
  for (const [control, key] of [
    ["#show-flow", "Space"],
    ["#show-attention", "Space"],
    ["#loop-place", "Home"],
  ]) {
    await page.press(control, key);
    pictures.push(await picture(page, "#plain"));
  }
  assert.equal(new Set(pictures).size, pictures.length);
  await page.press("#scrubber", "ArrowRight");
  await page.locator("#clock", { hasText: `frame ${apex.frame + 1}` }).waitFor();

  const [row] = rowsOf(readFileSync(await save(page, "CSV"), "utf8"));
  const [nativeRow] = rowsOf(microexpr(["analyze", sampleClip, "--csv"]).stdout);
  assert.deepEqual(Object.keys(row), Object.keys(nativeRow));
  for (const column of ["type", "kind", "truncated", "label", "apex_ms"]) {
    assert.equal(row[column], nativeRow[column]);
  }
});

test("every frame of a dropped 200 fps file is analysed", async (t) => {
  const clip = recodedSample(
    "fast.mp4",
    "-vf",
    "trim=0.6:2.4,setpts=PTS-STARTPTS,framerate=200",
    ...VP9,
  );
  const page = await openPage(t);
  await drop(page, clip);
  const result = await exported(page);
  assert.ok(result.frames >= 350 && result.framesWithFace === result.frames, `${result.frames}`);
  assert.equal(result.events[0].label, label);
  assertAgree(result, nativeResult(clip));
});

test("a file stored sideways is analysed and marked upright", async (t) => {
  const clip = sidewaysSample(...VP9);
  const page = await openPage(t);
  await drop(page, clip);
  const result = await exported(page);
  assert.equal(result.events[0].label, label);
  assertAgree(result, nativeResult(clip));
  // The path starts on the left side, and goes up to the top left corner.
  const outline = (await page.getAttribute("#tracking path", "d"))!;
  const [x, y, cornerX, cornerY] = outline.split(/[ML ]/).filter(Boolean).map(Number);
  assert.ok(y - cornerY > 5 * Math.abs(x - cornerX), outline);
});

test("a folder of frames is asked for its rate, and put in order", async (t) => {
  const folder = dirname(recodedSample("img%d.JPG", "-q:v", "2", "-f", "image2", "-c:v", "mjpeg"));
  writeFileSync(join(folder, "Thumbs.db"), "");
  const page = await openPage(t);
  await page.setInputFiles("#folder-input", folder);
  await page.getByLabel("Frames a second").fill("30");
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  const result = await exported(page);
  assert.equal(result.frames, readdirSync(folder).length - 1);
  assertAgree(result, nativeResult(folder, "--fps", "30"));
});

test("a GIF is shown, at the frame that is sought", async (t) => {
  const gif = join(scratch(), "brief.gif");
  ffmpeg(["-i", sampleClip, "-vf", "trim=1.2:1.6,setpts=PTS-STARTPTS,scale=160:-1", gif]);
  const page = await openPage(t);
  await page.setInputFiles("#video-input", gif);
  await reaches(page, "done");
  const pictures: string[] = [];
  for (const key of ["End", "Home"]) {
    await page.press("#scrubber", key);
    const other = await page.waitForFunction((seen) => {
      const canvas = document.querySelector<HTMLCanvasElement>("#screen canvas")!;
      return canvas.width === 160 && !seen.includes(canvas.toDataURL()) && canvas.toDataURL();
    }, pictures);
    pictures.push(String(await other.jsonValue()));
  }
  assert.equal(await page.locator("#tracking path").count(), 1);
});

test("a webcam's expressions appear as they happen, and stopping lets go of it", async (t) => {
  const page = await openPage(t);
  await page.getByRole("button", { name: "Use the webcam" }).click();
  await page.locator("#events button", { hasText: label }).first().waitFor();
  assert.equal(await page.getAttribute("body", "data-state"), "live");
  await page.getByRole("button", { name: "Stop" }).click();
  assert.notEqual((await exported(page)).framesWithFace, 0);
  const isOn = (video: HTMLVideoElement) => (video.srcObject as MediaStream).active;
  assert.equal(await page.locator("video").evaluate(isOn), false);
});

test("cancelling stops a long file, and the page goes on working", async (t) => {
  const long = join(scratch(), "long.mp4");
  ffmpeg(["-stream_loop", 49, "-i", sampleClip, "-c", "copy", long]);
  const page = await openPage(t);
  await drop(page, long);
  await page.getByText(/^Analysing [\d,]+ frames/).waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText(/^Cancelled after \d/).waitFor();
  assert.equal(await page.getByRole("button", { name: "JSON" }).count(), 0);
  await page.getByRole("button", { name: "Try the sample" }).click();
  assertAgree(await exported(page), expected);
});

/** The sample's face rests at one frame, and twice goes to another and back. */
function twice(name: string, rest: number, peak: number): string {
  const { bytes } = ffmpeg(["-i", sampleClip, "-f", "yuv4mpegpipe", "-"]);
  const start = bytes.indexOf("FRAME");
  const size = (bytes.length - start) / expected.frames;
  const length = Math.abs(peak - rest);
  const out = Array.from({ length }, (_, step) => rest + Math.sign(peak - rest) * step);
  const pause = Array<number>(25).fill(rest);
  const movement = [...out, peak, ...out.toReversed(), ...pause];
  const frames = [...pause, ...movement, ...movement].map((frame) =>
    bytes.subarray(start + frame * size, start + (frame + 1) * size),
  );
  const path = join(scratch(), name);
  const input = Buffer.concat([bytes.subarray(0, start), ...frames]);
  ffmpeg(["-i", "-", "-vf", "noise=alls=3:allf=t", ...VP9, path], { input });
  return path;
}

test("taught labels are used at once, and the downloaded model works natively", async (t) => {
  const lessons = {
    "<b>up</b>": twice("up.webm", onset.frame, apex.frame),
    down: twice("down.webm", apex.frame, onset.frame),
  };
  const page = await openPage(t);
  for (const [name, clip] of Object.entries(lessons)) {
    assert.equal(await page.locator("#refit").isDisabled(), true);
    await drop(page, clip);
    await reaches(page, "done");
    for (const event of await page.locator("#events button").all()) {
      await event.click();
      await event.and(page.locator("[aria-pressed=true]")).waitFor();
      await page.getByLabel("A label of your own").fill(name);
      await page.keyboard.press("Enter");
    }
  }
  assert.match((await page.textContent("#lesson"))!, /2 <b>up<\/b>, 2 down/);
  await page.getByRole("button", { name: "Refit" }).click();
  await page.locator("#lesson", { hasNotText: "Fitting" }).waitFor();
  assert.match((await page.textContent("#lesson"))!, /now in use/);
  const model = await save(page, "Download the model");
  assert.deepEqual(
    (await exported(page)).events.map((event: { label: string }) => event.label),
    ["down", "down"],
  );

  // The sample is a clip that it was not taught with.
  await page.getByRole("button", { name: "Try the sample" }).click();
  assertAgree(await exported(page), nativeResult(sampleClip, "--model", model));
  assert.equal(await page.textContent("#event-label"), "<b>up</b>");
});

test("files that cannot be analysed get a message with the cause and the way out", async (t) => {
  const notes = join(scratch(), "notes.mp4");
  writeFileSync(notes, "not a video");
  const short = ["-frames:v", "3"];
  const cases: [string, RegExp][] = [
    [recodedSample("old.mp4", ...short, "-c:v", "mpeg4"), /decode MPEG-4 Part 2 .*ffmpeg -i/s],
    [recodedSample("lab.avi", ...short, "-c:v", "mjpeg"), /Motion JPEG video in an AVI.*H\.264/s],
    [recodedSample("dark.webm", ...short, "-vf", "lutyuv=y=16", ...VP9), /No face/],
    [notes, /notes\.mp4: expected a video/],
  ];
  const page = await openPage(t);
  for (const [path, message] of cases) {
    await drop(page, path);
    await reaches(page, "failed");
    assert.match((await page.getByRole("alert").textContent())!, message);
  }
  await assertAccessible(page);
});

test("a file's name stays text, on the page and in a spreadsheet", async (t) => {
  const name = `=1+1<img src=x onerror="document.title='run'"><script>alert(1)</script>.mp4`;
  const page = await openPage(t);
  await drop(page, sampleClip, name);
  assert.equal((await exported(page)).input, name);
  assert.equal(await page.textContent("#clip-name"), name);
  assert.equal(rowsOf(readFileSync(await save(page, "CSV"), "utf8"))[0].input, `'${name}`);
  await drop(page, join(site.folder, "blank.html"), name);
  await reaches(page, "failed");
  assert.equal((await page.textContent("#problem-message"))!.split(": ")[0], name);
  assert.equal(await page.locator("main img, body script").count(), 0);
});

test("the policy stops the page and its worker from reaching another origin", async (t) => {
  const [other, plainHost] = [await host({}), await host({})];
  t.after(() => [other, plainHost].forEach((server) => server.close()));
  const send = (url: string) =>
    fetch(url, { method: "POST", body: "data", mode: "no-cors" }).then(
      () => "sent",
      () => "refused",
    );
  const page = await visit(browser, site.url);
  await page.getByRole("button", { name: "Try the sample" }).click();
  await reaches(page, "done");
  assert.equal(await page.workers()[0].evaluate(send, other.url), "refused");
  // On a host that sends no header, the page's own copy of the policy holds.
  await page.goto(plainHost.url);
  assert.equal(await page.evaluate(send, other.url), "refused");
  assert.deepEqual(other.requests, []);
  await page.goto(`${plainHost.url}blank.html`);
  assert.equal(await page.evaluate(send, other.url), "sent");
  await page.context().close();
});
