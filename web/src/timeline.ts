/** Movement over time, with the events on it and listed under it. */
import type { ExpressionEvent } from "microexpr";
import { byId, html, svg } from "./dom.ts";
import type { Take } from "./take.ts";
import { labelOf, time } from "./words.ts";

/** The graph's own units, as its viewBox has them. */
const [WIDTH, HEIGHT, MARGIN] = [1000, 100, 7];
/** The graph's top is at least this, so that a still face's noise looks like noise. */
const LEAST_TOP_PX = 0.8;
const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
const MAX_TICKS = 6;
const MAX_LISTED_STRETCHES = 4;

interface Column {
  x: number;
  movementPx: number;
  /** The face was not judged just before it. */
  afterGap: boolean;
}

/** By face, the greatest movement at each whole unit of width that has a frame. */
function columnsOf({ frames, spanMs }: Take): Map<number, Column[]> {
  const lanes = new Map<number, Column[]>();
  const lastSeen = new Map<number, number>();
  frames.forEach(({ ms, faces }, index) => {
    for (const { id, unjudged, movementPx } of faces) {
      if (unjudged) continue;
      const lane = lanes.get(id) ?? lanes.set(id, []).get(id)!;
      const [x, last] = [Math.round((WIDTH * ms) / spanMs), lane.at(-1)];
      if (last?.x === x) last.movementPx = Math.max(last.movementPx, movementPx);
      else lane.push({ x, movementPx, afterGap: lastSeen.get(id) !== index - 1 });
      lastSeen.set(id, index);
    }
  });
  return lanes;
}

function curvesOf(take: Take): Element[] {
  const lanes = [...columnsOf(take).values()];
  const topPx = lanes.flat().reduce((top, one) => Math.max(top, one.movementPx), LEAST_TOP_PX);
  const step = ({ x, movementPx, afterGap }: Column) => {
    const y = HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * movementPx) / topPx;
    return `${afterGap ? "M" : "L"}${x} ${y.toFixed(1)}`;
  };
  return lanes.map((lane, index) =>
    svg("path", { d: lane.map(step).join(""), class: index % 2 ? "other" : "" }),
  );
}

let drawn: { take: Take; frames: number; curves: Element[] } | undefined;

/** Made anew for each unit of width. For each frame, that would take quadratic time. */
function recentCurvesOf(take: Take): Element[] {
  const frames = take.frames.length;
  if (drawn?.take !== take || take.result || frames - drawn.frames > frames / WIDTH) {
    drawn = { take, frames, curves: curvesOf(take) };
  }
  return drawn.curves;
}

function band(take: Take, fromMs: number, toMs: number, look: string): Element {
  const width = Math.max((WIDTH * (toMs - fromMs)) / take.spanMs, 2);
  return svg("rect", { x: (WIDTH * fromMs) / take.spanMs, width, height: HEIGHT, class: look });
}

function ticksOf(spanMs: number): HTMLElement[] {
  const stepS = TICK_STEPS_S.find((step) => spanMs / 1000 / step <= MAX_TICKS) ?? spanMs / 4000;
  // One at the very end would have no room for its text.
  return Array.from({ length: Math.ceil((0.9 * spanMs) / 1000 / stepS) }, (_, index) => {
    const ms = 1000 * stepS * index;
    const tick = html("span", {}, time(ms, stepS < 1 ? 1 : 0));
    tick.style.left = `${(100 * ms) / spanMs}%`;
    return tick;
  });
}

function unjudgedInWords({ result, hasSeveralFaces }: Take): string[] {
  const lines = (result?.unjudged ?? []).map(({ face, fromMs, toMs, reason }) => {
    const who = hasSeveralFaces ? `Face ${face} was not` : "Not";
    return `${who} judged from ${time(fromMs)} to ${time(toMs)}: ${reason}.`;
  });
  const more = lines.splice(MAX_LISTED_STRETCHES).length;
  return more > 0 ? [...lines, `And ${more} more such, shaded grey.`] : lines;
}

export function drawTimeline(take: Take): void {
  const bands = take.events.map((event) => {
    const look = `${take.colourOf(event.label)} ${event === take.chosen ? "chosen" : ""}`;
    return band(take, event.onset.ms, event.offset.ms, look);
  });
  for (const { fromMs, toMs } of take.result?.unjudged ?? []) {
    bands.push(band(take, fromMs, toMs, "unjudged"));
  }
  byId("graph").replaceChildren(...bands, ...recentCurvesOf(take));
  byId("ticks").replaceChildren(...ticksOf(take.spanMs));
  byId("unjudged").replaceChildren(...unjudgedInWords(take).map((line) => html("li", {}, line)));
}

/** An arrow key moves the scrubber by a frame. */
export function drawPlayhead(take: Take, ms: number): void {
  const scrubber = byId<HTMLInputElement>("scrubber");
  const frames = Math.max(take.totalFrames ?? take.frames.length, 1);
  scrubber.max = String(take.spanMs);
  scrubber.step = String(take.spanMs / frames);
  scrubber.value = String(ms);
  scrubber.setAttribute("aria-valuetext", time(ms));
  byId("playhead").style.left = `${Math.min((100 * ms) / take.spanMs, 100)}%`;
  byId("clock").textContent = `${time(ms)} · frame ${take.indexAt(ms)}`;
}

const items = new WeakMap<ExpressionEvent, HTMLLIElement>();

/** An event keeps its button, so that the keyboard's focus stays where it is as more come. */
export function drawEventList(take: Take, choose: (event: ExpressionEvent) => void): void {
  const list = byId("events");
  take.events.forEach((event, index) => {
    if (!items.has(event)) {
      const face = take.hasSeveralFaces ? `, face ${event.face}` : "";
      const when = html("small", {}, time(event.apex.ms) + face);
      const look = {
        className: `chip ${take.colourOf(event.label)}`,
        onclick: () => choose(event),
      };
      items.set(event, html("li", {}, html("button", look, `${labelOf(event)} `, when)));
    }
    const item = items.get(event)!;
    item.firstElementChild!.setAttribute("aria-pressed", String(event === take.chosen));
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  });
  while (list.children.length > take.events.length) list.lastElementChild!.remove();
}
