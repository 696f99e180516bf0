/** Copies an event's evidence out of the module's memory. */
import { type Core, listOf } from "./core.ts";
import type { Pointer } from "./instance.ts";
import type { Evidence } from "./types.ts";

const HEADER_FIELDS = 13;

/** Of the event last taken. Reads the fields in the order that module.c writes them. */
export function evidenceOf(core: Core, stream: Pointer): Evidence | undefined {
  const record = core.exports.event_evidence(stream);
  if (!record) return undefined;
  const header = core.numbers(record, HEADER_FIELDS);
  const [side, attentionSide, featureCount, regionCount, stillCount, pointCount] = header;
  const [plain, magnified, times, movements, flow, attention, features] = header.slice(6);
  const moments = core.numbers(record, HEADER_FIELDS + 2 * stillCount).slice(HEADER_FIELDS);
  const still = (film: Pointer, index: number) =>
    core.rgba(film + index * 4 * side * side, side, side);
  const movementsPx = core.floats(movements, pointCount * regionCount);
  const curves = listOf(regionCount, (region): [string, number[]] => [
    core.text(core.exports.region_name(region)),
    listOf(pointCount, (point) => movementsPx[point * regionCount + region]),
  ]);
  return {
    film: listOf(stillCount, (index) => ({
      frame: moments[2 * index],
      ms: Math.round(moments[2 * index + 1]),
      plain: still(plain, index),
      magnified: still(magnified, index),
    })),
    flow: core.flow(flow, side, side),
    attention: { side: attentionSide, weights: core.floats(attention, attentionSide ** 2) },
    curves: { ms: core.numbers(times, pointCount), movementPx: Object.fromEntries(curves) },
    features: core.floats(features, featureCount),
  };
}
