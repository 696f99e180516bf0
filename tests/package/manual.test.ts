/** Every example of the manual, on the stand-ins of `desk.ts`. A page's examples share a folder. */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { tinyBackbones, trainWithBackbones } from "../support/backbones.ts";
import { layFrames } from "../support/datasets.ts";
import { ffmpeg, microexpr, repository, runOk, sampleClip } from "../support/index.ts";
import { newDesk, shell } from "../support/manual/desk.ts";
import { type Example, examples, needsClone } from "../support/manual/examples.ts";
import { parseCsv, saveAs } from "../support/workbook.ts";

type Trial = (example: Example, desk: string) => void;

/** A later example may use an earlier one's variables. */
const variables: string[] = [];

const runLines: Trial = ({ code }, desk) => {
  const lines = code.split("\n").filter((line) => !needsClone(line));
  shell([...variables, ...lines].join("\n"), desk);
  variables.push(...lines.filter((line) => /^\w+="[^$]*"$/.test(line)));
};

const runScript: Trial = ({ code }, desk) => {
  if (code.includes("/models/")) trainWithBackbones(tinyBackbones(desk));
  const inNode = code.replace("/models/", "").replace("onnxruntime-web/wasm", "onnxruntime-web");
  writeFileSync(join(desk, "example.mjs"), inNode);
  const surroundings = join(repository, "tests/package/manual-surroundings.ts");
  const imports = ["--import", import.meta.resolve("tsx"), "--import", surroundings];
  const { stdout } = runOk(process.execPath, [...imports, "example.mjs"], { cwd: desk });
  if (/console\.log|show\(/.test(code)) assert.match(stdout, /surprise/);
  if (code.includes("putImageData")) assert.match(stdout, /drawn/);
};

/** Probabilities differ a little between processors, so only their place is compared. */
const withoutShares = (text: string) => text.replace(/\d+%/g, "%");

const replay: Trial = ({ code }, desk) => {
  const [, command, printed] = /^\$ (.*)\n([^]*)/.exec(code)!;
  assert.equal(withoutShares(shell(`{ ${command}; } 2>&1 || true`, desk)), withoutShares(printed));
};

function assertHolds(actual: unknown, shown: unknown, path: string): void {
  if (typeof shown === "number") {
    assert.ok(Math.abs(Number(actual) - shown) <= 0.02, `${path} is ${String(actual)}`);
  } else if (typeof shown === "object" && shown !== null) {
    for (const [key, value] of Object.entries(shown))
      assertHolds((actual as Record<string, unknown>)[key], value, `${path}.${key}`);
  } else {
    assert.equal(actual, shown, path);
  }
}

const compareResult: Trial = ({ code }, desk) => {
  const shown = JSON.parse(code);
  assertHolds(JSON.parse(shell(`microexpr analyze ${shown.input} --json`, desk)), shown, "result");
};

const describeBackbone: Trial = ({ code }, desk) => {
  saveAs("vgg16.json", code, join(desk, "backbones"));
  shell("microexpr train clips.csv --method cnn-pso-svm --backbones vgg16 -o caffe.gguf", desk);
  assert.ok(readFileSync(join(desk, "caffe.gguf")).includes("bgr"));
};

/** Puts the sample where a row says that its clip is. */
function layRow({ path, onset, offset }: Record<string, string>, desk: string): void {
  if (!path.endsWith(".mp4")) {
    const film = Array.from({ length: +offset - +onset + 1 }, (_, i) => 39 + Math.floor(i / 3));
    return layFrames(desk, `${path}/img#.jpg`, +onset, "raw", film);
  }
  mkdirSync(dirname(join(desk, path)), { recursive: true });
  ffmpeg([
    "-stream_loop",
    Math.floor(+offset / 90),
    "-i",
    sampleClip,
    "-c",
    "copy",
    join(desk, path),
  ]);
}

const readTable: Trial = ({ code }, desk) => {
  const file = saveAs("example.csv", code, desk);
  const rows = parseCsv(code);
  if ("x_0" in rows[0]) return void microexpr(["analyze", sampleClip, "--landmarks", file]);
  for (const row of rows) layRow(row, desk);
  microexpr(["score", file, ...(rows.some((row) => row.label === "none") ? ["--spotting"] : [])]);
};

const trials: Record<string, Trial> = {
  sh: runLines,
  js: runScript,
  console: replay,
  json: (example, desk) =>
    (example.code.includes("events") ? compareResult : describeBackbone)(example, desk),
  csv: readTable,
};

/** Those that need a build are in tests/tools/install.test.ts and install-clone.ts. */
const here = examples.filter(
  ({ language, code }) =>
    !["c", "cmake"].includes(language) && !code.trim().split("\n").every(needsClone),
);
const desks = new Map<string, string>();

for (const example of here) {
  test(example.place, () => {
    assert.ok(example.language in trials, `nothing runs an example in "${example.language}"`);
    if (!desks.has(example.page)) desks.set(example.page, newDesk());
    trials[example.language](example, desks.get(example.page)!);
  });
}
