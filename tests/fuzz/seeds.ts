/** For each target in targets.def: inputs that its parser accepts, from which libFuzzer starts. */
import { floFile } from "../support/clips.ts";
import { type Table, csv, workbookParts } from "../support/workbook.ts";

export interface Target {
  seeds?: () => (string | Buffer)[];
  /** Of an input, if that is not 4096. */
  maxBytes?: number;
  /** The parser's sources, whose strings make the dictionary. */
  sources: RegExp;
  /** Inputs in `npm test`'s run, for about half a second. */
  briefRuns: number;
}

const ACTION_UNITS = ["4+L10", "(R6 or R12) + R15", "AU12B", "none", "4?+ref(7)", "23/24", "4.0"];

/** A table as different programs save it. */
function spellings(table: Table): string[] {
  return [csv(table), `\ufeff${csv(table, ";", "\r\n")}`, csv([["A title"], [], ...table], "\t")];
}

const MANIFEST: Table = [
  "subject,path,label,dataset,clip,onset,apex,offset,fps,aus,landmarks,age".split(","),
  ["01", "m", "Joy", "Café", "a,b", 3, 9, "20.0", "29,97", "4+L10", "m", "'=1"],
  ["s-02", "./m", "none", "ｓａｍｍ", "", "NA", "/", "", "", "?", "", "\u00a0old "],
];

function landmarks(points: number, more: Record<string, number> = {}): Table {
  const names = Array.from({ length: 2 * points }, (_, i) => `${"xy"[i % 2]}_${i >> 1}`);
  const row = (frame: number) => [frame, ...Object.values(more), ...names.map((_, i) => i + 3.5)];
  return [["frame", ...Object.keys(more), ...names], row(2), row(1), [3, ...Object.values(more)]];
}

function flo(width: number, height: number): Buffer {
  const values = Float32Array.from({ length: 2 * width * height }, (_, i) => (i % 5 ? i : 2e9));
  const header = Buffer.from(Int32Array.of(0x48454950, width, height).buffer);
  return Buffer.concat([header, Buffer.from(values.buffer)]);
}

const CODING: Table = [
  "Subject,Filename,Onset,Apex,Offset,Action units,Emotion,Type,Dataset".split(","),
  ["01", "anger1_2", 10, 20, 30, "4+7", "Disgust", "micro-expression", "casme2"],
  ["sub2", "006_1_2", 0, "/", 566.4, "null", "happiness", "Macro", "samm"],
  [3, "s3_po_01", 5, 9, 0, "x", 1, "Micro - 1/2", "smic"],
];

function codingSheets(): Buffer[] {
  const sheets = [...spellings(CODING), csv(CODING.slice(1)), "smic,s1,s1_ne_01,0\n"];
  return [0, 1, 3, 4, 5, 6].flatMap((kind) =>
    sheets.map((sheet, classes) =>
      Buffer.concat([Buffer.of(kind, classes + 2), Buffer.from(sheet)]),
    ),
  );
}

function workbooks(): string[] {
  const tables = [CODING, [[15, "s15", 1]], [["0401", "anger1"]]];
  return [false, true].map((inline) =>
    Object.entries(workbookParts(tables, { inline })).flat().join("\0"),
  );
}

/** The start of a JPEG file with an orientation, in each byte order. */
function exifs(): Buffer[] {
  const tiffs = [
    "4d4d002a00000008 0002 010f00020000000100000000 011200030000000100060000",
    "49492a0008000000 0001 120103000100000005000000",
  ];
  return tiffs.map((tiff) => {
    const payload = Buffer.from(`457869660000${tiff.replaceAll(" ", "")}`, "hex");
    const start = Buffer.from("ffd8ffe000040000ffe100", "hex");
    return Buffer.concat([start, Buffer.of(payload.length + 2), payload, Buffer.of(0xff, 0xda)]);
  });
}

