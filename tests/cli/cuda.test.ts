/** `--device cuda`. tests/native/cuda/ tests the kernels and the driver. */
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { makeClips } from "../support/clips.ts";
import {
  type Argument,
  buildFolder,
  microexpr,
  microexprFails,
  program,
  run,
  scratch,
} from "../support/index.ts";

const realModule = join(buildFolder, "libmicroexpr-cuda.so");
const onLinux = { skip: process.platform !== "linux" && "CUDA needs Linux" };
const isSanitized = buildFolder.endsWith("sanitize");

const withModule = (path: string) => ({
  env: { MICROEXPR_CUDA_MODULE: path, CUDA_VISIBLE_DEVICES: "" },
});
const emulated = withModule(join(buildFolder, "libemulated-cuda.so"));

describe("without a card", onLinux, () => {
  const { manifest } = makeClips({ subjects: 2 });
  const training = (folder: string) => [
    ...["train", manifest, "-o", join(folder, "model.gguf")],
    ...["--device", "cuda", "--checkpoint", folder],
  ];
  const lacksNvcc = run("sh", ["-c", "command -v nvcc && command -v g++"]).status !== 0;

  test(
    "the real module loads, and says what is missing",
    { skip: lacksNvcc || isSanitized },
    () => {
      assert.ok(existsSync(realModule), "nvcc is here, but the module was not built");
      const folder = scratch();
      writeFileSync(join(folder, "earlier.training"), "");
      microexprFails(training(folder), /driver|found no card/, withModule(""));
      assert.deepEqual(readdirSync(folder), ["earlier.training"]);
    },
  );

  test("a build without the module says how to get it", () => {
    const folder = scratch();
    copyFileSync(program, join(folder, "microexpr"));
    const { status, stderr } = run(join(folder, "microexpr"), training(folder), withModule(""));
    assert.equal(status, 1);
    assert.match(stderr, /needs libmicroexpr-cuda\.so.*npm run build/);
    microexprFails(training(folder), /module cannot be loaded/, withModule(manifest));
  });

  test("a method without a network refuses the option", () => {
    const command = [...training(scratch()), "--method", "flow-svm"];
    microexprFails(command, /flow-svm has no network to run on a card/, { status: 2 });
  });
});

interface Study {
  predictions: { probabilities: Record<string, number> }[];
}

function assertSameOnBoth(options: Argument[]): void {
  const study = (device: string) => {
    const command = ["crossval", ...options, "--json", "--threads", 2, "--device", device];
    const { stdout, stderr } = microexpr(command, emulated);
    assert.equal(stderr.includes("Using the emulated card"), device === "cuda");
    const { predictions } = JSON.parse(stdout) as Study;
    return predictions.flatMap(({ probabilities }) => Object.values(probabilities));
  };
  const [onCard, onCpu] = [study("cuda"), study("cpu")];
  assert.notDeepEqual(onCard, onCpu, "a card rounds differently");
  onCpu.forEach((value, i) =>
    assert.ok(Math.abs(onCard[i] - value) < 0.02, `${onCard[i]}, ${value}`),
  );
}

describe("on the emulated card", { skip: onLinux.skip || isSanitized }, () => {
  const { manifest } = makeClips({ subjects: 2, labels: ["negative", "positive"] });

  test("crossval trains its folds and reads their features as the CPU does", () => {
    assertSameOnBoth([
      manifest,
      "--recipe",
      "paper",
      "--epochs",
      1,
      "--rate",
      0.01,
      "--head",
      "svm",
    ]);
  });

  test("fused reads its features there", () => {
    assertSameOnBoth([manifest, "--method", "fused"]);
  });
});
