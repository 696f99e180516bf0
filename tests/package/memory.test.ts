import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MicroexprError, createAnalyzer } from "microexpr";
import { repository } from "../support/index.ts";

interface Allocator {
  allocate(bytes: number): number;
  release(block: number): void;
}

const MEMORY_SECTION = 5;
/** 1024 pages of 64 KiB, in as many bytes of LEB128 as the module's own limit takes. */
const SMALL_LIMIT = [0x80, 0x88, 0x00];

/** The limit is the last thing in its section. */
function withSmallMemory(wasm: Buffer): Buffer {
  let at = 8;
  const readNumber = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value += (wasm[at] & 0x7f) << shift;
      if (wasm[at++] < 0x80) return value;
    }
  };
  for (let section; section !== MEMORY_SECTION;) {
    section = readNumber();
    const size = readNumber();
    at += size;
  }
  wasm.set(SMALL_LIMIT, at - SMALL_LIMIT.length);
  return wasm;
}

/** Takes all the memory there is, but for one stretch of `spareBytes`. */
function exhaust(heap: Allocator, spareBytes: number): number[] {
  const [spare, taken] = [heap.allocate(spareBytes), [] as number[]];
  for (let bytes = 1 << 24; bytes >= 16; bytes /= 4)
    for (let block; (block = heap.allocate(bytes));) taken.push(block);
  heap.release(spare);
  return taken;
}

/** A texture whose lower half moves by `shift` pixels. */
function frame(shift: number, ms: number) {
  const data = Uint8Array.from({ length: 4 * 128 * 128 }, (_, i) => {
    const [x, y] = [(i >> 2) % 128, i >> 9];
    const moved = y + shift * Math.exp(-((x - 44) ** 2 + (y - 86) ** 2) / 200);
    return 128 + 45 * Math.sin(x / 2.3 + Math.sin(moved / 5)) + 45 * Math.sin(moved / 1.9 + x / 7);
  });
  const points = [
    [42, 39],
    [86, 39],
    [64, 66],
    [47, 88],
    [81, 88],
  ];
  return { data, width: 128, height: 128, ms, landmarks: points.map(([x, y]) => ({ x, y })) };
}

test("a call that runs out of memory says so, and the analyzer goes on working", async (t) => {
  const wasm = withSmallMemory(readFileSync(join(repository, "dist", "microexpr.wasm")));
  const { mock } = t.mock.method(WebAssembly, "instantiate");
  const analyzer = await createAnalyzer({ wasm });
  const made = (await mock.calls.at(-1)?.result) as unknown as { instance: { exports: Allocator } };
  const heap = made.instance.exports;
  const frames = [frame(0, 0), frame(3, 200)];
  const landmarks = frames.map((each) => each.landmarks);
  const analyze = () => analyzer.analyze(frames, { single: true, landmarks });
  const expected = await analyze();
  assert.equal(expected.events.length, 1);

  let failures = 0;
  for (let spareBytes = 1024; ; spareBytes = Math.round(1.5 * spareBytes), failures++) {
    const taken = exhaust(heap, spareBytes);
    const outcome = await analyze().catch((error: unknown) => error);
    const pushed = await analyzer.push(frames[0], 2 * failures).catch((error: unknown) => error);
    for (const block of taken) heap.release(block);
    for (const error of [outcome, pushed].filter((each) => each instanceof Error))
      assert.ok(error instanceof MicroexprError && error.code === "memory", String(error));
    await analyzer.push(frames[0], 2 * failures + 1);
    await analyzer.reset();
    assert.deepEqual(await analyze(), expected);
    if (!(outcome instanceof Error)) break;
  }
  assert.ok(failures > 10, `${failures} failures`);
});
