import type { CoreFiles } from "./core.ts";
import { MicroexprError } from "./errors.ts";
import type { Platform } from "./platform.ts";
import type { AnalyzerOptions, Asset, MotionOptions } from "./types.ts";

type Reader = Pick<Platform, "read">;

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

/** Bundlers find a package's files by this very form, `new URL("./name", import.meta.url)`. */
export const wasmUrl = () => new URL("./microexpr.wasm", import.meta.url);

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
