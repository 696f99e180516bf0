/** Grey pictures made from a formula, and flow files, for the tests of `flow` and `magnify`. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export interface Size {
  width: number;
  height: number;
}

export type Brightness = (x: number, y: number) => number;

export function greyPixels({ width, height }: Size, brightness: Brightness): Buffer {
  const at = (index: number) => brightness(index % width, Math.floor(index / width));
  return Buffer.from(Array.from({ length: width * height }, (_, index) => Math.round(at(index))));
}

/** A full-range Y4M clip with no colour. */
export function greyY4m(size: Size, fps: number, frames: Brightness[]): Buffer {
  const header = `YUV4MPEG2 W${size.width} H${size.height} F${fps}:1 Ip A1:1 Cmono XCOLORRANGE=FULL\n`;
  const bodies = frames.flatMap((frame) => [Buffer.from("FRAME\n"), greyPixels(size, frame)]);
  return Buffer.concat([Buffer.from(header), ...bodies]);
}

export function readFlo(path: string): Size & { values: Float32Array } {
  const bytes = readFileSync(path);
  assert.equal(bytes.toString("latin1", 0, 4), "PIEH");
  const values = new Float32Array(new Uint8Array(bytes.subarray(12)).buffer);
  return { width: bytes.readInt32LE(4), height: bytes.readInt32LE(8), values };
}
