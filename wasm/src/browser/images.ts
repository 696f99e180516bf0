/** In the worker: folders of frames, and animated images. */
import { MicroexprError } from "../errors.ts";
import type { OpenSource } from "../platform.ts";
import type { TimedFrame } from "../types.ts";
import { frameNumbers, nameOf, orderFrames } from "./order.ts";
import { PixelReader } from "./pixels.ts";

/** Two frames with no rate are an onset and an apex, which are typically this far apart. */
const PAIR_FPS = 5;

function refuse(message: string): never {
  throw new MicroexprError("input", message);
}

function refuseOnePicture(): never {
  refuse("expected a clip, but got a single picture; movement takes at least two frames");
}

/** In intervals from the first frame. A gap in the numbering is a gap in time. */
function ticksOf(images: Blob[]): number[] {
  const numbers = frameNumbers(images);
  if (numbers) {
    const rises = numbers.slice(1).map((number, index) => number - numbers[index]);
    const step = rises.reduce((least, rise) => Math.min(least, rise));
    return numbers.map((number) => (number - numbers[0]) / step);
  }
  if (images.length > 2 && images.some((image) => /\d/.test(nameOf(image) ?? ""))) {
    refuse("these are not numbered as frames of one clip; keep only such as img1.jpg, img2.jpg");
  }
  return images.map((_, index) => index);
}

async function* readImages(images: Blob[], timesMs: number[]): AsyncGenerator<TimedFrame> {
  const reader = new PixelReader();
  for (const [index, image] of images.entries()) {
    const bitmap = await createImageBitmap(image, { colorSpaceConversion: "none" }).catch(() =>
      refuse(`${nameOf(image) ?? `frame ${index}`} is damaged, or is not an image`),
    );
    yield { ...(await reader.take(bitmap)), ms: timesMs[index] };
  }
}

export function openFolder(files: Blob[], fps: number | undefined): OpenSource {
  const images = orderFrames(files);
  if (images.length === 0) refuse("expected JPEG, PNG or BMP frames, but these files have none");
  if (images.length === 1) refuseOnePicture();
  const ticks = ticksOf(images);
  const rate = fps ?? (images.length === 2 ? PAIR_FPS : undefined);
  if (!rate) refuse("a folder does not say how fast its frames were recorded; give its fps");
  const [folder] = ((images[0] as Partial<File>).webkitRelativePath ?? "").split("/");
  const timesMs = ticks.map((tick) => (tick * 1000) / rate);
  return { name: folder || null, frames: readImages(images, timesMs), totalFrames: images.length };
}

async function* readAnimation(decoder: ImageDecoder, count: number): AsyncGenerator<TimedFrame> {
  const reader = new PixelReader();
  try {
    for (let frameIndex = 0; frameIndex < count; frameIndex++) {
      const { image } = await decoder
        .decode({ frameIndex })
        .catch(() => refuse(`the animation is cut off or damaged near frame ${frameIndex}`));
      const ms = image.timestamp / 1000;
      yield { ...(await reader.take(image)), ms };
    }
  } finally {
    decoder.close();
  }
}

/** For a file whose type is that of an image. Gives nothing where this browser cannot tell more. */
export async function openAnimation(file: Blob, name: string | null): Promise<OpenSource | void> {
  const { type } = file;
  if (typeof ImageDecoder === "undefined" || !(await ImageDecoder.isTypeSupported(type))) {
    return type === "image/gif" ? undefined : refuseOnePicture();
  }
  const decoder = new ImageDecoder({ type, data: await file.arrayBuffer() });
  await Promise.all([decoder.tracks.ready, decoder.completed]).catch(() =>
    refuse(`${name ?? "the file"} is damaged, or is not an image`),
  );
  const totalFrames = decoder.tracks.selectedTrack?.frameCount ?? 0;
  if (totalFrames > 1) return { name, frames: readAnimation(decoder, totalFrames), totalFrames };
  decoder.close();
  refuseOnePicture();
}
