/** For the page: a peer on the last of some photographs, with nothing else loaded. */
import { type Library, openReader } from "./chromium.ts";

export async function start(library: Library) {
  const read = await openReader(library);
  return async (files: FileList): Promise<string | undefined> => {
    const image = await createImageBitmap(files[files.length - 1]);
    return read({ image, width: image.width, height: image.height }, true);
  };
}
