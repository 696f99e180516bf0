/** Emscripten's loader of ../../reader.c, which the build puts here. */
export interface ReaderModule {
  HEAPU8: Uint8Array;
  ccall(
    name: "open_reader",
    returns: "boolean",
    types: ["string", "number"],
    args: [path: string, fps: number],
  ): boolean;
  _close_reader(): void;
  _estimate_count(): number;
  _advance(): number;
  _load(): number;
  _frame_record(): number;
  _error_status(): number;
  _error_message(): number;
}

export default function createReader(): Promise<ReaderModule>;
