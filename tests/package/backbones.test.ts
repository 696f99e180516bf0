/** A model of the second method in Node. */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, cpSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { type AnalyzerOptions, createAnalyzer } from "microexpr";
import { consumerTools } from "../../tools/setup/consumers.ts";
import { assertAgree } from "../support/agreement.ts";
import { trainWithBackbones } from "../support/backbones.ts";
import { makeClips } from "../support/clips.ts";
import { ffmpeg, repository, run, runOk, sampleClip, scratch } from "../support/index.ts";
import { nativeResult } from "../support/sample.ts";

const model = trainWithBackbones();
const folder = dirname(model);
const expected = nativeResult(sampleClip, "--model", model);
assert.ok(expected.events.length > 0);

const installed = join(consumerTools(), "onnxruntime-web");
const onnxRuntime = () => import(pathToFileURL(join(installed, "dist", "ort.node.min.mjs")).href);
const files = {
  caffe: readFileSync(join(folder, "caffe.onnx")),
  planar: join(folder, "planar.onnx"),
};

test("where onnxruntime-web is installed, the model alone is enough, and Node then exits", () => {
  const cwd = scratch();
  const home = join(cwd, "node_modules", "microexpr");
  mkdirSync(home, { recursive: true });
  for (const part of ["dist", "package.json"])
    cpSync(join(repository, part), join(home, part), { recursive: true });
  symlinkSync(installed, join(cwd, "node_modules", "onnxruntime-web"));
  const script = `
    import { createAnalyzer } from "microexpr";
    const analyzer = await createAnalyzer({ model: process.argv[2] });
    console.log(JSON.stringify(await analyzer.analyze(process.argv[3])));`;
  writeFileSync(join(cwd, "script.mjs"), script);
  const { stdout } = runOk(process.execPath, ["script.mjs", model, sampleClip], { cwd });
  assertAgree(JSON.parse(stdout), expected);
});

test("live calls that do not wait for each other keep their order, and a reset drops a waiting event", async () => {
  const side = 256;
  const { bytes } = ffmpeg([
    "-i",
    sampleClip,
    "-s",
    `${side}x${side}`,
    "-r",
    15,
    "-f",
    "rawvideo",
    "-pix_fmt",
    "rgba",
    "-",
  ]);
  const size = 4 * side * side;
  const frames = Array.from({ length: bytes.length / size }, (_, i) => ({
    data: bytes.subarray(i * size, (i + 1) * size),
    width: side,
    height: side,
    ms: (i * 1000) / 15,
  }));
  const analyzer = await createAnalyzer({
    model: readFileSync(model),
    backbones: files,
    onnxRuntime,
  });
  const pushAll = () => frames.map((frame) => analyzer.push(frame, frame.ms));
  const dropped = [...pushAll(), analyzer.reset().then(() => [])];
  const kept = [...pushAll(), analyzer.flush()];
  const { events } = await analyzer.analyze(frames);
  assert.ok(events.length > 0);
  assert.deepEqual((await Promise.all(dropped)).flat(), []);
  assert.deepEqual((await Promise.all(kept)).flat(), events);
  analyzer.dispose();
});

test("what is missing or wrong is named, with what to do", async () => {
  const refusals: [AnalyzerOptions, string, RegExp][] = [
    [{ onnxRuntime: undefined }, "unavailable", /needs onnxruntime-web: install it/],
    [{ backbones: scratch() }, "system", /needs the backbone caffe; .*`backbones`.*caffe.onnx/],
    [{ model: readFileSync(model) }, "argument", /needs the backbone caffe; .*`backbones`/],
    [{ backbones: { caffe: files.caffe } }, "argument", /needs the backbone planar/],
    [
      { backbones: { ...files, planar: files.caffe } },
      "input",
      /^planar is not the file .* expected SHA-256 \w{64}, got \w{64}/,
    ],
  ];
  for (const [options, code, message] of refusals)
    await assert.rejects(createAnalyzer({ model, onnxRuntime, ...options }), { code, message });
});

test("no other model loads onnxruntime-web", async () => {
  (await createAnalyzer({ onnxRuntime: () => assert.fail("it was loaded") })).dispose();
});

test("the package's command refuses the model, and says what takes it", () => {
  const bin = join(repository, "dist", "command", "main.js");
  const { folder: clips, rows } = makeClips({ subjects: 1, frames: true });
  const { status, stderr } = run(process.execPath, [
    bin,
    "analyze",
    join(clips, rows[0].path),
    "--model",
    model,
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /cannot run the backbones .* use the native program/);
});
