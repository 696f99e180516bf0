/** The clip's picture, with the faces that are being followed. */
import type { Face, Point } from "microexpr";
import { byId, say, showPlaying, svg } from "./dom.ts";
import type { Player } from "./players.ts";
import type { Take } from "./take.ts";
import { labelOf, sentence } from "./words.ts";

/** How much of each side a corner's bracket covers. */
const BRACKET_SHARE = 0.18;

function bracketsAround(corners: Point[]): string {
  const towards = (from: Point, to: Point) =>
    `${from.x + BRACKET_SHARE * (to.x - from.x)} ${from.y + BRACKET_SHARE * (to.y - from.y)}`;
  const bracket = (corner: Point, index: number) => {
    const [before, after] = [corners[(index + 3) % 4], corners[(index + 1) % 4]];
    return `M${towards(corner, before)}L${corner.x} ${corner.y} ${towards(corner, after)}`;
  };
  return corners.map(bracket).join("");
}

function markOf({ id, corners }: Face, look: string, numbered: boolean): Element {
  const mark = svg("g", { class: look });
  mark.append(svg("path", { d: bracketsAround(corners) }));
  if (!numbered) return mark;
  const [left, right] = corners;
  const size = Math.hypot(right.x - left.x, right.y - left.y) / 4;
  const place = { x: (left.x + right.x) / 2, y: (left.y + right.y) / 2, "font-size": size };
  mark.append(svg("text", place, String(id)));
  return mark;
}

export function drawStage(take: Take, player: Player | undefined): void {
  const ms = player?.ms ?? 0;
  const glimpse = take.frames.at(take.indexAt(ms));
  const faces = player && !player.note ? (glimpse?.faces ?? []) : [];
  const events = take.eventsAt(ms);
  const marks = faces.map((face) => {
    const event = events.find((one) => one.face === face.id);
    const look = event ? take.colourOf(event.label) : face.unjudged ? "unjudged" : "resting";
    return markOf(face, look, take.hasSeveralFaces);
  });
  const [width, height] = player?.size ?? [0, 0];
  byId("tracking").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("tracking").replaceChildren(...marks);

  const reason = faces.find((face) => face.unjudged)?.unjudged;
  const hindrance = reason ? `face ${reason}` : glimpse && faces.length === 0 ? "no face" : "";
  say("stage-tag", events.length > 0 ? labelOf(events[0]) : hindrance && sentence(hindrance));
  byId("stage-tag").className = events.length > 0 ? take.colourOf(events[0].label) : "";
  say("stage-note", player?.note ?? "");

  byId<HTMLButtonElement>("play").disabled = !player?.canPlay;
  showPlaying(byId("play"), player?.playing ?? false, "the clip");
  const progress = byId<HTMLProgressElement>("progress");
  if (take.totalFrames) progress.value = take.frames.length / take.totalFrames;
  else progress.removeAttribute("value");
}
