/** Checks what C cannot: that a frame is made of the right types, and its planes lie in its data. */
import type { Block, Core } from "./core.ts";
import { MicroexprError } from "./errors.ts";
import type { ColourMatrix, Frame, PixelFormat, PlaneLayout, Point } from "./types.ts";

/** In the order of the C interface's enumerations. */
export const FORMATS: readonly PixelFormat[] = ["I420", "NV12", "GREY", "RGBA"];
export const MATRICES: readonly ColourMatrix[] = ["bt601", "bt709", "bt2020"];

export interface Plane extends PlaneLayout {
  rowBytes: number;
  rows: number;
}

export const isFrame = (picture: unknown): picture is Frame =>
  ArrayBuffer.isView((picture as Frame | undefined)?.data);

/** A frame as a plain object. Spreading would not do: an `ImageData` inherits its fields. */
export function fieldsOf(frame: Frame): Frame {
  return { ...frame, data: frame?.data, width: frame?.width, height: frame?.height };
}

function refuse(message: string): never {
  throw new MicroexprError("argument", message);
}

/** The place of `name` in FORMATS or MATRICES. */
function numberOf<Name extends string>(name: Name, names: readonly Name[]): number {
  if (!names.includes(name)) refuse(`expected one of ${names.join(", ")}, but got ${name}`);
  return names.indexOf(name);
}

/** The planes of a picture whose rows and planes follow each other directly. */
export function packedPlanes(format: PixelFormat, width: number, height: number): Plane[] {
  const [halfWidth, halfHeight] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const luma = { rowBytes: width, rows: height };
  const chroma = { rowBytes: halfWidth, rows: halfHeight };
  const shapes = {
    I420: [luma, chroma, chroma],
    NV12: [luma, { rowBytes: 2 * halfWidth, rows: halfHeight }],
    GREY: [luma],
    RGBA: [{ rowBytes: 4 * width, rows: height }],
  };
  let offset = 0;
  return shapes[format].map((shape) => {
    const plane = { ...shape, offset, stride: shape.rowBytes };
    offset += shape.rowBytes * shape.rows;
    return plane;
  });
}

/** How many bytes of data the planes need. */
export function extentOf(planes: readonly Plane[]): number {
  return Math.max(...planes.map((p) => p.offset + p.stride * (p.rows - 1) + p.rowBytes));
}

/** Whether it reaches C as the same number. */
const isCount = (value: number | undefined) =>
  value !== undefined && (value | 0) === value && value >= 0;

export function checkData(frame: Frame): void {
  if (isFrame(frame) && frame.data.BYTES_PER_ELEMENT === 1) return;
  refuse(
    "expected a frame { data, width, height } whose data is a Uint8Array or Uint8ClampedArray",
  );
}

function planesOf(frame: Frame): Plane[] {
  checkData(frame);
  const { data, width, height, format = "RGBA", layout } = frame;
  numberOf(format, FORMATS);
  if (!isCount(width) || !isCount(height)) {
    refuse(`expected a frame's size in whole pixels, but got ${width} x ${height}`);
  }
  const planes = packedPlanes(format, width, height).map((plane, index) => {
    if (!layout) return plane;
    const { offset, stride } = layout[index] ?? {};
    if (!isCount(offset) || !isCount(stride)) {
      refuse(`expected layout[${index}] to have an offset and a stride in whole bytes`);
    }
    return { ...plane, offset, stride };
  });
  const needed = extentOf(planes);
  if (data.length < needed) {
    refuse(
      `a ${width} x ${height} frame in ${format} needs ${needed} bytes, but has ${data.length}`,
    );
  }
  return planes;
}

/** Makes it the frame that the module's next call works on, with its pixels copied into `room`. */
export function describeFrame({ exports }: Core, frame: Frame, room: Block): void {
  const planes = planesOf(frame);
  const { width, height, format = "RGBA", matrix = "bt601" } = frame;
  const limitedRange = frame.limitedRange ?? (format === "I420" || format === "NV12");
  const pixels = room.fill(frame.data.subarray(0, extentOf(planes)));
  exports.set_picture(
    numberOf(format, FORMATS),
    width,
    height,
    limitedRange,
    numberOf(matrix, MATRICES),
  );
  planes.forEach(({ offset, stride }, index) => exports.set_plane(index, pixels + offset, stride));
  exports.set_orientation(frame.rotation ?? 0, frame.mirrored ?? false, frame.pixelAspect ?? 1);
}

/** Points as C holds them. */
export function packPoints(points: readonly Point[]): Uint8Array {
  const isPoint = (point?: Point) => Number.isFinite(point?.x) && Number.isFinite(point?.y);
  if (!(points instanceof Array) || ![...points].every(isPoint)) {
    refuse("expected a frame's landmarks as an array of { x, y }, with finite numbers of pixels");
  }
  return new Uint8Array(Float32Array.from(points.flatMap(({ x, y }) => [x, y])).buffer);
}
