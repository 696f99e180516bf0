import type { Vocabulary } from "./core.ts";
import { MicroexprError } from "./errors.ts";
import { Rules } from "./rules.ts";
import { KINDS } from "./stream.ts";
import type { ExpressionEvent, Result } from "./types.ts";

function recordOf(event: ExpressionEvent, { classes, actionUnits }: Vocabulary): Float64Array {
  if (!classes.includes(event.label)) {
    const message = `expected the analyzer that gave the result, but it has no ${event.label}`;
    throw new MicroexprError("argument", message);
  }
  return Float64Array.of(
    ...[event.face, KINDS.indexOf(event.kind), Number(event.truncated), Number(event.uncertain)],
    ...[event.onset, event.apex, event.offset].flatMap(({ frame, ms }) => [frame, ms]),
    classes.indexOf(event.label),
    ...classes.map((name) => event.probabilities[name]),
    ...Object.keys(actionUnits).map((name) => event.actionUnits[name]),
  );
}

/** A result as `microexpr analyze --csv` prints it. `analyzer` is the one that gave it. */
export function toCsv({ input, events, unjudged }: Result, analyzer: Vocabulary): string {
  const rules = new Rules();
  const { exports } = rules;
  for (const name of analyzer.classes) rules.check(exports.add_class(rules.give(name)));
  for (const name of Object.keys(analyzer.actionUnits)) {
    rules.check(exports.add_action_unit(Number(name.slice("AU".length))));
  }
  rules.check(exports.start_csv(rules.give(input ?? "")));
  for (const event of events) exports.write_event(rules.give(recordOf(event, analyzer)));
  if (events.length === 0) exports.write_no_event();
  for (const { face, reason, fromMs, toMs } of unjudged) {
    rules.check(exports.write_unjudged(face, rules.give(reason), fromMs, toMs));
  }
  return rules.text(rules.check(exports.finish_csv()));
}
