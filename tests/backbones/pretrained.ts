/** The pretrained networks that timm has. It skips where the hub is out of reach. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { backboneFolder } from "../../tools/paths.ts";
import { fetchCommand } from "../../tools/setup/backbones.ts";
import { assertAgree } from "../support/agreement.ts";
import { differencesFromPython, trainWithBackbones } from "../support/backbones.ts";
import { run, sampleClip, scratch } from "../support/index.ts";
import { pageWithRuntime } from "../support/onnx-in-browser.ts";
import { nativeResult } from "../support/sample.ts";

/** Users' models record these, so an export must never give other bytes. */
const EXPORTED = {
  vgg16: "123a3aa79e5d9d3d13681930cc6d8faca42bd82ac2573faa84e0164421cd2e26",
  mobilenetv2: "a3dce6da3e58f7c7aab2967b258819e83acb03185de2fdfbe01b48b9ac4e92d2",
  "efficientnet-b0": "d62fb4607b9c5dd58e669ad7670a774fe797db966511394a365bfdff8fac0fb8",
};
const names = Object.keys(EXPORTED);

// The small ones are exported anew. VGG16's 528 MiB are kept in the user's folder.
const [python, ...fetch] = fetchCommand();
const fresh = scratch();
const said = [["vgg16"], [...names.slice(1), "-o", fresh]].map(
  (args) => run(python, [...fetch, ...args]).stderr,
);
const files = names.map((name, i) => join(i === 0 ? backboneFolder : fresh, `${name}.onnx`));
const needsHub = { skip: !files.every((file) => existsSync(file)) && said.join("").trim() };

test("an export gives the same bytes every time", needsHub, () => {
  const hashes = files.map((file) => createHash("sha256").update(readFileSync(file)).digest("hex"));
  assert.deepEqual(hashes, Object.values(EXPORTED));
});

test("each one's features match Python's ONNX Runtime", needsHub, (t) => {
  for (const [index, difference] of differencesFromPython(files).entries()) {
    t.diagnostic(`${names[index]}: ${difference.toExponential(1)}`);
    assert.ok(difference < 1e-4, names[index]);
  }
});

test("a model on all three gives the native result in Chromium", needsHub, async (t) => {
  const trained = trainWithBackbones(files.join(","), scratch());
  const expected = nativeResult(sampleClip, "--model", trained, "--backbones", files.join(","));
  const { site, attempt, close } = await pageWithRuntime();
  t.after(close);
  for (const file of files) site.publish(file);
  const result = await attempt(sampleClip, { model: site.publish(trained) }, { proxy: true });
  assert.ok(typeof result === "object", JSON.stringify(result));
  assertAgree(result, expected);
  for (const { events } of [expected, result])
    t.diagnostic(JSON.stringify(events[0].probabilities));
});
