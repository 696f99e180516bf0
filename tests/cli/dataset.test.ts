import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as sets from "../support/datasets.ts";
import { convert } from "../support/datasets.ts";
import { data, microexprFails, needsData, scratch } from "../support/index.ts";
import { csv, needsExcel, parseCsv, saveAs, type Table, workbook } from "../support/workbook.ts";

const saved = (table: Table) => saveAs("sheet.csv", csv(table));
const SHEETS = {
  casme2: sets.casme2,
  samm: sets.samm,
  "samm-long": sets.sammLong,
  "casme-sq": sets.casmeSq[0],
  casme3: sets.casme3,
  megc2019: sets.megc2019,
};

function fails(args: string[], message: RegExp, status = 1): string {
  const output = join(scratch(), "clips.csv");
  const { stderr } = microexprFails(["dataset", ...args, "-o", output], message, { status });
  assert.throws(() => readFileSync(output));
  return stderr;
}

test("the sheets of CASME II and SAMM are not taken for each other", () => {
  fails(["samm", saved(sets.casme2)], /not "EP02_01f"; is this another data set's sheet/);
  fails(["casme2", saved(sets.samm)], /another data set's sheet/);
});

describe("each kind", () => {
  test("casme2 keeps every row, and leaves a missing apex blank", () => {
    const { pick, stdout, stderr } = convert("casme2", saved(sets.casme2));
    assert.deepEqual(
      pick("subject", "path", "label", "onset", "apex", "offset", "fps", "aus").slice(0, 3),
      [
        "sub01 sub01/EP02_01f surprise 46 58 71 200 1+L2",
        "sub01 sub01/EP03_02 disgust 131 143 156 200 4",
        "sub04 sub04/EP12_01f surprise 261  286 200 1+2",
      ],
    );
    assert.match(stdout, /6 rows of 3 subjects[^]*5 from the sheet.* 1 left blank/);
    assert.match(stderr, /sheet.csv, row 4: the sheet has no apex/);
  });

  test("samm has its header on any row, and an impossible apex", () => {
    const { pick, stderr, text } = convert("samm", saved(sets.samm));
    assert.deepEqual(pick("path", "label", "apex", "aus").slice(0, 2), [
      "006/006_1_2 anger 5574 (R6 or R12) + R15",
      "006/006_2_4 surprise  1+2",
    ]);
    assert.match(stderr, /row 16: the sheet's apex 1930 is impossible/);
    assert.equal(convert("samm", saved(sets.samm.slice(13))).text, text);
  });

  test("samm-long rounds its frames, and has the people of samm", () => {
    const { pick } = convert("samm-long", saved(sets.sammLong));
    assert.deepEqual(pick("dataset", "subject", "path", "kind", "onset", "apex", "offset"), [
      "samm 009 009_4 micro 40 46 52",
      "samm 009 009_4 macro 1  20",
    ]);
  });

  test("casme-sq as CSV is named as published", () => {
    const { pick } = convert("casme-sq", saved(sets.casmeSq[0]));
    assert.deepEqual(pick("path", "label", "emotion", "offset", "aus"), [
      "rawpic/s15/15_0401girlcrashing surprise anger 52 1+2",
      "rawpic/s16/16_0502funnyerrors others happiness 46 ",
    ]);
  });

  test("casme-sq as a workbook is named by its other worksheets", needsExcel, () => {
    const { pick } = convert("casme-sq", saveAs("code.xlsx", workbook(sets.casmeSq)));
    assert.equal(pick("subject", "path")[1], "s17 rawpic/s17/17_0509");
  });

  test("casme3 tells the clips of one recording apart", () => {
    assert.deepEqual(convert("casme3", saved(sets.casme3)).pick("clip", "path", "label", "onset"), [
      "a_39 spNO.1/a/color surprise 39",
      "a_0 spNO.1/a/color others 0",
      "B_45 spNO.10/B/color sad 45",
    ]);
  });

  test("megc2019 takes frames and units from the other sheets", () => {
    const sheets = ["--casme2", saved(sets.casme2), "--samm", saved(sets.samm)];
    const { pick } = convert("megc2019", saved(sets.megc2019), ...sheets);
    assert.deepEqual(pick("dataset", "subject", "path", "label", "apex", "fps").slice(1, 5), [
      "casme2 sub01 sub01/EP03_02 negative 143 200",
      "smic s01 HS/s1/micro/negative/s1_ne_01 negative  100",
      "smic s01 HS/s1/micro/surprise/s1_sur_01 surprise  100",
      "samm 006 006/006_1_2 negative 5574 200",
    ]);
  });
});

describe("subsets", () => {
  const labels = (kind: keyof typeof SHEETS, classes: number) =>
    convert(kind, saved(SHEETS[kind]), "--classes", classes).pick("label").join(" ");

  test("the standard classes", () => {
    assert.equal(labels("casme2", 3), "surprise negative surprise negative");
    assert.equal(labels("casme2", 5), "surprise disgust surprise repression others");
    assert.equal(labels("samm", 3), "negative surprise negative");
    assert.equal(labels("samm", 5), "anger surprise other");
    assert.equal(labels("casme3", 4), "surprise others negative");
    assert.equal(labels("casme-sq", 3), "surprise unclassed");
  });

  test("what is left out is counted", () => {
    const sheet = saved(sets.casme2);
    assert.match(
      convert("casme2", sheet, "--classes", 3).stdout,
      /Left out 2 of other classes: 1 fear, 1 others/,
    );
    const list = saved([...sets.megc2019, ["casme2", "sub09", "EP01_01", 1]]);
    const { pick, stdout } = convert("casme2", sheet, "--megc2019", list);
    assert.deepEqual(pick("clip", "label"), ["EP02_01f surprise", "EP03_02 negative"]);
    assert.match(stdout, /Left out 4 not in the MEGC2019 list[^]*Missing here.*: 1/);
  });
});

describe("a sheet gives the same manifest", () => {
  const clean = (kind: string, table: Table) => convert(kind, saved(table)).text;

  test("as a workbook", needsExcel, () => {
    for (const [kind, table] of Object.entries(SHEETS))
      assert.equal(convert(kind, saveAs("a.XLSX", workbook([table]))).text, clean(kind, table));
    const { text, stderr } = convert(
      "samm",
      saveAs("a.xlsx", workbook([sets.samm], { inline: true })),
    );
    assert.equal(text, clean("samm", sets.samm));
    assert.match(stderr, /row 16: /);
  });

  test("as a European Excel saves it, with a title", () => {
    const asNumber = (cell: Table[0][0]) =>
      /^[\d.]+$/.test(`${cell}`) ? `${+cell}`.replace(".", ",") : cell;
    for (const [kind, table] of Object.entries(SHEETS)) {
      const rows = [["My copy", "", ""], [], ...table.map((row) => row.map(asNumber)), ["", ""]];
      const path = saveAs("a.csv", `\ufeff${csv(rows, ";", "\r\n")}`);
      assert.equal(convert(kind, path).text, clean(kind, table), kind);
    }
  });

  test("with its columns renamed and in another order", () => {
    const header = [
      "SUBJECT",
      "file name",
      "",
      "onset",
      "apex_frame",
      "Offset F",
      "",
      "AU",
      "Emotion",
    ];
    const table = [header, ...sets.casme2.slice(1)].map((row) => row.toReversed());
    assert.equal(clean("casme2", table), clean("casme2", sets.casme2));
  });
});

describe("with --root", () => {
  const withApexes = sets.casme2.filter((row) => row[4] !== "/");

  test("paths lead from the manifest to the frames, at any depth and in any spelling", () => {
    const root = scratch();
    sets.layFrames(root, "CASME II/Cropped/SUB1/ep02_01F/img#.jpg", 46, "blank");
    const { rows, manifest } = convert("casme2", saved(sets.casme2.slice(0, 2)), "--root", root);
    assert.match(rows[0].path, /^\.\.\/case-/);
    assert.equal(join(manifest, "..", rows[0].path), join(root, "CASME II/Cropped/SUB1/ep02_01F"));
  });

  test("frame numbers follow a folder that is cut short, or numbered from 1", () => {
    const root = scratch();
    sets.layFrames(root, "sub01/EP02_01f/img#.jpg", 48, "blank", sets.films.surprise.slice(6));
    sets.layFrames(root, "sub01/EP03_02/img#.jpg", 1, "blank");
    const { pick, stderr } = convert("casme2", saved(sets.casme2.slice(0, 3)), "--root", root);
    assert.deepEqual(pick("onset", "apex", "offset"), ["48 58 67", "1 13 26"]);
    assert.match(stderr, /row 2: onset 46 is not in the folder, so 48 is used; offset 71/);
    assert.match(stderr, /row 3: the folder numbers frames 131 to 156 from 1/);
  });

  test("all problems are listed by row, and --skip-faulty writes the rest", () => {
    const root = sets.layCasme2(scratch(), "blank");
    const sheet = saved([
      ...withApexes,
      ["01", "EP09_09", "", 1, 2, 3, "", 4, "fear"],
      ["01", "EP02_01f", "", 500, 510, 520, "", 4, "fear"],
      ["ann", "EP02_01f", "", "4six", 58, 71, "", 4, "fear"],
      ["01", "", "", 46, 58, 71, "", 4, ""],
      ["01", "EP02_01f", "", 71, 58, 46, "", 4, "fear"],
    ]);
    const stderr = fails(["casme2", sheet, "--root", root], /5 of 10 rows cannot be used/);
    assert.match(stderr, /row 7: no folder of frames sub01\/EP09_09\n/);
    assert.match(stderr, /row 8: frames 500 to 520 are outside the clip \(frames 46 to 71 in/);
    assert.match(stderr, /row 9: OnsetFrame must be a whole number.*the subject must be a number/);
    assert.match(stderr, /row 10: Filename is blank; Estimated Emotion is blank/);
    assert.match(stderr, /row 11: offset 46 is not after onset 71/);
    const { rows, stdout } = convert("casme2", sheet, "--root", root, "--skip-faulty");
    assert.equal(rows.length, 5);
    assert.match(stdout, /Left out 5 that cannot be used/);
  });

  test("no edition, or two, is one message", () => {
    const [root, sheet] = [scratch(), saved(withApexes)];
    fails(["casme2", sheet, "--root", root], /^[^\n]*no clip of casme2 .* sub01\/EP02_01f\n$/);
    for (const edition of ["Cropped", "Raw"]) sets.layCasme2(join(root, edition), "blank");
    fails(["casme2", sheet, "--root", root], /both .*Cropped.* and .*Raw.* just one edition/);
  });
});

test("mistakes name their cause", () => {
  const sheet = saved(sets.casme2);
  fails(["casme", sheet], /KIND must be casme2, samm/, 2);
  fails(["casme2", sheet, "--classes", "4"], /no standard set of 4 classes, only of 3 or 5/, 2);
  fails(["casme3", sheet, "--megc2019", sheet], /--megc2019 is for casme2, samm and smic/, 2);
  fails(["samm-long", sheet], /header in row 1 has no column "Type"/);
  fails(["samm", scratch()], /is a folder; give the data set's sheet/);
  fails(["smic", sheet], /is a file; expected the folder/);
  fails(["smic", scratch()], /no folder of frames such as HS/);
  fails(
    [
      "megc2019",
      saved([
        ["mmew", 1, "a", 0],
        ["samm", 6, "a", 3],
      ]),
    ],
    /row 1: the data set must be.*\n.*row 2: the label must be 0/,
  );
  fails(["casme2", saveAs("a.csv", Buffer.from(`\ufeff${csv(sets.casme2)}`, "utf16le"))], /UTF-16/);
  microexprFails(["dataset", "casme2", sheet, "-o", sheet], /input/);
});

test("a workbook that cannot be read says what to do", needsExcel, () => {
  const whole = workbook([sets.casme2]);
  const changed = Buffer.from(whole.toString("latin1").replace("<v>58<", "<v>59<"), "latin1");
  for (const damaged of [whole.subarray(0, 900), changed])
    fails(["casme2", saveAs("a.xlsx", damaged)], /a.xlsx: it could not be read.*CSV UTF-8/);
  fails(["casme2", saveAs("a.xlsx", workbook([[["x".repeat(17 << 20)]]]))], /too large/);
});

describe("the published sheets", { skip: needsData.skip || needsExcel.skip }, () => {
  const [casme2, samm, list] = [
    "CASME2-coding-20140508.xlsx",
    "SAMM_Micro_FACS_Codes_v2.xlsx",
    "combined_3class_gt.csv",
  ].map((name) => data("sheets", name));

  test("have the known numbers of rows", () => {
    const cases: [number, string, string, ...string[]][] = [
      [255, "casme2", casme2],
      [246, "casme2", casme2, "--classes", "5"],
      [145, "casme2", casme2, "--megc2019", list],
      [159, "samm", samm],
      [136, "samm", samm, "--classes", "5"],
      [133, "samm", samm, "--classes", "3"],
      [502, "samm-long", data("sheets", "SAMM_LongVideos_V2_Release.xlsx")],
      [357, "casme-sq", data("sheets", "code_final.xlsx")],
      [442, "megc2019", list],
    ];
    for (const [count, ...args] of cases) {
      const { rows } = convert(...args);
      assert.equal(rows.length, count, args.join(" "));
    }
  });

  test("give the labels and units that come with the composite's flow", () => {
    const { pick, stdout } = convert("megc2019", list, "--casme2", casme2, "--samm", samm);
    assert.match(stdout, /68 subjects .*: 250 negative, 109 positive, 83 surprise/);
    const ours = new Set(pick("dataset", "clip", "label", "aus"));
    for (const row of parseCsv(
      readFileSync(data("megc2019", "manifest.csv"), "utf8").replaceAll("\r", ""),
    ))
      assert.ok(ours.has(`${row.dataset} ${row.clip} ${row.label} ${row.aus}`), row.clip);
  });
});
