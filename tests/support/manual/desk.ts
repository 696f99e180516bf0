/** A folder that holds a small stand-in for every file that the manual's examples name. */
import { copyFileSync, cpSync, linkSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { referencePython } from "../../../tools/setup/conda.ts";
import { consumerTools } from "../../../tools/setup/consumers.ts";
import { tinyBackbones } from "../backbones.ts";
import { makeClips, writeManifest } from "../clips.ts";
import * as sets from "../datasets.ts";
import { buildFolder, ffmpeg, repository, runOk, sampleClip, scratch } from "../index.ts";
import { writeRig } from "../rig.ts";
import { csv, saveAs, workbook } from "../workbook.ts";

const shims = join(repository, "tests/support/manual/bin");

function layClips(desk: string): void {
  for (const name of ["clip.mp4", "samples/sample.mp4"]) {
    mkdirSync(dirname(join(desk, name)), { recursive: true });
    copyFileSync(sampleClip, join(desk, name));
  }
  for (const [name, frame] of Object.entries({ "onset.png": 39, "apex.png": 45 }))
    ffmpeg(["-i", sampleClip, "-vf", `select=eq(n\\,${frame})`, "-frames:v", 1, join(desk, name)]);
}

function layManifests(desk: string): void {
  for (const [name, first] of Object.entries({
    "clips.csv": 0,
    "other-people.csv": 10,
    "megc2019.csv": 20,
  })) {
    const { folder, rows } = makeClips({ first, subjects: 4 });
    cpSync(folder, desk, { recursive: true, filter: (path) => !path.endsWith(".csv") });
    writeManifest(
      desk,
      name,
      rows.map((row) => ({ ...row, gender: row.dataset })),
    );
  }
}

function layDataSets(desk: string): void {
  symlinkSync(sets.layCasme2(join(desk, "CASME2", "Cropped"), "cropped"), join(desk, "Cropped"));
  sets.laySamm(join(desk, "SAMM"));
  const smic = sets.laySmic(join(desk, "SMIC_all_cropped"));
  // One more clip in each, so that every fold has two classes to learn.
  const samm = [...sets.samm, ["011", "011_5_1", 90, 102, 115, "Micro - 1/2", "1+2", "Surprise"]];
  sets.layFrames(join(desk, "SAMM"), "011/011_5_1/011_#####.jpg", 90, "grey");
  sets.layFrames(smic, "HS/s11/micro/surprise/s11_sur_01/reg_image#.bmp", 1, "bitmap");
  saveAs("CASME2-coding-20140508.xlsx", workbook([sets.casme2]), desk);
  saveAs("SAMM_Micro_FACS_Codes_v2.xlsx", workbook([samm]), desk);
  saveAs("combined_3class_gt.csv", csv(sets.megc2019), desk);
}

function layPortraits(desk: string): void {
  symlinkSync(writeRig(), join(desk, "ICT-FaceKit"));
  const folders = {
    faces: 5,
    astronaut: 1,
    "DATA/portraits/neutral": 5,
    "DATA/portraits/congress": 5,
  };
  for (const [folder, people] of Object.entries(folders)) {
    mkdirSync(join(desk, folder), { recursive: true });
    for (let person = 1; person <= people; person++)
      linkSync(join(desk, "onset.png"), join(desk, folder, `00${person}.png`));
  }
}

function laySmiles(desk: string): void {
  mkdirSync(join(desk, "DATA/portraits/smiles/001"), { recursive: true });
}

function layBackbones(desk: string): void {
  const tiny = join(tinyBackbones(), "planar.onnx");
  mkdirSync(join(desk, "backbones"));
  for (const name of ["vgg16", "alexnet", "squeezenet", "mobilenetv2", "efficientnet-b0"])
    copyFileSync(tiny, join(desk, "backbones", `${name}.onnx`));
}

function layTree(desk: string): void {
  for (const name of ["tools", "tests"]) symlinkSync(join(repository, name), join(desk, name));
  mkdirSync(join(desk, "build", "native"), { recursive: true });
  symlinkSync(join(shims, "microexpr"), join(desk, "build/native/microexpr"));
  symlinkSync(join(buildFolder, "tests"), join(desk, "build/native/tests"));
}

function installPackage(desk: string): void {
  mkdirSync(join(desk, "node_modules", ".bin"), { recursive: true });
  symlinkSync(repository, join(desk, "node_modules", "microexpr"));
  symlinkSync(join(consumerTools(), "onnxruntime-web"), join(desk, "node_modules/onnxruntime-web"));
  symlinkSync(join(repository, "dist/command/main.js"), join(desk, "node_modules/.bin/microexpr"));
}

let furnished: string | undefined;

/** Each call gives a copy of its own. */
export function newDesk(): string {
  if (!furnished) {
    furnished = scratch();
    const inputs = [layClips, layManifests, layDataSets, layPortraits, laySmiles, layBackbones];
    for (const lay of [...inputs, layTree, installPackage]) lay(furnished);
  }
  const desk = scratch();
  cpSync(furnished, desk, { recursive: true });
  return desk;
}

/** Runs lines of shell there, all of which must succeed, and returns what they print. */
export function shell(code: string, desk: string): string {
  const env = {
    PATH: [shims, process.env.PATH].join(delimiter),
    MICROEXPR_BUILD: buildFolder,
    OPENBLAS_NUM_THREADS: "1",
    MICROEXPR_BACKBONES: join(desk, "backbones"),
    MICROEXPR_PYTHON: referencePython(),
  };
  return runOk("bash", ["-eo", "pipefail", "-c", code], { cwd: desk, env }).stdout;
}
