/** The three networks on one input: beside LiteRT and ONNX Runtime, and in wasm beside the latter. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../tools/build.ts";
import { environment, referencePython } from "../../tools/setup/conda.ts";
import { consumerTools } from "../../tools/setup/consumers.ts";
import { type Argument, buildFolder, repository, runOk, scratch } from "../support/index.ts";
import { measure, race, report } from "./support/row.ts";

const [NATIVE_RUNS, WASM_RUNS] = [100, 40];
const MOST_DIFFERENCE = 1e-4;

const finder = [join(buildFolder, "finder.gguf"), "microexpr-finder"];
const model = [join(repository, "models", "default.gguf"), "microexpr"];
const NETWORKS = [
  { work: "Face detector, one view", name: "detector", file: finder },
  { work: "Face mesh, one face", name: "mesh", file: finder },
  { work: "IDSSCNN, one clip", name: "network", file: model },
];
type Network = (typeof NETWORKS)[number];

const peers = join(repository, "tests", "bench", "peers");
const folder = scratch();
runOk(referencePython(), [join(peers, "export_networks.py"), finder[0], model[0], folder]);
const wasm = build("wasm", ["bench_network", "bench_network_relaxed"], { testing: true }).folder;
/** It is pinned, and has the engine of a current browser. */
const engine = join(environment("emscripten"), "bin", "node");
/** Else hot code is optimised on another thread, perhaps only after the last run. */
const node = [engine, "--wasm-sync-tier-up"];

interface Side {
  name: string;
  ms: number;
  mb: number;
  outputs: Float32Array;
}

/** A program that reads and writes floats as network.c does. */
function side(name: string, [command, ...args]: Argument[], inputFile: string): () => Side {
  return () => {
    const input = readFileSync(join(folder, inputFile));
    const { bytes, mb } = measure(String(command), args, { input });
    const floats = new Float32Array(Uint8Array.from(bytes).buffer);
    return { name, mb, ms: floats[floats.length - 1], outputs: floats.subarray(0, -1) };
  };
}

/** Over the largest output. */
function difference({ outputs: ours }: Side, { outputs: theirs }: Side): number {
  if (ours.length !== theirs.length) return Infinity;
  const largest = (values: Float32Array) => Math.max(...values.map(Math.abs));
  return largest(ours.map((value, at) => value - theirs[at])) / largest(theirs);
}

function reportSides(work: string, goal: number, ours: Side, theirs: Side, other?: Side): void {
  const apart = difference(ours, theirs);
  const aside = other ? `; ${other.name} ${other.ms.toFixed(2)} ms` : "";
  report({
    ...{ work, goal, ms: ours.ms, mb: ours.mb },
    ...{ peer: theirs.name, peerMs: theirs.ms, peerMb: theirs.mb },
    answers: `outputs differ by ${apart.toExponential(0)} of the largest${aside}`,
    asGood: apart < MOST_DIFFERENCE,
  });
}

function compareNative({ work, name, file }: Network): void {
  const driver = join(buildFolder, "tests", "bench", "bench_network");
  const peer = (ending: string) => [
    ...[referencePython(), join(peers, "run_network.py")],
    ...[join(folder, name + ending), NATIVE_RUNS],
  ];
  const sides = [
    side("ours", [driver, ...file, name, NATIVE_RUNS], `${name}.pixels`),
    side("ONNX Runtime", peer(".onnx"), `${name}.planes`),
  ];
  if (existsSync(join(folder, `${name}.tflite`)))
    sides.push(side("LiteRT", peer(".tflite"), `${name}.pixels`));
  const [ours, ...others] = race(sides, ({ ms }) => ms);
  const [faster, slower] = others.sort((first, second) => first.ms - second.ms);
  reportSides(work, 1.2, ours, faster, slower);
}

function compareWasm({ work, name, file }: Network): void {
  const driver = (target: string) => [
    ...[...node, join(wasm, "tests", `${target}.js`)],
    ...[...file, name, WASM_RUNS],
  ];
  const peer = [...node, join(peers, "run_network.ts"), join(folder, `${name}.onnx`)];
  const sides = [
    side("ours", driver("bench_network_relaxed"), `${name}.pixels`),
    side("ONNX Runtime Web", [...peer, WASM_RUNS, consumerTools()], `${name}.planes`),
    side("ours without relaxed SIMD", driver("bench_network"), `${name}.pixels`),
  ];
  const [ours, theirs, strict] = race(sides, ({ ms }) => ms);
  reportSides(`${work}, in wasm`, 1.5, ours, theirs, strict);
}

NETWORKS.forEach(compareNative);
NETWORKS.forEach(compareWasm);
