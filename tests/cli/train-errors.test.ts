import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { makeClips, writeManifest } from "../support/clips.ts";
import { microexpr, microexprFails } from "../support/index.ts";

const { folder, manifest, rows } = makeClips({ subjects: 1 });
const [model, output] = [join(folder, "model.gguf"), join(folder, "output.gguf")];
const quick = ["--epochs", 1, "--head", "softmax"];

before(() => {
  const { stderr } = microexpr(["train", manifest, "-o", model, ...quick]);
  assert.match(stderr, /No subject can be spared for calibration/);
});

test("options that contradict each other are bad usage", () => {
  const train = ["train", manifest, "-o", output];
  microexprFails([...train, "--freeze"], /--freeze needs a trained network/, { status: 2 });
  microexprFails([...train, "--from", model, "--no-cbam"], /--from keeps/, { status: 2 });
});

test("clips that cannot train a model are refused, and nothing is written", () => {
  const refuse = (changed: Record<string, string>[], message: RegExp, ...options: string[]) =>
    microexprFails(
      ["train", writeManifest(folder, "bad.csv", changed), "-o", output, ...options],
      message,
    );
  refuse(
    rows.map((row, i) => ({ ...row, label: i ? "none" : "a" })),
    /two classes or more/,
  );
  const many = Array.from({ length: 65 }, (_, i) => ({ ...rows[0], label: `class ${i}` }));
  refuse(many, /up to 64 classes/);
  refuse(rows, /row 2: .*needs frames/, "--streams", "appearance");

  writeFileSync(
    join(folder, "cut.flo"),
    readFileSync(join(folder, "0-positive.flo")).subarray(0, 99),
  );
  const cut = rows.map((row, i) => (i ? { ...row, path: "cut.flo" } : row));
  const { stderr } = refuse(cut, /2 of 3 clips could not be used/);
  for (const row of [3, 4]) assert.match(stderr, new RegExp(`bad.csv, row ${row}: .*cut.flo`));
  assert.ok(!existsSync(output));
});

test("a model never replaces an input", () => {
  for (const input of [manifest, join(folder, "0-negative.flo"), model]) {
    const bytes = readFileSync(input);
    microexprFails(["train", manifest, "-o", input, "--from", model, ...quick], /input/);
    assert.ok(readFileSync(input).equals(bytes));
  }
});

test("score names what the model or the manifest lacks", () => {
  const renamed = rows.map((row, i) => (i ? { ...row, label: "Happy" } : row));
  microexprFails(
    ["score", writeManifest(folder, "renamed.csv", renamed), "--model", model],
    /row 3: the label "happy" is not one of .*\(negative, positive, surprise\).*2 in all/,
  );
  microexprFails(["score", manifest, "--model", model, "--by", "height"], /no column "height"/);
  microexprFails(["score", manifest, "--model", model, "--head", "xgboost"], /no xgboost head/);
  microexprFails(["score", manifest, "--backbones", "vgg16"], /is for a model of cnn-pso-svm/, {
    status: 2,
  });
});

test(
  "the checkpoint outlives a model that cannot be saved",
  { skip: !existsSync("/dev/full") },
  () => {
    const train = [
      "train",
      manifest,
      "--head",
      "softmax",
      "--epochs",
      2,
      "--checkpoint",
      join(folder, "kept"),
      "-o",
    ];
    microexprFails([...train, "/dev/full"], /space/);
    assert.match(microexpr([...train, join(folder, "saved.gguf")]).stderr, /Resuming after epoch/);
    assert.deepEqual(readdirSync(join(folder, "kept")), []);
  },
);

test("a damaged model gets a clear error", () => {
  const bytes = readFileSync(model);
  const damage: [Buffer, RegExp][] = [
    [Buffer.from(bytes).fill(1, 500_000, 500_004), /checksum/],
    [bytes.subarray(0, bytes.length / 2), /cut|ends|truncated/],
    [Buffer.from("subject,path,label\n".repeat(9)), /GGUF/],
  ];
  for (const [content, message] of damage) {
    const path = join(folder, "damaged.gguf");
    writeFileSync(path, content);
    assert.match(microexprFails(["info", path], message).stderr, /damaged\.gguf/);
    microexprFails(["score", manifest, "--model", path], message);
  }
});
