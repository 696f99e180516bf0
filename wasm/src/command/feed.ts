/** A video as the records that ../../command/hosted_source.c reads. */
import { MicroexprError, statusOfError } from "../errors.ts";
import { FORMATS, MATRICES, packedPlanes } from "../frame.ts";
import { probe } from "../node/probe.ts";
import { decode } from "../node/video.ts";
import type { TimedFrame } from "../types.ts";

const FIELD_COUNT = 20;

export type Feed = AsyncGenerator<Uint8Array<ArrayBuffer>, undefined>;

function record(status: number, fields: number[], bytes: ArrayLike<number> = []) {
  const whole = new Uint8Array(8 * FIELD_COUNT + bytes.length);
  new Float64Array(whole.buffer, 0, FIELD_COUNT).set([status, bytes.length, ...fields]);
  whole.set(bytes, 8 * FIELD_COUNT);
  return whole;
}

function frameRecord(frame: Required<TimedFrame>) {
  const { ms, width, height, limitedRange, rotation, mirrored, pixelAspect } = frame;
  const colour = [Number(limitedRange), MATRICES.indexOf(frame.matrix)];
  const picture = [FORMATS.indexOf(frame.format), width, height, ...colour];
  const geometry = [rotation, Number(mirrored), pixelAspect];
  const planes = packedPlanes(frame.format, width, height).flatMap(({ offset, stride }) => [
    offset,
    stride,
  ]);
  return record(0, [0, 0, 0, ms, ...picture, ...geometry, ...planes], frame.data);
}

export async function* feedOf(path: string): Feed {
  try {
    const video = await probe(path);
    yield record(0, [video.frameCount ?? 0, video.fps ?? 0, Number(video.isRaw)]);
    for await (const frame of decode(path, video)) yield frameRecord(frame as Required<TimedFrame>);
    yield record(0, []);
  } catch (error) {
    if (!(error instanceof MicroexprError)) throw error;
    yield record(statusOfError(error), [], new TextEncoder().encode(error.message));
  }
}
