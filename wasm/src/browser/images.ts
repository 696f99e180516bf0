/** In the worker: folders of frames, and animated images. */
import { MicroexprError } from "../errors.ts";
import { Deferred, type OpenSource } from "../platform.ts";
import { checkMeanRate, needsRate, onePicture } from "../video-rules.ts";
import { nameOf, sequenceOf } from "./order.ts";
import { PixelReader } from "./pixels.ts";

function refuse(message: string): never {
  throw new MicroexprError("input", message);
}

/** Such a browser gives a JPEG's planes and its EXIF orientation, at under half a bitmap's cost. */
const keepsPlanes = () => typeof ImageDecoder !== "undefined" && "rotation" in VideoFrame.prototype;

async function planesOf(jpeg: Blob): Promise<VideoFrame> {
  const data = await jpeg.arrayBuffer();
  const decoder = new ImageDecoder({ type: jpeg.type, data, colorSpaceConversion: "none" });
  try {
    return (await decoder.decode()).image;
  } finally {
    decoder.close();
  }
}

function pictureOf(image: Blob): Promise<VideoFrame | ImageBitmap> {
  const asBitmap = () => createImageBitmap(image, { colorSpaceConversion: "none" });
  // The type comes from the name, which may be wrong.
  return image.type === "image/jpeg" && keepsPlanes()
    ? planesOf(image).catch(asBitmap)
    : asBitmap();
}

function* readImages(images: Blob[], timesMs: number[]): Generator<Deferred> {
  const reader = new PixelReader();
  for (const [index, image] of images.entries()) {
    const fail = () =>
      refuse(`${nameOf(image) ?? `frame ${index}`} is damaged, or is not an image`);
    yield new Deferred(timesMs[index], async () => reader.take(await pictureOf(image).catch(fail)));
  }
}

export function openFolder(files: Blob[], fps: number | undefined): OpenSource {
  const { images, ticks, usualFps, refusal } = sequenceOf(files);
  if (images.length === 0) refuse("expected JPEG, PNG or BMP frames, but these files have none");
  if (images.length === 1) throw onePicture();
  if (refusal) throw refusal;
  const rate = fps ?? usualFps;
  if (rate === undefined) throw needsRate("a folder");
  const [folder] = ((images[0] as Partial<File>).webkitRelativePath ?? "").split("/");
  const timesMs = ticks.map((tick) => (tick * 1000) / rate);
  return { name: folder || null, frames: readImages(images, timesMs), totalFrames: images.length };
}

async function* readAnimation(
  decoder: ImageDecoder,
  count: number,
  isRetimed: boolean,
): AsyncGenerator<Deferred> {
  const reader = new PixelReader();
  const timesMs: number[] = [];
  try {
    for (let frameIndex = 0; frameIndex < count; frameIndex++) {
      const { image } = await decoder
        .decode({ frameIndex })
        .catch(() => refuse(`the animation is cut off or damaged near frame ${frameIndex}`));
      const ms = image.timestamp / 1000;
      timesMs.push(ms);
      const frame = await reader.take(image);
      yield new Deferred(ms, () => frame);
    }
    if (!isRetimed) checkMeanRate(timesMs);
  } finally {
    decoder.close();
  }
}

/** For a file whose type is that of an image. Gives nothing where this browser cannot tell more. */
export async function openAnimation(
  file: Blob,
  name: string | null,
  isRetimed: boolean,
): Promise<OpenSource | void> {
  const { type } = file;
  if (typeof ImageDecoder === "undefined" || !(await ImageDecoder.isTypeSupported(type))) {
    if (type === "image/gif") return;
    throw onePicture();
  }
  const decoder = new ImageDecoder({ type, data: await file.arrayBuffer() });
  await Promise.all([decoder.tracks.ready, decoder.completed]).catch(() =>
    refuse(`${name ?? "the file"} is damaged, or is not an image`),
  );
  const totalFrames = decoder.tracks.selectedTrack?.frameCount ?? 0;
  if (totalFrames > 1)
    return { name, frames: readAnimation(decoder, totalFrames, isRetimed), totalFrames };
  decoder.close();
  throw onePicture();
}
