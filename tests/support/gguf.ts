/** GGUF files that say what a test wants them to, with a right checksum. */
import { crc32 } from "node:zlib";

const CHECKSUM_KEY = "microexpr.crc32";
const [U32, I32, STRING] = [4, 5, 8];

export const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
export const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
export const text = (value: string) => Buffer.concat([u64(value.length), Buffer.from(value)]);

/** The offset of what follows a key or a tensor's name. */
export function after(file: Buffer, name: string): number {
  const at = file.indexOf(text(name));
  if (at < 0) throw new Error(`the file has no ${name}`);
  return at + text(name).length;
}

export function sealed(file: Buffer): Buffer {
  const at = after(file, CHECKSUM_KEY) + 4;
  file.writeUInt32LE(crc32(file.subarray(at + 4), crc32(file.subarray(0, at))), at);
  return file;
}

/** A copy with `bytes` at `offset`. */
export function patched(file: Buffer, offset: number, bytes: Buffer): Buffer {
  const copy = Buffer.from(file);
  bytes.copy(copy, offset);
  return sealed(copy);
}

/** A file of whole numbers alone. */
export function ggufFile(architecture: string, values: Record<string, number>): Buffer {
  const entries = [
    [text("general.architecture"), u32(STRING), text(architecture)],
    [text(CHECKSUM_KEY), u32(U32), u32(0)],
    ...Object.entries(values).map(([key, value]) => [text(key), u32(I32), u32(value)]),
  ];
  const head = [Buffer.from("GGUF"), u32(3), u64(0), u64(entries.length)];
  return sealed(Buffer.concat([...head, ...entries.flat(), Buffer.alloc(32)]));
}
