import assert from "node:assert/strict";
import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { differencesFromPython, featuresOf, probe, tinyBackbones } from "../support/backbones.ts";
import { type RunOptions, python, scratch } from "../support/index.ts";

const folder = tinyBackbones(join(scratch(), "one, with a comma"));
const plain = scratch();
for (const name of readdirSync(folder)) copyFileSync(join(folder, name), join(plain, name));
const [caffe, planar] = ["caffe", "planar"].map((name) => join(plain, `${name}.onnx`));
const expected = featuresOf(folder);

function assertRefused(list: string, message: RegExp, options?: RunOptions): void {
  const { status, stderr } = probe(list, options);
  assert.equal(status, 1, list);
  assert.match(stderr, message);
  assert.equal(stderr.trim().split("\n").length, 1, stderr);
}

test("features match Python's ONNX Runtime, in each layout and at each turn", () => {
  for (const difference of differencesFromPython([planar, caffe]))
    assert.ok(difference < 1e-5, `${difference}`);
});

test("threads change no feature, and a name is looked for in the default folder", () => {
  const env = { MICROEXPR_BACKBONES: folder };
  assert.deepEqual(featuresOf("caffe, planar", { threads: 3, env }), expected);
});

test("the cache is used, and its damaged entries are made again", () => {
  const cache = join(scratch(), "cache");
  assert.deepEqual(featuresOf(folder, { cache }), expected);
  const entries = readdirSync(cache).map((name) => join(cache, name));
  assert.equal(entries.length, 8);
  const [bytes, inodes] = [
    entries.map((path) => readFileSync(path)),
    entries.map((path) => statSync(path).ino),
  ];
  writeFileSync(entries[0], "");
  writeFileSync(entries[1], bytes[1].subarray(0, -9));
  writeFileSync(
    entries[2],
    bytes[2].map((byte, at) => byte ^ Number(at === bytes[2].length - 40)),
  );
  assert.deepEqual(featuresOf(folder, { cache, threads: 2 }), expected);
  assert.deepEqual(
    entries.map((path) => readFileSync(path)),
    bytes,
  );
  assert.deepEqual(
    entries.slice(3).map((path) => statSync(path).ino),
    inodes.slice(3),
  );

  const other = join(scratch(), "planar.onnx");
  copyFileSync(planar, other);
  writeFileSync(other.replace(/onnx$/, "json"), '\uFEFF{"channels": "bgr"}');
  const swapped = featuresOf(other);
  assert.notDeepEqual(swapped[0], expected[0].slice(17));
  assert.deepEqual(featuresOf(other, { cache }), swapped);
});

test("a file that is no image network is refused, with the reason", () => {
  const faulty = python<string>("tests/references/tiny_backbones.py", [scratch(), "--faulty"]);
  writeFileSync(join(faulty, "page.onnx"), "<!doctype html>");
  writeFileSync(join(faulty, "empty.onnx"), "");
  writeFileSync(join(faulty, "cut.onnx"), readFileSync(planar).subarray(0, 5000));
  copyFileSync(planar, join(faulty, "my net.onnx"));
  const reasons = {
    grey: /grey.onnx: expected an input of one image in three colours, got 1 x 1 x 8 x 8/,
    flat: /expected an input of 4 dimensions, got 2/,
    bytes: /expected its input to be 32-bit floats/,
    wide: /up to 1024 x 1024, got 5000 x 8/,
    headless: /expected 1 to 32768 outputs, got 150528/,
    nan: /expected finite features from backbone nan/,
    split: /in one ONNX file, with its weights/,
    page: /page.onnx: expected a network in one ONNX file/,
    empty: /expected a network/,
    cut: /expected a network/,
    absent: /absent.onnx: No such file/,
    "my net": /rename my net.onnx: expected a backbone's name/,
  };
  for (const [name, reason] of Object.entries(reasons))
    assertRefused(`${name}.onnx`, reason, { cwd: faulty });
});

test("a wrong description is refused, and not passed over", () => {
  const file = join(scratch(), "net.onnx");
  copyFileSync(caffe, file);
  const reasons = {
    '{"means": [0, 0, 0]}': /net.json: expected some of .* means/,
    '{"std": [1, 1]}': /net.json: expected some of/,
    '{"std": [1, 0, 1]}': /a positive deviation/,
    '{"channels": "yuv"}': /rgb or bgr, got yuv/,
    '{"white": 0}': /white to be above 0/,
    '{"width": -3}': /got -3 x 224/,
    '{"width": 5}': /ONNX Runtime says/,
    '{"sha256": "00"}': /expected net.onnx to have the SHA-256 given here/,
    "{": /expected JSON/,
  };
  for (const [text, reason] of Object.entries(reasons)) {
    writeFileSync(file.replace(/onnx$/, "json"), text);
    assertRefused(file, reason);
  }
});

test("a list that cannot be met says what to do", () => {
  const home = scratch();
  mkdirSync(join(home, "empty"));
  const env = { MICROEXPR_BACKBONES: "", MICROEXPR_CACHE: home };
  assertRefused("vgg16", /backbones\/vgg16.onnx; `npm run backbones -- vgg16` gets it/, { env });
  assertRefused(join(home, "empty"), /has no .onnx file/);
  assertRefused(join(home, "absent"), /is none of them/);
  assertRefused(`${planar},${planar}`, /got planar twice/);
  assertRefused(Array(9).fill(planar).join(","), /up to 8 backbones, got 9/);
  const lost = { MICROEXPR_ONNXRUNTIME: join(home, "lost.so") };
  assertRefused(planar, /ONNX Runtime could not be loaded .*lost.so/, { env: lost });
});
