/** Folders of frames and Y4M files, read by the command line's own code. */
import { errorOfStatus } from "../errors.ts";
import { textAt } from "../instance.ts";
import { FORMATS, MATRICES, packedPlanes } from "../frame.ts";
import { Deferred, type OpenSource } from "../platform.ts";
import type { TimedFrame } from "../types.ts";
import createReader, { type ReaderModule } from "./reader.js";

const RECORD_FIELDS = 15;

function errorOf(reader: ReaderModule): Error {
  return errorOfStatus(
    reader._error_status(),
    textAt(reader.HEAPU8.buffer, reader._error_message()),
  );
}

/** Reads the fields in the order that reader.c writes them. The pixels stay where they are. */
function frameAt(memory: Uint8Array, record: number): TimedFrame {
  const [format, width, height, limited, matrix, rotation, mirrored, pixelAspect, ms, ...planes] =
    new Float64Array(memory.buffer, record, RECORD_FIELDS);
  const [start] = planes;
  const layout = packedPlanes(FORMATS[format], width, height).map((_, index) => ({
    offset: planes[2 * index] - start,
    stride: planes[2 * index + 1],
  }));
  return {
    data: memory.subarray(start),
    width,
    height,
    format: FORMATS[format],
    layout,
    limitedRange: limited !== 0,
    matrix: MATRICES[matrix],
    rotation,
    mirrored: mirrored !== 0,
    pixelAspect,
    ms,
  };
}

function* framesOf(reader: ReaderModule): Generator<Deferred> {
  const load = () => {
    if (!reader._load()) throw errorOf(reader);
    return frameAt(reader.HEAPU8, reader._frame_record());
  };
  try {
    while (true) {
      if (!reader._advance()) throw errorOf(reader);
      const record = reader._frame_record();
      if (!record) return;
      yield new Deferred(frameAt(reader.HEAPU8, record).ms, load);
    }
  } finally {
    reader._close_reader();
  }
}

export async function openFolder(path: string, fps: number | undefined): Promise<OpenSource> {
  const reader = await createReader();
  if (!reader.ccall("open_reader", "boolean", ["string", "number"], [path, fps ?? 0])) {
    throw errorOf(reader);
  }
  return {
    name: path,
    frames: framesOf(reader),
    totalFrames: reader._estimate_count() || undefined,
  };
}
