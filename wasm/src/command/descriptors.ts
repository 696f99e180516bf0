/** Open files, folders and streams. A failure is thrown as Node's are, with a `code`. */
import * as fs from "node:fs";
import { isatty } from "node:tty";

/** A call whose method is missing fails. */
export interface Descriptor {
  read?(into: Uint8Array): number;
  write?(bytes: Uint8Array): number;
  /** Gives the new position. */
  seek?(offset: number, from: "start" | "current" | "end"): number;
  stat?(): fs.BigIntStats;
  close?(): void;
  isTerminal?: boolean;
  /** A folder's, and its listing. */
  path?: string;
  names?: string[];
}

export function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

const RETRY_MS = 2;

/** A pipe that another program made non-blocking must be waited for. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

export function streamOf(
  fd: number,
): Required<Pick<Descriptor, "read" | "write" | "stat">> & Descriptor {
  return {
    read: (into) => patiently(() => fs.readSync(fd, into)),
    write: (bytes) => patiently(() => fs.writeSync(fd, bytes)),
    stat: () => fs.fstatSync(fd, { bigint: true }),
    isTerminal: isatty(fd),
  };
}

/** Node cannot seek, so a file's position is kept here. */
export function openFile(path: string, flags: number): Descriptor {
  const fd = fs.openSync(path, flags);
  const stream = { ...streamOf(fd), close: () => fs.closeSync(fd) };
  if (stream.stat().isDirectory()) return { ...stream, path, names: fs.readdirSync(path) };
  if (!stream.stat().isFile()) return stream;
  let position = 0;
  const advance = (count: number) => ((position += count), count);
  return {
    ...stream,
    read: (into) => advance(fs.readSync(fd, into, 0, into.length, position)),
    write: (bytes) => advance(fs.writeSync(fd, bytes, 0, bytes.length, position)),
    seek(offset, from) {
      const origin = { start: 0, current: position, end: Number(stream.stat().size) }[from];
      return origin + offset < 0 ? fail("EINVAL") : (position = origin + offset);
    },
  };
}
