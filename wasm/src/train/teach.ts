/** Runs ../../train/module.c. */
import { bytesOf } from "../assets.ts";
import { MicroexprError } from "../errors.ts";
import { type BareExports, Instance, type Pointer } from "../instance.ts";
import { checkOptions } from "../options.ts";
import type { Platform } from "../platform.ts";
import type { Asset } from "../types.ts";

export interface Example {
  /** An event's `evidence.features`, from an analyzer of the same model. */
  features: Float32Array | readonly number[];
  label: string;
}

export interface TrainOptions {
  /** The model whose network is kept. The default is the package's. */
  model?: Asset;
  /** The package's train.wasm. */
  wasm?: Asset;
  /** Heeded until fitting starts. */
  signal?: AbortSignal;
}

interface Exports extends BareExports {
  feature_count(): number;
  teach(base: Pointer, size: number, features: Pointer, labels: Pointer, count: number): Pointer;
  taught_size(): number;
}

const NOT_BUILT =
  "this copy of microexpr was built without XGBoost, which microexpr/train needs; " +
  "install the file that `npm pack` makes in a checkout, or run `npm run build -- train` there";
const ENOSYS = 52;

/** XGBoost links with files, sockets and clocks that it does not need here, and it gets none. */
function importsFor(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    // C++ throws if the clock fails. It is read only for timings that nobody sees.
    const status = name === "clock_time_get" ? 0 : from === "env" ? -ENOSYS : ENOSYS;
    (imports[from] ??= {})[name] = () => status;
  }
  return imports;
}

async function instantiate(wasm: Uint8Array): Promise<Instance<Exports>> {
  if (wasm.length === 0) throw new MicroexprError("unavailable", NOT_BUILT);
  try {
    const module = await WebAssembly.compile(wasm as BufferSource);
    return new Instance(await WebAssembly.instantiate(module, importsFor(module)));
  } catch (cause) {
    const needs = "this package's train.wasm, and a runtime with WebAssembly SIMD and exceptions";
    const message = `could not start: it needs ${needs} (${String(cause)})`;
    throw new MicroexprError("unavailable", message, { cause });
  }
}

function packFeatures(examples: readonly Example[], width: number): Float32Array {
  const table = new Float32Array(examples.length * width);
  for (const [index, example] of examples.entries()) {
    const refuse = (expected: string) => {
      throw new MicroexprError("argument", `example ${index}: expected ${expected}`);
    };
    if (typeof example?.label !== "string" || example.label.includes("\0")) refuse("a text label");
    if (example.features?.length !== width) refuse(`the ${width} features of an event's evidence`);
    table.set(example.features, index * width);
  }
  return table;
}

function fit(trainer: Instance<Exports>, base: Uint8Array, examples: readonly Example[]) {
  const { exports } = trainer;
  const features = trainer.give(packFeatures(examples, exports.feature_count()));
  const labels = trainer.give(Uint32Array.from(examples, ({ label }) => trainer.give(label)));
  const file = trainer.check(
    exports.teach(trainer.give(base), base.length, features, labels, examples.length),
  );
  return new Uint8Array(exports.memory.buffer, file, exports.taught_size()).slice();
}

export async function teach(
  examples: readonly Example[],
  options: TrainOptions,
  platform: Pick<Platform, "read">,
): Promise<Uint8Array<ArrayBuffer>> {
  checkOptions("train", options);
  const { model, wasm, signal } = options;
  signal?.throwIfAborted();
  if (!(examples instanceof Array)) {
    throw new MicroexprError("argument", "expected an array of examples, each { features, label }");
  }
  const [trainer, base] = await Promise.all([
    bytesOf(wasm ?? new URL("./train.wasm", import.meta.url), platform).then(instantiate),
    bytesOf(model ?? new URL("../default.gguf", import.meta.url), platform),
  ]);
  signal?.throwIfAborted();
  return fit(trainer, base, examples);
}
