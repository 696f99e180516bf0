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
import {
  type Argument,
  ffmpeg,
  microexpr,
  microexprFails,
  sampleClip,
  scratch,
} from "../support/index.ts";
import { writeRig } from "../support/rig.ts";

const rig = writeRig();
const root = scratch();
const faces = join(root, "faces");
mkdirSync(faces);
ffmpeg(["-i", sampleClip, "-frames:v", 1, join(faces, "ann.png")]);
copyFileSync(join(faces, "ann.png"), join(faces, "bo.png"));
writeFileSync(
  join(root, "people.csv"),
  "face_id,face_gender,face_eth\nann,female,white\nbo,=1+1,\n",
);

function command(output: string, options: Argument[] = [], from = { rig, faces }): Argument[] {
  return ["simulate", "--rig", from.rig, "--portraits", from.faces, "-o", output, ...options];
}

function simulate(...options: Argument[]): string {
  const output = scratch();
  microexpr(command(output, options));
  return output;
}

function rowsOf(folder: string, name = "manifest.csv"): Record<string, string>[] {
  const lines = readFileSync(join(folder, name), "utf8").trim().split("\n");
  const [header, ...rows] = lines.map((line) => line.replaceAll('"', "").split(","));
  return rows.map((cells) => Object.fromEntries(header.map((column, i) => [column, cells[i]])));
}

function filesOf(folder: string): [string, Buffer][] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [name, readFileSync(join(folder, name))]);
}

function blankPortraits(): string {
  const folder = scratch();
  ffmpeg(["-f", "lavfi", "-i", "color=gray:64x64", "-frames:v", 1, join(folder, "wall.png")]);
  return folder;
}

test("a seed gives the same files at any number of threads, and another seed others", () => {
  const options = ["--count", 6, "--video-share", 0.5, "--fps", 15];
  const files = filesOf(simulate(...options, "--threads", 1));
  assert.ok([".mp4", ".jpg"].every((kind) => files.some(([name]) => name.endsWith(kind))));
  assert.deepEqual(filesOf(simulate(...options, "--threads", 3)), files);
  assert.notDeepEqual(filesOf(simulate(...options, "--seed", 2)), files);
});

test("people who are held out appear only in the second manifest, with their groups", () => {
  for (const choice of [
    ["--hold-out", "faces/ann"],
    ["--hold-out-share", 0.5],
  ]) {
    const output = simulate("--count", 3, "--held-out-count", 2, "--video-share", 0, ...choice);
    const people = (name: string) =>
      rowsOf(output, name).map((row) => [row.subject, row.gender, row.ethnicity].join());
    assert.deepEqual(people("manifest.csv"), Array(3).fill("faces/bo,'=1+1,"));
    assert.deepEqual(people("held-out.csv"), Array(2).fill("faces/ann,female,white"));
  }
});

test("a people.csv that misses somebody describes nobody, and a faceless portrait is left out", () => {
  const others = join(root, "others");
  mkdirSync(others);
  copyFileSync(join(faces, "ann.png"), join(others, "ann.png"));
  copyFileSync(join(blankPortraits(), "wall.png"), join(others, "wall.png"));
  const output = scratch();
  const { stderr } = microexpr(command(output, ["--portraits", others, "--count", 4]));
  assert.match(stderr, /wall\.png: found no face; left out/);
  const people = rowsOf(output).map((row) => `${row.subject} ${row.gender}`);
  assert.deepEqual(people, ["faces/ann female", "faces/bo '=1+1", "others/ann "]);
});

test("the movements in the clips are those that the manifest names", () => {
  const output = simulate("--count", 60, "--video-share", 0.05);
  const { predictions } = JSON.parse(
    microexpr(["score", join(output, "manifest.csv"), "--json"]).stdout,
  ) as { predictions: { label: string }[] };
  const clear = rowsOf(output)
    .map((row, i) => ({ row, named: predictions[i].label }))
    .filter(({ row }) => row.strength !== "faint" && /\b(2|4|12)\b/.test(row.aus));
  const right = clear.filter(({ row, named }) => named === row.label);
  assert.ok(clear.length >= 10 && right.length >= 0.85 * clear.length, `${right.length} right`);
});

test("a recording has the same events at any frame rate", () => {
  const [slow, fast] = [5, 12].map((fps) =>
    rowsOf(simulate("--recordings", "--count", 1, "--seconds", 8, "--fps", fps)),
  );
  assert.ok(slow[0].label !== "none");
  assert.deepEqual(
    slow.map((row) => row.aus),
    fast.map((row) => row.aus),
  );
  for (const [i, row] of slow.entries()) {
    assert.ok(Math.abs(Number(row.apex) / 5 - Number(fast[i].apex) / 12) <= 0.5 / 5 + 0.5 / 12);
  }
});

test("a recording without an expression has one row that says so", () => {
  const rows = rowsOf(simulate("--recordings", "--count", 1, "--seconds", 1, "--fps", 5));
  assert.deepEqual(
    rows.map(({ label, onset, aus }) => [label, onset, aus]),
    [["none", "", "none"]],
  );
});

test("a damaged rig is refused by the name of its file", () => {
  const damage = [
    ["jawOpen.obj", "v 1 2 3\n", /jawOpen\.obj: expected \d+ vertices .* it has 1/],
    ["jawOpen.obj", "v 1 nan 3\n", /jawOpen\.obj: expected three numbers for vertex 1/],
    ["vertex_indices.json", "{", /vertex_indices\.json: expected 68 vertices/],
    [
      "vertex_indices.json",
      JSON.stringify({ idx_to_landmark_verts: Array(68).fill(0) }),
      /faces the camera/,
    ],
  ] as const;
  for (const [file, text, message] of damage) {
    const damaged = writeRig();
    writeFileSync(join(damaged, file), text);
    microexprFails(command(scratch(), [], { rig: damaged, faces }), message);
  }
  microexprFails(command(scratch(), [], { rig: scratch(), faces }), /folder of ICT-FaceKit/);
});

test("portraits and options that cannot work are refused", () => {
  microexprFails(command(scratch(), [], { rig, faces: scratch() }), /portraits, but found none/);
  microexprFails(command(scratch(), [], { rig, faces: blankPortraits() }), /no face in any/);
  const misuses: [Argument[], RegExp][] = [
    [["--hold-out", "cy"], /such as faces\/ann, but there is no cy/],
    [["--hold-out-share", 1], /everybody is held out/],
    [["--held-out-count", 1], /nobody is held out/],
    [["--seconds", 5], /need --recordings/],
  ];
  for (const [options, message] of misuses) {
    microexprFails(command(scratch(), options), message, { status: 2 });
  }
});
