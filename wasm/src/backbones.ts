/** The backbones of a model of the method cnn-pso-svm, in onnxruntime-web. */
import { bytesOf } from "./assets.ts";
import type { BackboneRecord, Backbones } from "./core.ts";
import { MicroexprError, disposedError } from "./errors.ts";
import type { Platform } from "./platform.ts";
import type { AnalyzerOptions, Asset } from "./types.ts";

type Reader = Pick<Platform, "read">;

/** What is used of onnxruntime-web, whose own types need not be installed. */
interface Runtime {
  InferenceSession: { create(file: Uint8Array): Promise<Session> };
  Tensor: new (type: "float32", data: Float32Array, shape: number[]) => unknown;
}

interface Session {
  inputNames: string[];
  outputNames: string[];
  run(inputs: Record<string, unknown>): Promise<Record<string, { data: Float32Array }>>;
  release(): Promise<void>;
}

/** Hidden from bundlers, which would fail without the package, and add its 15 MB with it. */
function importRuntime(name = "onnxruntime-web"): Promise<unknown> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

/** For work that this runtime may be unable to do. */
async function attempt<Value>(advice: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (cause) {
    throw new MicroexprError("unavailable", `${advice} (${String(cause)})`, { cause });
  }
}

function loadRuntime({ onnxRuntime = importRuntime }: AnalyzerOptions): Promise<Runtime> {
  const advice =
    "this model needs onnxruntime-web: install it, and in a browser give the option " +
    '`onnxRuntime: () => import("onnxruntime-web/wasm")`';
  return attempt(advice, async () => (await onnxRuntime()) as Runtime);
}

const isLocation = (value: unknown) => typeof value === "string" || value instanceof URL;

function locate(name: string, { backbones, model }: AnalyzerOptions): Asset | undefined {
  const file = `${name}.onnx`;
  if (isLocation(backbones)) return String(backbones).replace(/[^/]$/, "$&/") + file;
  if (backbones) return backbones[name];
  return isLocation(model) ? String(model).replace(/[^/\\]*(\?.*)?$/, file) : undefined;
}

async function sha256Of(file: Uint8Array): Promise<string> {
  const advice = "backbones are checked by Web Crypto, which needs https or localhost";
  const digest = await attempt(advice, () => crypto.subtle.digest("SHA-256", file as BufferSource));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function loadFile(
  { name, sha256 }: BackboneRecord,
  options: AnalyzerOptions,
  platform: Reader,
): Promise<Uint8Array> {
  const asset = locate(name, options);
  const advice = `the model needs the backbone ${name}; say where with the option \`backbones\``;
  if (!asset) throw new MicroexprError("argument", advice);
  const file = await bytesOf(asset, platform).catch((cause: Error) => {
    throw new MicroexprError("system", `${advice} (${cause.message})`, { cause });
  });
  const found = await sha256Of(file);
  if (found === sha256) return file;
  throw new MicroexprError(
    "input",
    `${isLocation(asset) ? String(asset) : name} is not the file that the model was trained ` +
      `with: expected SHA-256 ${sha256}, got ${found}; give that file, or train again`,
  );
}

/** One file at a time, as they are large. Runs take turns, which onnxruntime-web requires. */
export async function openBackbones(
  records: BackboneRecord[],
  options: AnalyzerOptions,
  platform: Reader,
): Promise<Backbones> {
  const runtime = await loadRuntime(options);
  const sessions: Session[] = [];
  let closed = false;
  let turn: Promise<unknown> = Promise.resolve();
  const failure = (index: number) => `onnxruntime-web could not run ${records[index].name}`;
  const backbones: Backbones = {
    run(index, input) {
      if (closed) return Promise.reject(disposedError());
      const session = sessions[index];
      const running = attempt(failure(index), async () => {
        await turn;
        const tensor = new runtime.Tensor("float32", input, records[index].shape);
        const outputs = await session.run({ [session.inputNames[0]]: tensor });
        return outputs[session.outputNames[0]].data;
      });
      turn = running.catch(() => {});
      return running;
    },
    close() {
      closed = true;
      void turn.then(() => Promise.allSettled(sessions.splice(0).map((one) => one.release())));
    },
  };
  try {
    for (const [index, record] of records.entries()) {
      const file = await loadFile(record, options, platform);
      const create = () => runtime.InferenceSession.create(file);
      sessions.push(await attempt(failure(index), create));
    }
    return backbones;
  } catch (error) {
    backbones.close();
    throw error;
  }
}
