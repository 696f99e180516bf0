/** The results as the command line's `--json` and `--csv` print them. */
import type { Result } from "microexpr";
import Papa from "papaparse";
import type { Vocabulary } from "./take.ts";

const COLUMNS = [
  ...["input", "type", "note", "face", "onset_ms", "apex_ms", "offset_ms"],
  ...["onset_frame", "apex_frame", "offset_frame", "kind", "truncated", "uncertain"],
  ...["label", "probability"],
];

/** What a spreadsheet would run; such a cell gets a leading apostrophe. */
const FORMULA = /^[' ]*[=+\-@\t\r]/;

export function toJson(result: Result): string {
  const events = result.events.map((event) => ({ ...event, evidence: undefined }));
  return JSON.stringify({ ...result, events }) + "\n";
}

export function toCsv({ input, events, unjudged }: Result, vocabulary: Vocabulary): string {
  const { classes } = vocabulary;
  const units = Object.keys(vocabulary.actionUnits);
  const fields = [...COLUMNS, ...classes.map((name) => `p_${name}`), ...units];
  const data: unknown[][] = events.map(({ onset, apex, offset, probabilities, ...event }) => [
    ...[input, "event", "", event.face, onset.ms, apex.ms, offset.ms],
    ...[onset.frame, apex.frame, offset.frame, event.kind, event.truncated, event.uncertain],
    ...[event.label, probabilities[event.label]],
    ...classes.map((name) => probabilities[name]),
    ...units.map((name) => event.actionUnits[name]),
  ]);
  if (events.length === 0) data.push([input, "none"]);
  for (const { reason, face, fromMs, toMs } of unjudged) {
    data.push([input, "unjudged", reason, face, fromMs, "", toMs]);
  }
  return Papa.unparse({ fields, data }, { newline: "\n", escapeFormulae: FORMULA }) + "\n";
}
