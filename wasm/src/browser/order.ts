/** A folder's files as the frames of a clip, by the command line's rules (docs/formats.md). */

const IMAGE_NAME = /^[^.].*\.(jpe?g|png|bmp|webp|avif)$/i;
const NAMES_THE_START = /onset|neutral/i;

export const nameOf = (file: Blob) => (file as Partial<File>).name;

/**
 * The images among a folder's files, in the order in which they are analysed: by the numbers in
 * their names. Blobs without names stay as they are.
 */
export function orderFrames<Image extends Blob>(files: Iterable<Image>): Image[] {
  const images = [...files].filter((file) => IMAGE_NAME.test(nameOf(file) ?? "unnamed.png"));
  const collator = new Intl.Collator("en", { numeric: true });
  images.sort((a, b) => collator.compare(nameOf(a) ?? "", nameOf(b) ?? ""));
  if (images.length !== 2 || frameNumbers(images)) return images;
  // By the alphabet, apex.png would come before onset.png.
  const [first, second] = images.map((image) => NAMES_THE_START.test(nameOf(image) ?? ""));
  return second && !first ? images.reverse() : images;
}

/** The first number in which ordered images' names differ, if it rises from each to the next. */
export function frameNumbers(images: Blob[]): number[] | undefined {
  const names = images.map((image) => nameOf(image)?.toLowerCase() ?? "");
  const [first, last] = [names[0], names[names.length - 1]];
  let start = 0;
  while (start < first.length && first[start] === last[start]) start++;
  while (start > 0 && /\d/.test(first[start - 1])) start--;
  const numbers = names.map((name) => parseInt(name.slice(start)));
  const rises = numbers.every((number, index) => number > (numbers[index - 1] ?? -1));
  return rises ? numbers : undefined;
}
