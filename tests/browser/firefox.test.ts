/** Playwright needs a Firefox of its own making, so Puppeteer drives the system's. */
import assert from "node:assert/strict";
import { type TestContext, after, test } from "node:test";
import puppeteer, { type Page } from "puppeteer-core";
import { browserProgram } from "../../tools/setup/browsers.ts";
import { PATIENCE_MS, drop, host } from "../support/browser.ts";
import { sampleClip } from "../support/index.ts";
import { VP9, nativeResult, sidewaysSample } from "../support/sample.ts";

const site = await host();
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: browserProgram("firefox"),
  extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
  timeout: PATIENCE_MS,
});
after(async () => {
  await browser.close();
  site.close();
});

async function openPage(t: TestContext): Promise<Page> {
  const page = await browser.newPage();
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  page.setDefaultTimeout(PATIENCE_MS);
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(site.url);
  return page;
}

async function assertShowsWhatNativeFinds(page: Page, path: string): Promise<void> {
  const textOf = (id: string) => page.$eval(id, (element) => element.textContent);
  await page.waitForSelector("body:is([data-state=done], [data-state=failed])");
  assert.equal(await textOf("#problem-message"), "");
  const { frames, events } = nativeResult(path);
  const [{ label, probabilities, apex }] = events;
  assert.match(await textOf("#status"), new RegExp(`^1 expression .* ${frames} frames$`));
  assert.equal(await textOf("#event-label"), label);
  const percent = parseInt(await textOf("#event-probability"));
  assert.ok(Math.abs(percent - 100 * probabilities[label]) <= 2.5, `${percent}%`);
  const [, frame] = /frame (\d+)/.exec(await textOf("#clock"))!;
  assert.ok(Math.abs(Number(frame) - apex.frame) <= 1, frame);
}

test("the sample in Firefox", async (t) => {
  const page = await openPage(t);
  await page.click("#use-sample");
  await assertShowsWhatNativeFinds(page, sampleClip);
});

test("a dropped file, stored sideways, in Firefox", async (t) => {
  const clip = sidewaysSample(...VP9);
  const page = await openPage(t);
  await drop(page, clip);
  await assertShowsWhatNativeFinds(page, clip);
});
