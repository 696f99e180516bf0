import type { CoreFiles } from "./core.ts";
import { MicroexprError } from "./errors.ts";
import type { Platform } from "./platform.ts";
import type { AnalyzerOptions, Asset, MotionOptions } from "./types.ts";

type Reader = Pick<Platform, "read">;

export const isBytes = (asset?: Asset) => ArrayBuffer.isView(asset) || asset instanceof ArrayBuffer;

export async function bytesOf(asset: Asset, platform: Reader): Promise<Uint8Array> {
  if (ArrayBuffer.isView(asset))
    return new Uint8Array(asset.buffer, asset.byteOffset, asset.byteLength);
  if (asset instanceof ArrayBuffer) return new Uint8Array(asset);
  try {
    return await platform.read(asset);
  } catch (cause) {
    const message = `could not load ${String(asset)}: ${(cause as Error).message}`;
    throw new MicroexprError("system", message, { cause });
  }
}

/** A module whose one function is `f32x4.relaxed_madd`: header, type, function, code. */
const RELAXED_PROBE = [
  ...[0, 97, 115, 109, 1, 0, 0, 0],
  ...[1, 6, 1, 96, 1, 123, 1, 123],
  ...[3, 2, 1, 0],
  ...[10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133, 2, 11],
];

/** Bundlers find a package's files by this very form, `new URL("./name", import.meta.url)`. */
export function wasmUrl(): URL {
  return globalThis.WebAssembly?.validate(Uint8Array.from(RELAXED_PROBE))
    ? new URL("./microexpr-relaxed.wasm", import.meta.url)
    : new URL("./microexpr.wasm", import.meta.url);
}

export function loadWasm({ wasm }: MotionOptions, platform: Reader): Promise<Uint8Array> {
  return bytesOf(wasm ?? wasmUrl(), platform);
}

export async function loadFiles(options: AnalyzerOptions, platform: Reader): Promise<CoreFiles> {
  const [wasm, model, finder] = await Promise.all([
    loadWasm(options, platform),
    bytesOf(options.model ?? new URL("./default.gguf", import.meta.url), platform),
    bytesOf(options.finder ?? new URL("./finder.gguf", import.meta.url), platform),
  ]);
  return { wasm, model, finder };
}
