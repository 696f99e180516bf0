/**
 * An MP4's edit list (ISO 14496-12, 8.6.6), with which phones and QuickTime trim a video and keep
 * its frames. mediabunny heeds only where the first edit starts.
 */
import { MicroexprError } from "../errors.ts";

/** Takes mediabunny's timestamp to the time at which the frame is shown, if it is, in seconds. */
export type Timing = (timestampS: number) => number | undefined;

interface Edit {
  fromS: number;
  toS: number;
  /** What the edits before it left out. */
  skippedS: number;
}

/** Less than any clock's tick, and more than rounding does. */
const SLACK_S = 1e-7;
const EMPTY_EDIT = -1;

const viewOf = async (box: Blob) => new DataView(await box.arrayBuffer());

/** The contents of the boxes of a type, among those that `parent` holds. */
async function* boxesIn(parent: Blob, type: string): AsyncGenerator<Blob, undefined> {
  for (let at = 0, size; at + 16 <= parent.size; at += size) {
    const header = await viewOf(parent.slice(at, at + 16));
    const isLarge = header.getUint32(0) === 1;
    size = isLarge ? Number(header.getBigUint64(8)) : header.getUint32(0);
    if (size < 8) return;
    if (new TextDecoder().decode(header.buffer.slice(4, 8)) !== type) continue;
    yield parent.slice(at + (isLarge ? 16 : 8), at + size);
  }
}

async function boxAt(parent: Blob | undefined, ...path: string[]): Promise<Blob | undefined> {
  for (const type of path) parent &&= (await boxesIn(parent, type).next()).value;
  return parent;
}

/** What follows a header's two dates: a track's number, or a clock's ticks a second. */
async function numberIn(header: Blob | undefined): Promise<number> {
  const view = header && (await viewOf(header));
  return view?.getUint32(view.getUint8(0) === 1 ? 20 : 12) ?? NaN;
}

function entriesOf(list: DataView): [movieTicks: number, mediaTick: number][] {
  const isWide = list.getUint8(0) === 1;
  return Array.from({ length: list.getUint32(4) }, (_, index) => {
    const at = 8 + index * (isWide ? 20 : 12);
    return isWide
      ? [Number(list.getBigUint64(at)), Number(list.getBigInt64(at + 8))]
      : [list.getUint32(at), list.getInt32(at + 4)];
  });
}

async function editsOf(track: Blob, movieRate: number): Promise<Edit[]> {
  const list = await boxAt(track, "edts", "elst");
  const mediaRate = await numberIn(await boxAt(track, "mdia", "mdhd"));
  const edits: Edit[] = [];
  let shownS = 0;
  let originS: number | undefined;
  for (const [movieTicks, mediaTick] of list ? entriesOf(await viewOf(list)) : []) {
    if (mediaTick !== EMPTY_EDIT) {
      originS ??= mediaTick / mediaRate - shownS;
      const fromS = mediaTick / mediaRate - originS;
      const toS = fromS + (movieTicks / movieRate || Infinity);
      edits.push({ fromS, toS, skippedS: fromS - shownS });
    }
    shownS += movieTicks / movieRate;
  }
  return edits;
}

function timingFrom(edits: Edit[]): Timing {
  if (edits.length === 0) return fromZero;
  if (edits.some(({ fromS }, index) => fromS < edits[index - 1]?.fromS)) {
    const message = "this video was edited to play its parts in another order; export it again";
    throw new MicroexprError("input", message);
  }
  return (timeS) => {
    const edit = edits.find(({ fromS, toS }) => timeS > fromS - SLACK_S && timeS < toS - SLACK_S);
    return edit && timeS - edit.skippedS;
  };
}

/** For a video with no edit list. */
export const fromZero: Timing = (timeS) => (timeS >= 0 ? timeS : undefined);

export async function timingOf(file: Blob, trackNumber: number): Promise<Timing> {
  const stored = await boxAt(file, "moov");
  const movie = stored && new Blob([await stored.arrayBuffer()]);
  // The list of a file in fragments was written before its length was known.
  if (!movie || (await boxAt(movie, "mvex"))) return fromZero;
  for await (const track of boxesIn(movie, "trak")) {
    if ((await numberIn(await boxAt(track, "tkhd"))) !== trackNumber) continue;
    return timingFrom(await editsOf(track, await numberIn(await boxAt(movie, "mvhd"))));
  }
  return fromZero;
}
