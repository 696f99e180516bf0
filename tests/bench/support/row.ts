/** What a benchmark in TypeScript needs: to measure a program, and to report a row. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Argument,
  type RunOptions,
  buildFolder,
  runOk,
  scratch,
} from "../../support/index.ts";

export interface Row {
  work: string;
  peer: string;
  ms: number;
  peerMs: number;
  /** The least speed, `peerMs / ms`, that the project holds itself to. */
  goal?: number;
  /** Peak resident memory. */
  mb?: number;
  peerMb?: number;
  /** The figures from which `asGood` follows; ours first. */
  answers: string;
  asGood: boolean;
}

export interface Cost {
  stdout: string;
  bytes: Buffer;
  /** Processor time, children's included. */
  ms: number;
  wallMs: number;
  /** Of the largest process. */
  mb: number;
}

/** Runs a whole program, which must succeed. */
export function measure(command: string, args: Argument[], options?: RunOptions): Cost {
  const file = join(scratch(), "cost.json");
  const wrapper = join(buildFolder, "tests", "bench", "bench_measure");
  const { stdout, bytes } = runOk(wrapper, [file, command, ...args], options);
  return { ...(JSON.parse(readFileSync(file, "utf8")) as Cost), stdout, bytes };
}

export function report(row: Row): void {
  console.log(JSON.stringify(row));
}

/** The best of some rounds for each side. They take turns, so that other load hits all alike. */
export function race<T>(sides: (() => T)[], timeOf: (outcome: T) => number, rounds = 3): T[] {
  const outcomes = Array.from({ length: rounds }, () => sides.map((side) => side()));
  return sides.map(
    (_, side) => outcomes.map((round) => round[side]).sort((a, b) => timeOf(a) - timeOf(b))[0],
  );
}
