/** Names and labels stay text in every command's terminal output, page and CSV. */
import assert from "node:assert/strict";
import { cpSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { referencePython } from "../../tools/setup/conda.ts";
import { makeClips } from "../support/clips.ts";
import { type Argument, program, run } from "../support/index.ts";
import { saved } from "../support/recordings.ts";

/** A formula, markup, a format and a terminal's escape. `word` stays apart from them. */
const tricky = (word: string) => `=<x '"&%n\x1b[2J\u009b ${word}`;
const table = (rows: object[]) => Papa.unparse(rows);

const { folder: cwd, rows } = makeClips({ subjects: 3, frames: true });
const [manifest, model, column] = ["clips.csv", "model.gguf", "group"].map(tricky);
const clips = rows.map(({ dataset, subject, path, label, landmarks }) => {
  renameSync(join(cwd, path), join(cwd, tricky(path)));
  const names = Object.entries({ dataset, subject, path, label, clip: path, [column]: dataset });
  const cells = Object.fromEntries(names.map(([name, text]) => [name, tricky(text)]));
  return { ...cells, landmarks, onset: 0, apex: 1, offset: 1 } as Record<string, Argument>;
});
cpSync(saved("clips.csv", table(clips)), join(cwd, manifest));

/** The command must print some of the user's text, and no control character but line ends. */
function assertPrintsText(args: Argument[], status = 0): void {
  const { stdout, stderr, ...outcome } = run(program, args, { cwd });
  assert.equal(outcome.status, status, stderr);
  assert.match(stdout + stderr, /=<x '"&%n\?\[2j\? /i);
  assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
}

function assertPageHasText(): void {
  const page = readFileSync(join(cwd, "page.html"), "utf8");
  assert.match(page, /=&#60;x &#39;&#34;&#38;%n/);
  assert.doesNotMatch(page, /<x |'"&%n/);
}

function assertCsvHasText(): void {
  const cells = Papa.parse<string[]>(readFileSync(join(cwd, "out.csv"), "utf8")).data.flat();
  assert.ok(cells.some((cell) => cell.startsWith("'=<x ")));
  for (const cell of cells) assert.doesNotMatch(cell, /^\s*[=+@-]/);
}

const outputs = ["--by", column, "--report", "page.html", "--predictions", "out.csv"];

test("train, info, score and crossval", () => {
  assertPrintsText(["train", manifest, "--method", "flow-svm", "-o", model]);
  assertPrintsText(["info", model]);
  for (const [command, ...options] of [
    ["score", "--model", model],
    ["crossval", "--method", "flow-svm", "--protocol", "cross-dataset"],
  ]) {
    assertPrintsText([command, manifest, ...options, ...outputs]);
    assertPageHasText();
    assertCsvHasText();
  }
});

test("score --spotting", () => {
  const args = ["score", manifest, "--spotting", "--model", model, "--report", "page.html"];
  assert.doesNotMatch(run(program, args, { cwd }).stdout.replaceAll("\n", ""), /\p{Cc}/u);
  assertPageHasText();
});

test("analyze --csv, in a terminal", () => {
  const inTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", program];
  const args = ["analyze", clips[0].path, "--landmarks", "face.csv", "--model", model, "--csv"];
  const { stdout } = run(referencePython(), [...inTerminal, ...args], { cwd });
  assert.match(stdout, /^input,.*%n\?\[2j.*\n.*%n\?\[2J/s);
  assert.ok(!stdout.includes("\x1b[2") && !stdout.includes("\u009b"));
});

test("dataset", () => {
  const row = { Subject: 1, Filename: tricky("a"), Onset: 1, Apex: tricky("b"), Offset: 3 };
  const sheet = saved(manifest, table([{ ...row, Apex: 2, Emotion: tricky("c") }, row]));
  assertPrintsText(["dataset", "casme2", sheet, "--skip-faulty", "-o", "out.csv"]);
  assertCsvHasText();
});

test("messages of failure", () => {
  for (const command of ["landmarks", "flow", "magnify", "train"]) {
    assertPrintsText([command, tricky("absent"), "-o", "out.mp4"], 1);
  }
  assertPrintsText(["score", manifest], 1); // the default model has other classes
});
