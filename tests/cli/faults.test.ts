import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { makeClips, writeManifest, y4mFile } from "../support/clips.ts";
import { fixture } from "../support/fixtures.ts";
import { type Argument, ffmpeg, microexpr, program, run, scratch } from "../support/index.ts";

const { folder, manifest, rows } = makeClips({ first: 20, subjects: 2, frames: true });
const [clip, face] = [join(folder, rows[0].path), join(folder, "face.csv")];
const small = ["--from", fixture("idsscnn.gguf"), "--head", "softmax", "--epochs", 2];
const model = ["--model", fixture("idsscnn.gguf")];

function fails(command: string, args: Argument[], message: RegExp): string {
  const { status, stderr } = run(command, args);
  assert.equal(status, 1, stderr);
  assert.match(stderr, message);
  return stderr;
}

function earlierFile(name: string): string {
  const path = join(scratch(), name);
  writeFileSync(path, "earlier");
  return path;
}

function assertAloneAndWhole(path: string): void {
  assert.equal(readFileSync(path, "utf8"), "earlier");
  assert.deepEqual(readdirSync(join(path, "..")), [basename(path)]);
}

describe("on a full disk", () => {
  /** A limit on the size of files makes a write fail midway, as a full disk does. */
  const failsToWrite = (args: Argument[]) =>
    fails("sh", ["-c", 'ulimit -f 1; exec "$@"', "sh", program, ...args], /could not be written/);

  test("an earlier model, report, table or video stays whole", () => {
    const many = writeManifest(folder, "many.csv", [...rows, ...rows, ...rows]);
    const commands: [string, Argument[]][] = [
      ["model.gguf", ["train", manifest, ...small, "-o"]],
      ["clip.html", ["analyze", clip, "--single", "--landmarks", face, ...model, "--report"]],
      ["score.html", ["score", manifest, ...model, "--report"]],
      ["score.csv", ["score", many, ...model, "--predictions"]],
      ["folds.html", ["crossval", manifest, ...small, "--report"]],
      ["clip.mp4", ["magnify", clip, "-o"]],
    ];
    for (const [name, command] of commands) {
      const path = earlierFile(name);
      failsToWrite([...command, path]);
      assertAloneAndWhole(path);
    }
  });

  test("no half of a cache entry or a checkpoint is left, and no row is blamed", () => {
    for (const option of ["--cache", "--checkpoint"]) {
      const [kept, output] = [scratch(), earlierFile("model.gguf")];
      const said = failsToWrite(["train", manifest, ...small, option, kept, "-o", output]);
      assert.doesNotMatch(said, /row/);
      assert.deepEqual(readdirSync(kept), []);
      assertAloneAndWhole(output);
    }
  });
});

test(
  "a kill during analysis leaves the earlier report, and nothing else",
  { skip: process.platform !== "linux" && "only Linux has files without names" },
  async () => {
    const page = earlierFile("clip.html");
    const args = ["analyze", clip, "-", "--single", "--json", "--report", page, "--threads", "1"];
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
    await once(child.stdout, "data"); // the first input is in the page, and the second is awaited
    child.kill("SIGKILL");
    assert.deepEqual(await once(child, "exit"), [null, "SIGKILL"]);
    assertAloneAndWhole(page);
  },
);

describe("no output replaces", () => {
  const frames = join(folder, "sub01", "EP01");
  mkdirSync(frames, { recursive: true });
  ffmpeg(["-i", clip, "-threads", 1, join(frames, "%d.png")]);
  const spare = join(frames, "3.png");
  copyFileSync(join(frames, "1.png"), spare);
  const timed = rows.map((row) => ({
    ...row,
    path: "sub01/EP01",
    onset: "1",
    apex: "2",
    fps: "30",
  }));
  const ofFolders = writeManifest(folder, "folders.csv", timed);
  const sheet = writeManifest(folder, "sheet.csv", [
    { Subject: "1", Filename: "EP01", Onset: "1", Apex: "2", Offset: "3", Emotion: "fear" },
  ]);

  /** Under its own name, a symbolic link and a hard one. */
  function assertSpares(command: Argument[], input: string, extension = ".html"): void {
    const [bytes, links] = [readFileSync(input), scratch()];
    const [soft, hard] = ["soft", "hard"].map((name) => join(links, name + extension));
    symlinkSync(input, soft);
    linkSync(input, hard);
    for (const path of [input, soft, hard]) {
      assert.notEqual(run(program, [...command, path]).status, 0, `${command.join(" ")} ${path}`);
      assert.deepEqual(readFileSync(path), bytes);
    }
    fails(program, [...command, soft], /is an input/);
  }

  test("a manifest, or any file that it names, though it is never opened", () => {
    for (const command of [
      ["train", ofFolders, ...small, "-o"],
      ["crossval", ofFolders, ...small, "--predictions"],
      ["crossval", ofFolders, ...small, "--merge", "--checkpoint", scratch(), "--report"],
      ["score", ofFolders, ...model, "--predictions"],
      ["score", ofFolders, ...model, "--spotting", "--report"],
    ])
      for (const input of [ofFolders, face, spare]) assertSpares(command, input);
  });

  test("a file that the command line names, or a frame in such a folder", () => {
    const own = join(scratch(), "own.gguf");
    copyFileSync(fixture("idsscnn.gguf"), own);
    const analyze = [
      "analyze",
      frames,
      "--fps",
      30,
      "--landmarks",
      face,
      "--model",
      own,
      "--report",
    ];
    for (const input of [spare, face, own]) assertSpares(analyze, input);
    assertSpares(["magnify", clip, "-o"], clip, ".mp4");
    assertSpares(["flow", join(frames, "1.png"), spare, "-o"], spare, ".flo");
    assertSpares(["landmarks", clip, "-o"], clip, ".csv");
    for (const input of [sheet, spare])
      assertSpares(["dataset", "casme2", sheet, "--root", folder, "-o"], input, ".csv");
  });
});

test("train names every clip that will not open before it reads any, and keeps its cache", () => {
  const cache = scratch();
  const train = (path: string) => ["train", path, ...small, "--cache", cache, "-o", "/dev/null"];
  const stamps = () => readdirSync(cache).map((name) => [name, statSync(join(cache, name)).ino]);
  writeFileSync(join(folder, "text.y4m"), "no video");
  const unreadable = Array.from({ length: 25 }, () => ({ ...rows[0], path: "text.y4m" }));
  const early = writeManifest(folder, "early.csv", [...rows, ...unreadable]);
  const said = fails(program, train(early), /25 of 31 clips could not be used/);
  assert.equal(said.match(/early\.csv, row \d+: .*text\.y4m/g)?.length, 25);
  assert.deepEqual(stamps(), []);

  writeFileSync(join(folder, "cut.y4m"), y4mFile("positive", 1).subarray(0, -9));
  const late = writeManifest(folder, "late.csv", [{ ...rows[0], path: "cut.y4m" }, ...rows]);
  fails(program, train(late), /row 2: .*cut off/);
  const kept = stamps();
  assert.equal(kept.length, rows.length);
  microexpr(train(manifest));
  assert.deepEqual(stamps(), kept);
});
