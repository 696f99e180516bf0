/** Look-alikes of the public data sets' sheets and folders, with frames of the simulated sample. */
import { linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Argument, ffmpeg, microexpr, sampleClip, scratch } from "./index.ts";
import { parseCsv, type Table } from "./workbook.ts";

export const casme2: Table = [
  [
    "Subject",
    "Filename",
    "",
    "OnsetFrame",
    "ApexFrame",
    "OffsetFrame",
    "",
    "Action Units",
    "Estimated Emotion",
  ],
  ["01", "EP02_01f", "", 46, 58, 71, "", "1+L2", "surprise"],
  ["01", "EP03_02", "", 131, 143, 156, "", 4, "disgust"],
  ["04", "EP12_01f", "", 261, "/", 286, "", "1+2", "surprise"],
  ["04", "EP13_06", "", 21, 33, 46, "", "?", "repression"],
  ["12", "EP01_01", "", 11, 23, 36, "", 18, "others"],
  ["12", "EP01_02", "", 41, 53, 66, "", 20, "fear"],
];

export const samm: Table = [
  ["A title, with a comma"],
  ...Array.from({ length: 12 }, (_, row) => (row % 4 ? [] : ["Key:", "", "a remark"])),
  [
    "Subject",
    "Filename",
    "Onset Frame",
    "Apex Frame",
    "Offset Frame",
    "Micro",
    "Action Units",
    "Estimated Emotion",
  ],
  ["006", "006_1_2", 5562, 5574, 5587, "Micro - 1/2", "(R6 or R12) + R15", "Anger"],
  ["006", "006_2_4", 180, 1930, 205, "Micro - 1/2", "1+2", "Surprise"],
  ["011", "011_1_4", 90, 102, 115, "Micro - 1/2", 4, "Sadness"],
  ["011", "011_3_1", 990, 1002, 1015, "Micro - 1/2", 24, "Other"],
];

export const sammLong: Table = [
  ["A title"],
  ...Array.from({ length: 8 }, () => []),
  ["Subject", "Filename", "Onset", "Apex", "Offset", "Duration", "Type", "Action Units"],
  ["009", "009_4_1", 39.6, 46.2000000001, 52.4, 13.8, "Micro - 1/2", "1+2"],
  ["009", "009_4_2", 0, -1, 20, 21, "Macro", "4(B/C)+7B"],
];

/** Its numbers are not the published ones, so that a test can tell whose were used. */
export const casmeSq: Table[] = [
  [
    [1, "anger1_1", 40, 46, 52, "1+2", "surprise", "micro-expression", "anger"],
    [2, "happy1_12", 40, 46, 0, "NULL", "others", "macro-expression", "happiness"],
  ],
  [
    [15, "s15", 1],
    [17, "s17", 2],
  ],
  [
    ["0401", "anger1"],
    ["0509", "happy1"],
  ],
];

export const casme3: Table = [
  ["Subject", "Filename", "Onset", "Apex", "Offset", "AU", "Objective class", "emotion"],
  ["spNO.1", "a", "39", "45", "51", "R1+2", "IV", "Surprise"],
  ["spNO.1", "a", "0", "0", "20", "4", "III", "Others"],
  ["spNO.10", "B", "45", "51", "60", "4", "III", "sad"],
];

export const megc2019: Table = [
  ["casme2", "sub01", "EP02_01f", 2],
  ["casme2", "sub01", "EP03_02", 0],
  ["smic", "s01", "s01_ne_01", 0],
  ["smic", "s01", "s01_sur_01", 2],
  ["samm", 6, "006_1_2", 0],
  ["samm", 6, "006_2_4", 2],
];

/** What a data set's frames look like. Cropped ones hold the face from edge to edge. */
const LOOKS = {
  raw: ["null", "jpg"],
  grey: ["format=gray", "jpg"],
  cropped: ["crop=iw*0.53:ih*0.6:iw*0.235:ih*0.24", "jpg"],
  bitmap: ["crop=iw*0.53:ih*0.6:iw*0.235:ih*0.24", "bmp"],
};
/** "blank" files are empty: they do while no apex has to be found. */
export type Look = keyof typeof LOOKS | "blank";

const pictures = new Map<Look, string>();

function picture(look: Look, frame: number): string {
  let folder = pictures.get(look);
  if (!folder) pictures.set(look, (folder = scratch()));
  return join(folder, look === "blank" ? "blank" : `${frame}.${LOOKS[look][1]}`);
}

function render(look: Look): void {
  if (pictures.has(look)) return;
  const first = picture(look, 0);
  if (look === "blank") writeFileSync(first, "");
  else
    ffmpeg([
      "-i",
      sampleClip,
      "-vf",
      LOOKS[look][0],
      "-q:v",
      2,
      "-start_number",
      0,
      first.replace(/0(\.\w+)$/, "%d$1"),
    ]);
}

/** The sample's frames: all of them, its surprise at half speed, and that surprise undone. */
export const films = {
  whole: Array.from({ length: 90 }, (_, i) => i),
  surprise: Array.from({ length: 26 }, (_, i) => 39 + (i >> 1)),
  undone: Array.from({ length: 26 }, (_, i) => 39 + Math.abs(6 - (i >> 1))),
};
/** Of the last two, in frames from their start. */
export const TRUE_APEX = 12.5;

/** `pattern` is such as "sub01/EP02_01f/img#.jpg", with a # for each digit of padding. */
export function layFrames(
  root: string,
  pattern: string,
  first: number,
  look: Look,
  film = films.surprise,
): void {
  render(look);
  mkdirSync(join(root, pattern, ".."), { recursive: true });
  for (const [i, frame] of film.entries()) {
    const name = pattern.replace(/#+/, (marks) => `${first + i}`.padStart(marks.length, "0"));
    linkSync(picture(look, frame), join(root, name));
  }
}

const filmOf = (label: unknown) =>
  /^sur/i.test(`${label as string}`) ? films.surprise : films.undone;

export function layCasme2(root: string, look: Look): string {
  const name = look === "cropped" ? "reg_img#.jpg" : "img#.jpg";
  for (const [subject, clip, , onset, , , , , label] of casme2.slice(1))
    layFrames(root, `sub${subject}/${clip}/${name}`, +onset, look, filmOf(label));
  return root;
}

export function laySamm(root: string): string {
  for (const [subject, clip, onset, , , , , label] of samm.slice(14))
    layFrames(root, `${subject}/${clip}/${subject}_#####.jpg`, +onset, "grey", filmOf(label));
  return root;
}

export function laySmic(root: string): string {
  const lay = (folder: string, label: string) =>
    layFrames(root, `${folder}/reg_image######.bmp`, 90417, "bitmap", filmOf(label));
  lay("HS/s1/micro/negative/s1_ne_01", "negative");
  lay("HS/s1/micro/surprise/s1_sur_01", "surprise");
  lay("HS/s11/micro/negative/s11_ne_01", "negative");
  lay("HS/s1/non_micro/s1_n1", "none");
  lay("VIS/s11/micro/surprise/s11_sur_01", "surprise");
  return root;
}

export function convert(kind: string, sheet: string, ...options: Argument[]) {
  const manifest = join(scratch(), "clips.csv");
  const { stdout, stderr } = microexpr(["dataset", kind, sheet, "-o", manifest, ...options]);
  const text = readFileSync(manifest, "utf8");
  const rows = parseCsv(text);
  const pick = (...names: string[]) => rows.map((row) => names.map((name) => row[name]).join(" "));
  return { manifest, stdout, stderr, text, rows, pick };
}
