/** On the page: takes hold of a picture as it is now, leaving the slow part to the worker. */
import { MicroexprError } from "../errors.ts";
import { checkData, fieldsOf, isFrame } from "../frame.ts";
import type { Drawable, Frame, Picture } from "../types.ts";
import { moving } from "./channel.ts";
import { isVideoFrame } from "./pixels.ts";
import type { Parcel } from "./protocol.ts";

/** An element's `width` is that of its box, not of its picture. */
function sizeOf(image: Exclude<Drawable, VideoFrame>): [number, number] {
  if ("videoWidth" in image) return [image.videoWidth, image.videoHeight];
  if ("naturalWidth" in image) return [image.naturalWidth, image.naturalHeight];
  const pixels = (side: number | SVGAnimatedLength) =>
    typeof side === "number" ? side : side.baseVal.value;
  return [pixels(image.width), pixels(image.height)];
}

/** A view would take its whole buffer to the worker, or share it if that is shared memory. */
function copyOf(frame: Frame): Frame {
  checkData(frame);
  return { ...fieldsOf(frame), data: new Uint8Array(frame.data) };
}

export class Capturer {
  #context: OffscreenCanvasRenderingContext2D | undefined;

  /** By default a picture goes with its own time. */
  capture(picture: Picture & { ms?: number }, ms = picture?.ms): Parcel {
    const landmarks = (picture as Frame | undefined)?.landmarks;
    if (isFrame(picture)) {
      const frame = copyOf(picture);
      return moving({ picture: frame, ms: ms ?? NaN, landmarks }, [frame.data.buffer]);
    }
    try {
      const held = isVideoFrame(picture) ? picture.clone() : this.#snapshot(picture);
      ms ??= isVideoFrame(held) ? held.timestamp / 1000 : NaN;
      return moving({ picture: held, ms, landmarks }, [held]);
    } catch (cause) {
      const expected = "a frame { data, width, height }, a VideoFrame, or an image that has loaded";
      throw new MicroexprError("argument", `expected ${expected} (${String(cause)})`, { cause });
    }
  }

  #snapshot(image: Exclude<Drawable, VideoFrame>): ImageBitmap {
    const [width, height] = sizeOf(image);
    if (this.#context?.canvas.width !== width || this.#context.canvas.height !== height) {
      this.#context = new OffscreenCanvas(width, height).getContext("2d")!;
    }
    this.#context.drawImage(image, 0, 0, width, height);
    return this.#context.canvas.transferToImageBitmap();
  }
}
