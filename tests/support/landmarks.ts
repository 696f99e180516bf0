import { readFileSync } from "node:fs";
import { join } from "node:path";
import { microexpr, scratch } from "./index.ts";

export interface Point {
  x: number;
  y: number;
}

/** Runs `microexpr landmarks`, and gives the points of each frame that has a row. */
export function findLandmarks(input: string): Map<number, Point[]> {
  const output = join(scratch(), "landmarks.csv");
  microexpr(["landmarks", input, "-o", output]);
  const [header = "", ...rows] = readFileSync(output, "utf8").trim().split(/\r?\n/);
  const columns = header.split(",");
  const count = columns.filter((name) => name.startsWith("x_")).length;
  const places = new Map(columns.map((name, place) => [name, place]));
  return new Map(
    rows.map((row) => {
      const cells = row.split(",");
      const cell = (name: string) => Number(cells[places.get(name) ?? -1]);
      const point = (_: unknown, index: number) => ({
        x: cell(`x_${index}`),
        y: cell(`y_${index}`),
      });
      return [cell("frame"), Array.from({ length: count }, point)];
    }),
  );
}

/** The mean distance between two sets of points; NaN if either is missing. */
export function meanDistance(first: Point[] = [], second: Point[] = []): number {
  const distance = ({ x, y }: Point, index: number) =>
    Math.hypot(x - (second[index]?.x ?? NaN), y - (second[index]?.y ?? NaN));
  return first.map(distance).reduce((sum, each) => sum + each, 0) / first.length;
}
