/** What the browser tests share: a served copy of the demo page, and a browser to open it in. */
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Browser, type Page, chromium } from "playwright-core";
import { serve } from "../../tools/demo/server.ts";
import { POLICY, site } from "../../tools/demo/site.ts";
import { browserProgram } from "../../tools/setup/browsers.ts";
import { scratch } from "./index.ts";

/** Ample for a machine that is busy with other tests. */
export const PATIENCE_MS = 120_000;

export interface Host {
  url: string;
  folder: string;
  /** All that the server was sent, workers' requests too. */
  requests: { method: string; path: string; hasBody: boolean }[];
  /** Serves a file too, and gives its address. */
  publish(path: string): string;
  close(): void;
}

/** Beside the demo page it serves blank.html, for tests of the package alone. */
export async function host(
  headers = { "Content-Security-Policy": POLICY } as Record<string, string>,
): Promise<Host> {
  assert.ok(existsSync(site), `expected the demo page in ${site}; run \`npm run build\``);
  const folder = scratch();
  cpSync(site, folder, { recursive: true });
  writeFileSync(join(folder, "blank.html"), "<!doctype html><title>blank</title>");
  const { server, url } = await serve(folder, 0, headers);
  const requests: Host["requests"] = [];
  server.on("request", ({ method = "", url: path = "", headers }) => {
    const hasBody = "transfer-encoding" in headers || Number(headers["content-length"]) > 0;
    requests.push({ method, path, hasBody });
  });
  const publish = (path: string) => {
    cpSync(path, join(folder, basename(path)));
    return url + basename(path);
  };
  return { url, folder, requests, publish, close: () => server.close().closeAllConnections() };
}

export function launchChromium(args: string[] = []): Promise<Browser> {
  return chromium.launch({
    executablePath: browserProgram("chromium"),
    args,
    timeout: PATIENCE_MS,
  });
}

/** A page in a context of its own. What it throws, and what its policy refuses, goes to `faults`. */
export async function visit(browser: Browser, url: string, faults: string[] = []): Promise<Page> {
  // A loop that plays would only cost time.
  const page = await browser.newPage({ reducedMotion: "reduce" });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (line) => /Security.Policy/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => {
    const { origin } = new URL(request.url());
    if (origin !== new URL(url).origin) faults.push(`a request to ${request.url()}`);
  });
  // tsx wraps named functions in this, those that are sent to the page too.
  await page.addInitScript("globalThis.__name = (value) => value");
  await page.goto(url);
  return page;
}

/** Drops a file on a page, under any name. */
export async function drop(
  page: { evaluate(script: string): Promise<unknown> },
  path: string,
  name = basename(path),
): Promise<void> {
  await page.evaluate(`{
    const bytes = Uint8Array.from(atob("${readFileSync(path, "base64")}"), (c) => c.charCodeAt(0));
    const value = new DataTransfer();
    value.items.add(new File([bytes], ${JSON.stringify(name)}));
    const event = new DragEvent("drop", { bubbles: true, cancelable: true });
    document.body.dispatchEvent(Object.defineProperty(event, "dataTransfer", { value }));
  }`);
}

/** Waits until the page's work has ended, which must be in `expected`. */
export async function reaches(page: Page, expected: "done" | "failed"): Promise<void> {
  const body = page.locator("body:is([data-state=done], [data-state=failed])");
  const state = await body.getAttribute("data-state");
  assert.equal(state, expected, `${await page.locator("#problem").textContent()}`);
}
