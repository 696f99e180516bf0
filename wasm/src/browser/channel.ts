/** Calls in both directions between the page and its worker. They arrive in the order of sending. */
import { type ErrorCode, MicroexprError, settle } from "../errors.ts";

type Services = Record<string, (...args: never[]) => unknown>;

type Message =
  | { id: number; method: string; args: unknown[] }
  | { id: number; value: unknown }
  | { id: number; error: { code: ErrorCode; message: string } };

interface Port {
  postMessage(message: unknown, transfer: Transferable[]): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

const transfers = new WeakMap<object, Transferable[]>();

/** Marks an argument or a result, so that `parts` of it are moved and not copied. */
export function moving<Value extends object>(value: Value, parts: Transferable[]): Value {
  transfers.set(value, parts);
  return value;
}

const partsOf = (value: unknown) => transfers.get(value as object) ?? [];

function describe(error: unknown): { code: ErrorCode; message: string } {
  if (error instanceof MicroexprError) return { code: error.code, message: error.message };
  return { code: error instanceof RangeError ? "memory" : "system", message: String(error) };
}

export class Channel<Remote extends Services> {
  readonly #port: Port;
  readonly #services: Services;
  readonly #waiting = new Map<
    number,
    { resolve(value: unknown): void; reject(error: Error): void }
  >();
  #nextId = 0;
  #closedBy: Error | undefined;

  constructor(port: Port, services: Services) {
    this.#port = port;
    this.#services = services;
    port.onmessage = ({ data }) => this.#receive(data as Message);
  }

  /** The arguments are copied or moved before this returns. */
  call<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#closedBy) throw this.#closedBy;
      const id = this.#nextId++;
      try {
        this.#port.postMessage({ id, method, args }, args.flatMap(partsOf));
      } catch (cause) {
        const message = `expected plain data, which a worker can be sent: ${String(cause)}`;
        throw new MicroexprError("argument", message, { cause });
      }
      this.#waiting.set(id, { resolve, reject });
    });
  }

  /** Fails every call that waits, and every later one. */
  close(reason: Error): void {
    this.#closedBy ??= reason;
    this.#port.onmessage = null;
    for (const call of this.#waiting.values()) call.reject(reason);
    this.#waiting.clear();
  }

  #receive(message: Message): void {
    const { id } = message;
    if ("method" in message) {
      settle(() => this.#services[message.method](...(message.args as never[])))
        .then((value) => this.#port.postMessage({ id, value }, partsOf(value)))
        .catch((error) => this.#port.postMessage({ id, error: describe(error) }, []));
      return;
    }
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if ("value" in message) call?.resolve(message.value);
    else call?.reject(new MicroexprError(message.error.code, message.error.message));
  }
}
