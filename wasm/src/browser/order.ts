/** A folder's files as the frames of a clip. */
import { Rules } from "../rules.ts";

/** What every browser decodes, but for hidden files. */
const IMAGE_NAME = /^[^.].*\.(jpe?g|png|bmp|webp|avif)$/is;

export const nameOf = (file: Blob) => (file as Partial<File>).name;

export interface Sequence<Image> {
  images: Image[];
  /** Each image's time, in frame intervals from the first. */
  ticks: number[];
  /** The rate to assume where none is given. Only two frames have one. */
  usualFps: number | undefined;
  /** Why the images are not one clip's frames, if they are not. */
  refusal: Error | undefined;
}

export function sequenceOf<Image extends Blob>(files: Iterable<Image>): Sequence<Image> {
  const found = [...files].filter((file) => IMAGE_NAME.test(nameOf(file) ?? "unnamed.png"));
  const rules = new Rules();
  const { exports } = rules;
  const names = rules.give(found.map((image) => nameOf(image) ?? "").join("\0"));
  const refusal = exports.arrange_images(names, found.length) ? undefined : rules.error;
  const frames = found.slice(0, exports.frame_count(found.length));
  return {
    images: frames.map((_, index) => found[exports.image_place(index)]),
    ticks: frames.map((_, index) => exports.image_tick(index)),
    usualFps: frames.length === 2 ? exports.pair_fps() : undefined,
    refusal,
  };
}

/**
 * The images among a folder's files, in the order in which they are analysed: by the numbers in
 * their names. Blobs without names stay as they are.
 */
export function orderFrames<Image extends Blob>(files: Iterable<Image>): Image[] {
  return sequenceOf(files).images;
}
