/**
 * Times the demo page in Chromium, from a trace: `npx tsx tests/browser/measure.ts [CLIP]`, after
 * `npm run build`. Processor time is given beside wall time, which other programs stretch.
 */
import { host, launchChromium, visit } from "../support/browser.ts";
import { sampleClip } from "../support/index.ts";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds, of wall time and of the thread's processor time. */
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

function tasksOn(thread: string, events: TraceEvent[]): TraceEvent[] {
  const idOf = ({ pid, tid }: TraceEvent) => `${pid}/${tid}`;
  const ids = new Set(events.filter(({ args }) => args?.name === thread).map(idOf));
  return events.filter((event) => event.name.endsWith("RunTask") && ids.has(idOf(event)));
}

/** How long the chosen event's loop is left to play. */
const LOOP_MS = 3000;

const site = await host();
const clip = site.publish(process.argv[2] ?? sampleClip);
const browser = await launchChromium();
const page = await visit(browser, `${site.url}blank.html`);
await page.emulateMedia({ reducedMotion: "no-preference" });
await browser.startTracing(undefined, { categories: ["toplevel"] });
await page.goto(site.url);
// No locator is used until the trace ends, as loading Playwright's script is a long task itself.
await page.evaluate(async (url) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([await (await fetch(url)).blob()], "clip"));
  document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}, clip);
await page.evaluate(`new Promise((resolve) => setInterval(() => {
  if (/done|failed/.test(document.body.dataset.state)) setTimeout(resolve, ${LOOP_MS});
}, 200))`);
const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
console.log(await page.textContent("#status"));
await browser.close();
site.close();

const work = tasksOn("DedicatedWorker thread", traceEvents);
// Chromium's own pages have renderers too.
const tasks = tasksOn("CrRendererMain", traceEvents).filter(({ pid }) => pid === work[0].pid);
const longest = (field: "dur" | "tdur") =>
  tasks
    .map((task) => Math.round((task[field] ?? 0) / 1000))
    .sort((a, b) => b - a)
    .slice(0, 5)
    .join(", ");
console.log(`Longest of ${tasks.length} main-thread tasks, processor ms: ${longest("tdur")}`);
console.log(`The same by wall time: ${longest("dur")}`);
const workMs = work.reduce((sum, { tdur = 0 }) => sum + tdur / 1000, 0);
console.log(`The worker in all, processor ms: ${Math.round(workMs)}`);
