import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { assertAgree } from "../support/agreement.ts";
import { trainWithBackbones } from "../support/backbones.ts";
import { sampleClip } from "../support/index.ts";
import { pageWithRuntime } from "../support/onnx-in-browser.ts";
import { nativeResult } from "../support/sample.ts";

const trained = trainWithBackbones();
const { site, attempt, close } = await pageWithRuntime();
after(close);
const model = site.publish(trained);
const [caffe] = ["caffe", "planar"].map((name) =>
  site.publish(join(dirname(trained), `${name}.onnx`)),
);

test("a model with backbones, trained natively, gives the native result in Chromium", async () => {
  const expected = nativeResult(sampleClip, "--model", trained);
  assert.ok(expected.events.length > 0);
  const result = await attempt(sampleClip, { model });
  assert.ok(typeof result === "object", JSON.stringify(result));
  assertAgree(result, expected);
});

test("a missing or wrong backbone is refused across the worker, with what to do", async () => {
  const refusalOf = async (backbones: unknown) =>
    JSON.stringify(await attempt(sampleClip, { model, backbones }));
  assert.match(
    await refusalOf("/elsewhere"),
    /system: .* backbone caffe.*elsewhere\/caffe.onnx: status 404/,
  );
  assert.match(
    await refusalOf({ caffe, planar: caffe }),
    /input: .*caffe.onnx is not the file that the model was trained with/,
  );
});
