/** In the order of the C interface's `mx_status`, after `MX_OK`. */
const CODES = ["argument", "input", "limit", "memory", "no-face", "unavailable", "system"] as const;

export type ErrorCode = (typeof CODES)[number];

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
