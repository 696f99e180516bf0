/** In the worker: folders of frames, and animated images. */
import { MicroexprError } from "../errors.ts";
import { ONE_PICTURE, type OpenSource, needsRate } from "../platform.ts";
import type { TimedFrame } from "../types.ts";
import { nameOf, sequenceOf } from "./order.ts";
import { PixelReader } from "./pixels.ts";

function refuse(message: string): never {
  throw new MicroexprError("input", message);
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
  const { images, ticks, usualFps, refusal } = sequenceOf(files);
  if (images.length === 0) refuse("expected JPEG, PNG or BMP frames, but these files have none");
  if (images.length === 1) refuse(ONE_PICTURE);
  if (refusal) throw refusal;
  const rate = fps ?? usualFps ?? refuse(needsRate("a folder"));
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
    return type === "image/gif" ? undefined : refuse(ONE_PICTURE);
  }
  const decoder = new ImageDecoder({ type, data: await file.arrayBuffer() });
  await Promise.all([decoder.tracks.ready, decoder.completed]).catch(() =>
    refuse(`${name ?? "the file"} is damaged, or is not an image`),
  );
  const totalFrames = decoder.tracks.selectedTrack?.frameCount ?? 0;
  if (totalFrames > 1) return { name, frames: readAnimation(decoder, totalFrames), totalFrames };
  decoder.close();
  refuse(ONE_PICTURE);
}
