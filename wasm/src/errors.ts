/** In the order of the C interface's `mx_status`, after `MX_OK`. */
const CODES = ["argument", "input", "limit", "memory", "no-face", "unavailable", "system"] as const;

/** "codec" is for a video that this browser cannot decode. */
export type ErrorCode = (typeof CODES)[number] | "codec";

/** Every failure of this package, except that an aborted call rejects with its signal's reason. */
export class MicroexprError extends Error {
  override readonly name = "MicroexprError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function errorOfStatus(status: number, message: string): MicroexprError {
  return new MicroexprError(CODES[status - 1], message);
}

/** Such as "Number" or "ArrayBuffer", for a message that says what came. */
export const kindOf = (value: unknown) =>
  Object.prototype.toString.call(value).slice("[object ".length, -1);

export function disposedError(): MicroexprError {
  return new MicroexprError("argument", "this object was disposed of; create another");
}

/** Makes what `work` throws a rejection. */
export function settle<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  return new Promise((resolve) => resolve(work()));
}

export function statusOfError({ code }: MicroexprError): number {
  return CODES.indexOf(code === "codec" ? "input" : code) + 1;
}
