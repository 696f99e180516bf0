/** How the regions of the face moved through the chosen event. */
import type { Evidence, ExpressionEvent } from "microexpr";
import { byId, html, svg } from "./dom.ts";

/** The graph's own units, as its viewBox has them. */
const [WIDTH, HEIGHT, MARGIN] = [1000, 100, 5];
/** For the regions that moved most: colours that the default model's labels leave free. */
const COLOURS = ["c3", "c4", "c5"];

export function drawCurves({ onset, apex }: ExpressionEvent, curves: Evidence["curves"]): void {
  // A blink dwarfs any expression.
  const regions = Object.entries(curves.movementPx)
    .filter(([name]) => !name.endsWith(" eye"))
    .map(([name, values]) => ({ name, values, peakPx: Math.max(...values) }))
    .sort((a, b) => b.peakPx - a.peakPx);
  const topPx = regions[0].peakPx;
  byId("curves-part").hidden = curves.ms.length < 2 || topPx <= 0;
  if (byId("curves-part").hidden) return;
  const xOf = (ms: number) => (WIDTH * (ms - onset.ms)) / (curves.ms.at(-1)! - onset.ms);
  const yOf = (px: number) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * px) / topPx;
  const lines = regions.map(({ values }, place) => {
    const points = values.map((px, index) => `${xOf(curves.ms[index])} ${yOf(px)}`);
    return svg("path", { d: `M${points.join(" ")}`, class: COLOURS[place] ?? "faint" });
  });
  const mark = svg("path", { d: `M${xOf(apex.ms)} 0V${HEIGHT}`, class: "faint apex" });
  byId("curves").replaceChildren(mark, ...lines.reverse());
  const legend = COLOURS.map((className, place) => html("li", { className }, regions[place].name));
  byId("regions").replaceChildren(...legend);
}
