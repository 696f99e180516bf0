/** Benchmarks' results as Markdown. */
import type { Row } from "./row.ts";

export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);
}

export function printCells(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(): void {
  const times = ["Ours, ms", "Peer, ms", "Speed", "Goal"];
  printCells("Work", "Peer", ...times, "Memory, MB", "Answers, ours / the peer's");
  printCells("---", "---", ...times.map(() => "--:"), "--:", "---");
}

export function printRow({ work, peer, ms, peerMs, goal, mb, peerMb, answers, asGood }: Row): void {
  const speed = peerMs / ms;
  const aim = goal ? `${goal}x${speed < goal ? ", **missed**" : ""}` : "";
  const memory = [mb, peerMb].map((value) => (value ? value.toFixed(0) : "-")).join(" / ");
  const verdict = asGood ? answers : `**worse:** ${answers}`;
  printCells(work, peer, figure(ms), figure(peerMs), `${figure(speed)}x`, aim, memory, verdict);
}
