/**
 * The calls of WASI preview 1 that the command makes. `node:wasi` would not do: it grants only whole
 * folders, does not promise to keep a program inside them, and cannot serve a file from JavaScript.
 */
import { type BigIntStats, constants } from "node:fs";
import { resolve } from "node:path";
import { type Descriptor, fail, streamOf } from "./descriptors.ts";
import type { FileSystem } from "./files.ts";

// prettier-ignore
const ERRNO: Record<string, number> = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29,
  EISDIR: 31, ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOSYS: 52,
  ENOTDIR: 54, EPERM: 63, EROFS: 69, ESPIPE: 70, EXDEV: 75,
};
const FILE_TYPE = { unknown: 0, device: 2, folder: 3, file: 4 };
const RIGHTS = { read: 1n << 1n, seekAndTell: (1n << 2n) | (1n << 5n), write: 1n << 6n };
const ALL_RIGHTS = (1n << 29n) - 1n;
/** In the order of WASI's bits. */
const OPEN_FLAGS = [constants.O_CREAT, constants.O_DIRECTORY, constants.O_EXCL, constants.O_TRUNC];
const ORIGINS = ["start", "current", "end"] as const;
const DIRENT_BYTES = 24;
/** What a shell reports of a program that SIGPIPE ended. */
const STATUS_NO_READER = 141;

/** Relative paths come through the second, whose name no real path starts with. */
const WORKING_FOLDER = "/.microexpr-working-folder";
const PREOPENS: Record<number, string | undefined> = { 3: "/", 4: WORKING_FOLDER };

class Exit extends Error {
  constructor(readonly status: number) {
    super();
  }
}

/** The command's memory and descriptors. Pointers come as signed numbers. */
class Guest {
  memory!: WebAssembly.Memory;
  readonly descriptors: (Descriptor | undefined)[] = [
    ...[0, 1, 2].map(streamOf),
    { path: "/" },
    { path: process.cwd() },
  ];

  at(fd: number): Descriptor {
    return this.descriptors[fd] ?? fail("EBADF");
  }

  bytes(pointer: number, length: number): Buffer {
    return Buffer.from(this.memory.buffer, pointer >>> 0, length);
  }

  setCount(pointer: number, count: number): void {
    this.bytes(pointer, 4).writeUInt32LE(count);
  }

  setWords(pointer: number, words: (bigint | number)[]): void {
    this.bytes(pointer, 8 * words.length).set(
      Buffer.from(BigUint64Array.from(words, BigInt).buffer),
    );
  }

  path(fd: number, pointer: number, length: number): string {
    return resolve(this.at(fd).path ?? fail("ENOTDIR"), this.bytes(pointer, length).toString());
  }

  /** Reads into, or writes from, a list of buffers until one falls short. */
  transfer(list: number, count: number, move: (bytes: Uint8Array) => number): number {
    let total = 0;
    for (let index = 0; index < count; index++) {
      const entry = this.bytes(list + 8 * index, 8);
      const bytes = this.bytes(entry.readUInt32LE(0), entry.readUInt32LE(4));
      const moved = bytes.length > 0 ? move(bytes) : 0;
      total += moved;
      if (moved < bytes.length) break;
    }
    return total;
  }
}

function typeOf(stats?: BigIntStats): number {
  if (stats?.isFile()) return FILE_TYPE.file;
  if (stats?.isDirectory()) return FILE_TYPE.folder;
  return stats?.isCharacterDevice() ? FILE_TYPE.device : FILE_TYPE.unknown;
}

function filestatOf(stats: BigIntStats): (bigint | number)[] {
  const { dev, ino, nlink, size, atimeNs, mtimeNs, ctimeNs } = stats;
  return [dev, ino, typeOf(stats), nlink, size, atimeNs, mtimeNs, ctimeNs];
}

function textListCalls(guest: Guest, name: string, texts: string[]) {
  const items = texts.map((text) => Buffer.from(`${text}\0`));
  return {
    [`${name}_sizes_get`](count: number, size: number) {
      guest.setCount(count, items.length);
      guest.setCount(size, Buffer.concat(items).length);
    },
    [`${name}_get`](pointers: number, text: number) {
      for (const [index, item] of items.entries()) {
        guest.setCount(pointers + 4 * index, text);
        text += item.copy(guest.bytes(text, item.length));
      }
    },
  };
}

/** Entries from number `first` on. The last may be cut short, and is then asked for again. */
function listInto(room: Buffer, names: string[], first: number): number {
  let filled = 0;
  for (let index = first; index < names.length && filled < room.length; index++) {
    const entry = Buffer.concat([Buffer.alloc(DIRENT_BYTES), Buffer.from(names[index])]);
    entry.writeBigUInt64LE(BigInt(index + 1), 0); // where the next one is
    entry.writeBigUInt64LE(BigInt(index + 1), 8); // an inode of 0 would be looked up
    entry.writeUInt32LE(entry.length - DIRENT_BYTES, 16);
    filled += entry.copy(room, filled);
  }
  return filled;
}

