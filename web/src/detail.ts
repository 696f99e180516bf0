/** The chosen event: its label, its loop, and the probabilities behind it. */
import type { ExpressionEvent } from "microexpr";
import { drawCurves } from "./curves.ts";
import { byId, html, say } from "./dom.ts";
import { Loop } from "./loop.ts";
import type { Take } from "./take.ts";
import { percent, time } from "./words.ts";

/** An action unit counts as present from this probability. */
const PRESENT = 0.5;
/** The likeliest action units that are listed; more if more are present. */
const LISTED_UNITS = 4;

const loop = new Loop();
let shown: ExpressionEvent | undefined;

function bar(name: (Node | string)[], share: number, className: string): HTMLElement {
  const row = html(
    "li",
    { className },
    html("span", {}, ...name),
    html("span", {}, percent(share)),
  );
  row.style.setProperty("--share", percent(share));
  return row;
}

function unitBars({ vocabulary }: Take, { actionUnits }: ExpressionEvent): HTMLElement[] {
  return Object.entries(actionUnits)
    .sort(([, a], [, b]) => b - a)
    .filter(([, share], place) => share >= PRESENT || place < LISTED_UNITS)
    .map(([unit, share]) => {
      const name = [`${vocabulary.actionUnits[unit]} `, html("small", {}, unit)];
      return bar(name, share, share >= PRESENT ? "" : "faint");
    });
}

function cautionsOf({ uncertain, truncated, evidence }: ExpressionEvent): string {
  const cautions = [
    uncertain && "This movement fits no label well. Speech, chewing and blinks can look like this.",
    truncated && "Its end was not seen.",
    !evidence?.film.length && "Its pictures were let go of, to save memory.",
  ];
  return cautions.filter(Boolean).join(" ");
}

function fill(take: Take, event: ExpressionEvent): void {
  const { label, probabilities, onset, apex, offset, kind } = event;
  byId("event").querySelector("h2")!.className = take.colourOf(label);
  say("event-label", label);
  say("event-probability", percent(probabilities[label]));
  const tags = [
    kind && `${kind}-expression`,
    event.uncertain && "uncertain",
    take.hasSeveralFaces && `face ${event.face}`,
  ].filter((tag) => typeof tag === "string");
  byId("event-tags").replaceChildren(...tags.map((tag) => html("li", {}, tag)));
  const length = `${event.truncated ? "At least " : ""}${offset.ms - onset.ms} ms`;
  say("event-time", `${length} from ${time(onset.ms)}, strongest at ${time(apex.ms)}`);
  say("event-caution", cautionsOf(event));
  const labels = Object.entries(probabilities).sort(([, a], [, b]) => b - a);
  byId("probabilities").replaceChildren(
    ...labels.map(([name, share]) => bar([name], share, take.colourOf(name))),
  );
  byId("units").replaceChildren(...unitBars(take, event));
  byId("units-part").hidden = !byId("units").firstChild;
  drawCurves(event, event.evidence!.curves);
}

/** `placeholder` is a title and a text for while no event is chosen. */
export function drawDetail(take: Take, placeholder: readonly [string, string]): void {
  say("waiting-title", placeholder[0]);
  say("waiting-text", placeholder[1]);
  byId("waiting").hidden = Boolean(take.chosen);
  byId("event").hidden = !take.chosen;
  if (take.chosen === shown) return;
  shown = take.chosen;
  loop.show(shown?.evidence);
  if (shown) fill(take, shown);
}
