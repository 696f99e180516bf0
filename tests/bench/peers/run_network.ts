/** run_network.ts FILE.onnx REPEATS PACKAGE: as run_network.py, in ONNX Runtime Web's wasm. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

interface Tensor {
  data: Float32Array;
}

interface Session {
  inputMetadata: { name: string; shape: number[] }[];
  outputNames: string[];
  run(inputs: Record<string, Tensor>): Promise<Record<string, Tensor>>;
}

interface Runtime {
  env: { wasm: { numThreads: number } };
  Tensor: new (values: Float32Array, shape: number[]) => Tensor;
  InferenceSession: { create(model: Uint8Array, options: object): Promise<Session> };
}

const [path, repeats, packageFolder] = process.argv.slice(2);
const runtime = createRequire(`${packageFolder}/`)("onnxruntime-web") as Runtime;
runtime.env.wasm.numThreads = 1;
const options = { executionProviders: ["wasm"], graphOptimizationLevel: "all" };
const session = await runtime.InferenceSession.create(readFileSync(path), options);

const values = new Float32Array(Uint8Array.from(readFileSync(0)).buffer);
const size = values.length / session.inputMetadata.length;
const inputs = Object.fromEntries(
  session.inputMetadata.map(({ name, shape }, index) => [
    name,
    new runtime.Tensor(values.slice(index * size, (index + 1) * size), shape),
  ]),
);

const outputs = await session.run(inputs);
let leastMs = Infinity;
for (let run = 0; run < Number(repeats); run++) {
  const start = performance.now();
  await session.run(inputs);
  leastMs = Math.min(leastMs, performance.now() - start);
}
const printed = [...session.outputNames.flatMap((name) => [...outputs[name].data]), leastMs];
process.stdout.write(new Uint8Array(Float32Array.from(printed).buffer));
