/** In the worker: gets at the bytes of the browser's pictures. */
import { isFrame } from "../frame.ts";
import type { ColourMatrix, Frame, PixelFormat, TimedFrame } from "../types.ts";
import { isSameShape } from "../video-rules.ts";
import type { Parcel } from "./protocol.ts";

/** The formats that the core takes as they come. It has no use for alpha. */
const FORMATS: Record<string, PixelFormat | undefined> = {
  I420: "I420",
  I420A: "I420",
  I422: "I420", // by every other row of its chroma
  NV12: "NV12",
  RGBA: "RGBA",
  RGBX: "RGBA",
};

export function matrixOf({ matrix }: VideoColorSpaceInit): ColourMatrix {
  if (matrix === "bt709") return "bt709";
  return matrix?.startsWith("bt2020") ? "bt2020" : "bt601";
}

export const isVideoFrame = (picture: unknown): picture is VideoFrame =>
  typeof VideoFrame !== "undefined" && picture instanceof VideoFrame;

export function discard({ picture }: Parcel): void {
  if (!isFrame(picture)) picture.close();
}

/** A frame that it gives lasts until it is asked for the next. */
export class PixelReader {
  #bytes = new Uint8Array();
  #context: OffscreenCanvasRenderingContext2D | undefined;

  readonly #keepsSize: boolean;
  #usual: { width: number; height: number } | undefined;

  /** A recorder short of bandwidth changes its size, and a face would seem to jump. */
  constructor({ keepsSize = false } = {}) {
    this.#keepsSize = keepsSize;
  }

  async unpack({ picture, ms, landmarks }: Parcel): Promise<TimedFrame> {
    return { ...(isFrame(picture) ? picture : await this.take(picture)), ms, landmarks };
  }

  /** Reads the picture, and closes it. */
  async take(picture: VideoFrame | ImageBitmap): Promise<Frame> {
    try {
      if (!isVideoFrame(picture)) return this.#draw(picture, picture.width, picture.height);
      const format = FORMATS[picture.format ?? ""];
      const size = this.#keepsSize && this.#usualSize(picture);
      if (size) return this.#draw(picture, size.width, size.height);
      if (format) return await this.#copy(picture, format);
      return this.#draw(picture, picture.displayWidth, picture.displayHeight);
    } finally {
      picture.close();
    }
  }

  /** The size of the frames before, if this one has another but shows the same view. */
  #usualSize({ displayWidth: width, displayHeight: height }: VideoFrame) {
    const usual = this.#usual;
    if (usual && isSameShape(usual.width / usual.height, width / height)) {
      return usual.width === width && usual.height === height ? undefined : usual;
    }
    this.#usual = { width, height };
    return undefined;
  }

  async #copy(frame: VideoFrame, format: PixelFormat): Promise<Frame> {
    const size = frame.allocationSize();
    if (size > this.#bytes.length) this.#bytes = new Uint8Array(size);
    const layout = await frame.copyTo(this.#bytes);
    if (frame.format === "I422") for (const plane of layout.slice(1)) plane.stride *= 2;
    const { width, height } = frame.visibleRect!;
    // Only some browsers have these two. The display size is that after turning.
    const { rotation = 0, flip = false } = frame as { rotation?: number; flip?: boolean };
    const shape = frame.displayWidth / frame.displayHeight;
    return {
      data: this.#bytes,
      width,
      height,
      format,
      layout,
      limitedRange: format !== "RGBA" && !frame.colorSpace.fullRange,
      matrix: matrixOf(frame.colorSpace),
      rotation,
      mirrored: flip,
      pixelAspect: ((rotation % 180 === 0 ? shape : 1 / shape) * height) / width,
    };
  }

  #draw(image: CanvasImageSource, width: number, height: number): Frame {
    if (this.#context?.canvas.width !== width || this.#context.canvas.height !== height) {
      const canvas = new OffscreenCanvas(width, height);
      this.#context = canvas.getContext("2d", { willReadFrequently: true })!;
      this.#context.globalCompositeOperation = "copy";
    }
    this.#context.drawImage(image, 0, 0, width, height);
    return { data: this.#context.getImageData(0, 0, width, height).data, width, height };
  }
}