const descriptorCalls = (guest: Guest) => ({
  fd_read(fd: number, list: number, count: number, result: number) {
    const move = (bytes: Uint8Array) => guest.at(fd).read?.(bytes) ?? fail("EBADF");
    guest.setCount(result, guest.transfer(list, count, move));
  },
  fd_write(fd: number, list: number, count: number, result: number) {
    const move = (bytes: Uint8Array) => guest.at(fd).write?.(bytes) ?? fail("EBADF");
    guest.setCount(result, guest.transfer(list, count, move));
  },
  fd_seek(fd: number, offset: bigint, origin: number, result: number) {
    const position = guest.at(fd).seek?.(Number(offset), ORIGINS[origin]) ?? fail("ESPIPE");
    guest.setWords(result, [position]);
  },
  fd_readdir(fd: number, room: number, size: number, first: bigint, result: number) {
    const names = guest.at(fd).names ?? fail("ENOTDIR");
    guest.setCount(result, listInto(guest.bytes(room, size), names, Number(first)));
  },
  fd_close(fd: number) {
    guest.at(fd).close?.();
    guest.descriptors[fd] = undefined;
  },
  /** A terminal is a device that cannot seek. */
  fd_fdstat_get(fd: number, result: number) {
    const rights = guest.at(fd).isTerminal ? ALL_RIGHTS & ~RIGHTS.seekAndTell : ALL_RIGHTS;
    guest.setWords(result, [typeOf(guest.at(fd).stat?.()), rights, ALL_RIGHTS]);
  },
  fd_filestat_get(fd: number, result: number) {
    guest.setWords(result, filestatOf(guest.at(fd).stat?.() ?? fail("EBADF")));
  },
  fd_prestat_get(fd: number, result: number) {
    guest.setCount(result, 0);
    guest.setCount(result + 4, (PREOPENS[fd] ?? fail("EBADF")).length);
  },
  fd_prestat_dir_name(fd: number, name: number, length: number) {
    guest.bytes(name, length).write(PREOPENS[fd] ?? fail("EBADF"));
  },
});

function openFlagsOf(bits: number, rights: bigint): number {
  const { O_RDONLY, O_RDWR, O_WRONLY } = constants;
  const mode = !(rights & RIGHTS.write) ? O_RDONLY : rights & RIGHTS.read ? O_RDWR : O_WRONLY;
  return OPEN_FLAGS.reduce((flags, flag, bit) => (bits & (1 << bit) ? flags | flag : flags), mode);
}

type PathAt = [fd: number, pointer: number, length: number];
type OpenAs = [bits: number, rights: bigint, inherited: bigint, fdFlags: number, result: number];

const pathCalls = (guest: Guest, files: FileSystem) => ({
  path_open(fd: number, _lookup: number, path: number, length: number, ...rest: OpenAs) {
    const [bits, rights, , , result] = rest;
    const opened = files.open(guest.path(fd, path, length), openFlagsOf(bits, rights));
    const free = guest.descriptors.indexOf(undefined);
    const number = free >= 0 ? free : guest.descriptors.length;
    guest.descriptors[number] = opened;
    guest.setCount(result, number);
  },
  path_filestat_get(fd: number, _lookup: number, path: number, length: number, result: number) {
    guest.setWords(result, filestatOf(files.stat(guest.path(fd, path, length))));
  },
  path_create_directory: (...path: PathAt) => files.makeFolder(guest.path(...path)),
  path_unlink_file: (...path: PathAt) => files.remove(guest.path(...path)),
  path_rename(fd: number, path: number, length: number, ...to: PathAt) {
    files.rename(guest.path(fd, path, length), guest.path(...to));
  },
});

type Call = (...args: never[]) => void;

function returningErrno(call: Call = () => fail("ENOSYS")) {
  return (...args: never[]): number => {
    try {
      call(...args);
      return 0;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") throw new Exit(STATUS_NO_READER);
      if (code === undefined) throw error;
      return ERRNO[code] ?? ERRNO.EIO;
    }
  };
}

/** Runs a WASI command to its end, and returns its exit status. */
export function runCommand(wasm: BufferSource, args: string[], files: FileSystem): number {
  const guest = new Guest();
  const calls: Record<string, Call> = {
    ...textListCalls(guest, "args", args),
    ...textListCalls(guest, "environ", [`PWD=${WORKING_FOLDER}`]),
    ...descriptorCalls(guest),
    ...pathCalls(guest, files),
    clock_time_get(_clock: number, _precision: bigint, result: number) {
      guest.setWords(result, [process.hrtime.bigint()]);
    },
    proc_exit(status: number) {
      throw new Exit(status);
    },
  };
  const module = new WebAssembly.Module(wasm);
  const names = WebAssembly.Module.imports(module).map(({ name }) => name);
  const imports = Object.fromEntries(names.map((name) => [name, returningErrno(calls[name])]));
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports });
  guest.memory = exports.memory as WebAssembly.Memory;
  try {
    (exports._start as () => void)();
    return 0;
  } catch (error) {
    if (error instanceof Exit) return error.status;
    throw error;
  }
}
