import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { floFile, makeClips, writeManifest } from "../support/clips.ts";
import { patched } from "../support/gguf.ts";
import { type Argument, microexpr, microexprFails, scratch } from "../support/index.ts";

const { folder, manifest, rows } = makeClips({ subjects: 3 });
const quick = ["--method", "flow-svm"];

test("options that contradict each other or would do nothing are bad usage", () => {
  const cases: [Argument[], RegExp][] = [
    [["--folds", 3], /--folds is for --protocol kfold/],
    [["--shard", "1/2"], /--shard needs --checkpoint/],
    [["--merge"], /--merge needs --checkpoint/],
    [["--shard", "0/2", "--checkpoint", folder], /I from 1 to N/],
    [["--shard", "2", "--checkpoint", folder], /I from 1 to N/],
    [["--shard", "1/2", "--checkpoint", folder, "--json"], /give --json to a last run/],
    [["--ablate", "--from", "default"], /--ablate trains idsscnn from scratch/],
    [["--kernel", "cubic"], /add --head svm/],
    [["--method", "fused", "--epochs", 3], /--epochs is for the method idsscnn/],
    [["--method", "fused", "--from", "scratch"], /needs a trained network/],
    [["--method", "fused", "--head", "xgboost"], /no head but svm/],
    [[...quick, "--from", "default"], /has no network/],
  ];
  for (const [options, message] of cases)
    microexprFails(["crossval", manifest, ...options], message, { status: 2 });
});

test("folds that leave too little to train on are refused", () => {
  const fails = (changed: typeof rows, message: RegExp, ...options: Argument[]) =>
    microexprFails(
      ["crossval", writeManifest(folder, "few.csv", changed), ...quick, ...options],
      message,
    );
  fails(rows.slice(0, 3), /at least 2 subjects, but there is 1/);
  fails(rows, /at least 4 subjects, but there are 3/, "--protocol", "kfold", "--folds", 4);
  const oneSet = rows.map((row) => ({ ...row, dataset: "" }));
  fails(oneSet, /2 values in the dataset column/, "--protocol", "cross-dataset");
  const lopsided = rows.map((row) => ({ ...row, label: row.subject === "1" ? "rare" : "usual" }));
  fails(lopsided, /holds every clip labelled rare/);
});

test("a starting model that has seen a test subject, or has no network, is refused", () => {
  const model = join(scratch(), "model.gguf");
  microexpr(["train", writeManifest(folder, "last.csv", rows.slice(6)), "-o", model, ...quick]);
  microexprFails(["crossval", manifest, "--from", model], /has no network to start from/);
  microexprFails(["score", manifest, "--model", model, "--head", "softmax"], /no softmax head/);

  microexpr(["train", join(folder, "last.csv"), "-o", model, "--method", "fused"]);
  for (const method of ["idsscnn", "fused"])
    microexprFails(
      ["crossval", manifest, "--method", method, "--from", model],
      /trained on the subject even\/2 \(row 8\)/,
    );
  const unnamed = writeManifest(
    folder,
    "unnamed.csv",
    rows.map((row) => ({ ...row, dataset: "" })),
  );
  const again = ["--method", "fused", "--from", model];
  microexprFails(["crossval", unnamed, ...again], /trained on the subject 2 \(row 8\)/);
  const { stderr } = microexpr(["train", unnamed, ...again, "-o", `${model}2`]);
  assert.match(stderr, /trained on 1 of these 3 subjects/);
  microexprFails(["crossval", manifest, "--from", `${model}2`], /subject even\/0 \(row 2\)/);
});

test("a merge refuses parts that are missing, damaged or of another run", () => {
  const own = makeClips({ subjects: 3 });
  const [parts, others] = [scratch(), scratch()];
  const command = (path: string, where: string) => [
    "crossval",
    path,
    ...quick,
    "--checkpoint",
    where,
  ];
  const merge = [...command(own.manifest, parts), "--merge"];
  microexpr([...command(own.manifest, parts), "--shard", "2/3"]);
  microexprFails(merge, /lacks 2 of the 3 parts \(1, 3\)/);
  microexprFails(
    [...merge, "--seed", 5],
    /part-2.fold: it was made with seed 1, but this run has 5/,
  );
  microexprFails([...command(own.manifest, parts), "--shard", "1/3", "--cost", 2], /cost 1, but/);
  for (const change of [{ label: "positive" }, { path: join(folder, rows[0].path) }]) {
    const edited = writeManifest(
      own.folder,
      "edited.csv",
      own.rows.with(0, { ...own.rows[0], ...change }),
    );
    microexprFails([...command(edited, parts), "--merge"], /made with manifest [0-9a-f]{16}/);
  }

  const [first, second] = [join(parts, "part-1.fold"), join(parts, "part-2.fold")];
  const sound = readFileSync(second);
  writeFileSync(second, patched(sound, sound.length - 64, Buffer.alloc(64, 0xff)));
  microexprFails(merge, /part-2.fold: .*probability that is not from 0 to 1/);
  writeFileSync(second, sound);
  copyFileSync(second, first);
  microexprFails(merge, /made with part 2, but this run has 1/);
  writeFileSync(first, readFileSync(first).subarray(0, 900));
  microexprFails(merge, /part-1.fold: /);

  writeFileSync(join(own.folder, "2-positive.flo"), floFile("positive", 77));
  microexpr(command(own.manifest, others));
  copyFileSync(join(others, "part-1.fold"), first);
  microexprFails(merge, /other clips than the rest/);
});

test("a report that cannot be written is refused before any work", () => {
  const [notes, page] = [join(folder, "notes.txt"), join(folder, "page.html")];
  writeFileSync(notes, "mine");
  const early = microexprFails(
    ["crossval", manifest, ...quick, "--report", notes],
    /ends in .html/,
  );
  assert.equal(early.stdout, "");
  for (const command of [["crossval", ...quick], ["score"]])
    microexprFails([...command, manifest, "--report", page, "--predictions", page], /two outputs/, {
      status: 2,
    });
});

test("no output replaces an input", () => {
  const before = readFileSync(manifest);
  for (const option of ["--report", "--predictions"])
    microexprFails(["crossval", manifest, ...quick, option, manifest], /is an input/);
  assert.ok(readFileSync(manifest).equals(before));
});
