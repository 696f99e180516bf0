/** What the package's bare WebAssembly modules share: their errors, and how bytes get in. */
import { errorOfStatus } from "./errors.ts";

export type Pointer = number;

export interface BareExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  error_status(): number;
  error_message(): Pointer;
  allocate(bytes: number): Pointer;
}

export function textAt(memory: ArrayBufferLike, pointer: Pointer): string {
  const bytes = new Uint8Array(memory, pointer);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

export class Instance<Exports extends BareExports> {
  readonly exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as unknown as Exports;
    this.exports._initialize();
  }

  /** Of the last call that failed. */
  get error(): Error {
    return errorOfStatus(this.exports.error_status(), this.text(this.exports.error_message()));
  }

  /** Passes on what a call returned, or throws its error if that is 0. */
  check(returned: number): number {
    if (returned === 0) throw this.error;
    return returned;
  }

  text(pointer: Pointer): string {
    return textAt(this.exports.memory.buffer, pointer);
  }

  put({ buffer, byteOffset, byteLength }: ArrayBufferView, at: Pointer): Pointer {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    new Uint8Array(this.exports.memory.buffer).set(bytes, at);
    return at;
  }

  /** Copies a value into new memory of the module. */
  give(value: string | ArrayBufferView): Pointer {
    const view = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    return this.put(view, this.check(this.exports.allocate(view.byteLength)));
  }
}
