/** A manifest as Excel or a hand saves it gives the clean one's result, or a message with the cause. */
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { classes, floFile } from "../support/clips.ts";
import { microexpr, microexprFails, program, run, scratch } from "../support/index.ts";
import { csv, needsExcel, saveAs, type Table, workbook } from "../support/workbook.ts";

const folder = scratch();
mkdirSync(join(folder, "prises é"));
const header = ["dataset", "subject", "path", "label", "fps"];
const rows: Table = ["01", "01", "zoë", "zoë"].map((subject, i) => {
  const [label, path] = [classes[i % 3], `prises é/${i}.flo`];
  saveAs(path, floFile(label, i), folder);
  return ["lab", subject, path, label, 29.97];
});
const clean = [header, ...rows];

function result(content: string | Buffer, name = "clips.csv"): unknown {
  const { stdout } = microexpr(["score", saveAs(name, content, folder), "--json"]);
  return JSON.parse(stdout, (key, value: unknown) =>
    key === "row" || key === "settings" ? undefined : value,
  );
}

const changed = (change: (cell: string, column: number, row: number) => string): Table => [
  header,
  ...rows.map((cells, row) => cells.map((cell, column) => change(`${cell}`, column, row))),
];
const expected = result(csv(clean));

const SAVED: Record<string, string> = {
  "semicolons, decimal commas, a byte-order mark and CRLF": `\ufeff${csv(
    changed((cell, column) => (column === 4 ? "29,97" : cell)),
    ";",
    "\r\n",
  )}`,
  "tabs, a title and blank rows": csv([["Clips of May"], [], header, ["", ""], ...rows, []], "\t"),
  "subject 01 as 1 in one row": csv(changed((cell, _, row) => (cell === "01" && row ? "1" : cell))),
  "capitals in the header and in some rows": csv(
    changed((cell, column, row) => (column !== 2 && row % 2 ? cell.toUpperCase() : cell)),
  ).replace(/.*/, (line) => line.toUpperCase()),
  "backslashes, and spaces around cells": csv(changed((cell) => ` ${cell.replace("/", "\\")} `)),
};
for (const [way, text] of Object.entries(SAVED))
  test(way, () => assert.deepEqual(result(text), expected));

test("a label in two spellings gets a warning", () => {
  const warnings = (labels: string[], command = ["score"]) => {
    const table = changed((cell, column, row) => (column === 3 ? labels[row] : cell));
    const { stderr } = run(program, [...command, saveAs("labels.csv", csv(table), folder)]);
    return stderr.match(/the label .* looks like .* row \d/g) ?? [];
  };
  for (const command of [["score"], ["crossval", "--method", "flow-svm"]])
    assert.deepEqual(warnings(["others", "others.", "others", "others."], command), [
      'the label "others." in row 3 looks like "others" in row 2',
    ]);
  assert.equal(warnings(["other", "others", "no smile", "no-smile"]).length, 2);
  assert.deepEqual(warnings(["au1", "au10", "sad", "Sad"]), []);
});

test("an Excel workbook", needsExcel, () => {
  assert.deepEqual(result(workbook([clean]), "clips.xlsx"), expected);
});

test("other encodings than UTF-8 are named", () => {
  const fails = (content: Buffer, message: RegExp) =>
    microexprFails(["score", saveAs("other.csv", content, folder)], message);
  const { stderr } = fails(
    Buffer.from(csv(clean), "latin1"),
    /row 4: subject .*Windows-1252.*UTF-8/,
  );
  assert.match(stderr, /row 2: path .*UTF-8/);
  fails(Buffer.from(`\ufeff${csv(clean, "\t")}`, "utf16le"), /this file is UTF-16; save it as/);
});
