/** The paper's five architectures at full size, which needs no hub. */
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test } from "node:test";
import { environment } from "../../tools/setup/conda.ts";
import { differencesFromPython } from "../support/backbones.ts";
import { repository, runOk, scratch } from "../support/index.ts";

test("with random weights, each one's features match Python's ONNX Runtime", (t) => {
  const python = join(environment("backbones"), "bin", "python");
  const script = join(repository, "tests", "references", "random_backbones.py");
  const files = JSON.parse(runOk(python, ["-sB", script, scratch()]).stdout) as string[];
  assert.equal(files.length, 5);
  for (const [index, difference] of differencesFromPython(files).entries()) {
    t.diagnostic(`${basename(files[index])}: ${difference.toExponential(1)}`);
    assert.ok(difference < 1e-3, files[index]);
  }
});