/** The least of each container that is whole. */
const ENDINGS = [
  "\0\0\0\x08ftyp\0\0\0\x08moof\0\0\0\x01mdat\0\0\0\0\0\0\0\x11x",
  "\x1a\x45\xdf\xa3\x81x\x18\x53\x80\x67\xff\xa3\x40\x01x",
  "RIFF\x04\0\0\0AVI ",
  "GIF89a;",
  `FLV\x01\x09\0\0\x01${"\0".repeat(11)}\x0c`,
  `OggS\0\x04${"\0".repeat(20)}\x01\x02xx`,
  "G".padEnd(188).repeat(4),
].map((text) => Buffer.from(text, "latin1"));

const FOLDERS = [
  "img10.jpg/img2.jpg/IMG04.JPG",
  "apex.png/onset.png",
  "apex.png/offset.png/before.png",
  "s1_f9_c2.png/s1_f12_c2.png",
];

function y4ms(): string[] {
  const samples = { "420jpeg": 17, "422p10": 42, "444alpha": 36, "411": 15, mono16: 18, mono: 9 };
  return Object.entries(samples).map(([chroma, bytes]) => {
    const frame = (line: string) => `FRAME${line}\n${"x".repeat(bytes)}`;
    const header = `YUV4MPEG2 W3 H3 F30000:1001 Ip A4:3 C${chroma} XCOLORRANGE=FULL\n`;
    return header + frame("") + frame(" Xms=50.5") + frame("");
  });
}

export const targets: Record<string, Target> = {
  action_units: {
    seeds: () => ACTION_UNITS,
    sources: /^native\/io\/action_units\.c/,
    briefRuns: 5000,
  },
  cache: { sources: /^native\/train\/cache\.c/, briefRuns: 50 },
  checkpoint: { sources: /^native\/train\/checkpoint\.c/, maxBytes: 8192, briefRuns: 1000 },
  coding_sheet: {
    seeds: codingSheets,
    sources: /^native\/(dataset\/(coding_sheet|kinds|naming)|io\/sheet)\.c/,
    briefRuns: 600,
  },
  ending: { seeds: () => ENDINGS, sources: /^native\/io\/ending\.c/, briefRuns: 5000 },
  exif: { seeds: exifs, sources: /^native\/io\/exif\.c/, briefRuns: 5000 },
  finder: { sources: /^core\/face\/finder/, maxBytes: 2 ** 21, briefRuns: 8 },
  flo: {
    maxBytes: 8192,
    seeds: () => [flo(1, 1), flo(3, 2), flo(120, 1), flo(2, 130), floFile("surprise", 1)],
    sources: /^native\/io\/flo\.c/,
    briefRuns: 500,
  },
  fold: { sources: /^native\/crossval\/part_file\.c/, maxBytes: 2 ** 15, briefRuns: 60 },
  frames: { sources: /^core\/image\/frame\.c/, maxBytes: 256, briefRuns: 20 },
  landmarks: {
    maxBytes: 16384,
    seeds: () => [
      ...spellings(landmarks(5)),
      csv(landmarks(5, { face_id: 0, confidence: 0.9, success: 1 }), ", "),
      csv(landmarks(68)),
    ],
    sources: /^native\/io\/(landmark_file|sheet)\.c/,
    briefRuns: 600,
  },
  manifest: {
    seeds: () => [...spellings(MANIFEST), "label,path,subject\na,m,1\nb,m,2\n"],
    sources: /^native\/io\/(manifest|sheet|action_units)\.c/,
    briefRuns: 600,
  },
  model: { sources: /^core\/(model|learn\/svm|nn\/graph)/, maxBytes: 2 ** 17, briefRuns: 300 },
  sequence: { seeds: () => FOLDERS, sources: /^native\/io\/sequence\.c/, briefRuns: 2000 },
  y4m: { seeds: y4ms, sources: /^native\/io\/y4m_source\.c/, briefRuns: 2000 },
  workbook: { seeds: workbooks, maxBytes: 8192, sources: /^native\/io\/xlsx\.c/, briefRuns: 300 },
};
