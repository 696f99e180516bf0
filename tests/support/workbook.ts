/** Writes tables as Excel workbooks and as CSV. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { microexpr, scratch } from "./index.ts";

export type Cell = string | number;
export type Table = Cell[][];

function littleEndian(...fields: [bytes: number, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** With no compression. */
export function zip(files: Record<string, string>): Buffer {
  let [body, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const facts = Buffer.concat([
      littleEndian([2, 20], [6, 0], [2, 0x21], [4, crc32(data)]),
      littleEndian([4, data.length], [4, data.length], [2, name.length], [2, 0]),
    ]);
    const place = littleEndian([6, 0], [4, 0], [4, body.length]);
    directory = Buffer.concat([directory, Buffer.from("PK\x01\x02\x14\0"), facts, place, name]);
    body = Buffer.concat([body, Buffer.from("PK\x03\x04"), facts, name, data]);
  }
  const count = Object.keys(files).length;
  const end = littleEndian([4, 0], [2, count], [2, count], [4, directory.length], [4, body.length]);
  return Buffer.concat([body, directory, Buffer.from("PK\x05\x06"), end, Buffer.alloc(2)]);
}

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** As Excel stores it, unless text is to be `inline`: then in runs, as some libraries write it. */
export function workbookParts(tables: Table[], { inline = false } = {}): Record<string, string> {
  const texts: string[] = [];
  const cell = (value: Cell, place: string) => {
    if (typeof value === "number") return `<c r="${place}"><v>${value}</v></c>`;
    if (!value) return "";
    const runs = [value[0], value.slice(1)].map((run) => `<r><t>${escaped(run)}</t></r>`);
    if (inline) return `<c r="${place}" t="inlineStr"><is>${runs.join("")}</is></c>`;
    texts.push(`<si><t>${escaped(value)}</t><rPh><t>sound</t></rPh><phoneticPr/></si>`);
    return `<c r="${place}" t="s"><v>${texts.length - 1}</v></c>`;
  };
  const row = (cells: Cell[], index: number) => {
    const inner = cells.map((value, i) => cell(value, String.fromCharCode(65 + i) + (index + 1)));
    return cells.length ? `<row r="${index + 1}">${inner.join("")}</row>` : "";
  };
  const files: Record<string, string> = {};
  const [sheets, relations]: string[][] = [[], []];
  const add = (type: string, target: string, text: string) => {
    files[`xl/${target}`] = text;
    return relations.push(
      `<Relationship Id="rId${relations.length + 1}" Type="urn:/${type}" Target="${inline ? "/xl/" : ""}${target}"/>`,
    );
  };
  for (const [i, table] of tables.entries()) {
    const text = `<worksheet><sheetData>${table.map(row).join("")}</sheetData></worksheet>`;
    const id = add("worksheet", `worksheets/sheet${tables.length - i}.xml`, text);
    sheets.push(`<sheet name="Sheet${i}" sheetId="${i + 7}" r:id="rId${id}"/>`);
  }
  if (!inline) add("sharedStrings", "sharedStrings.xml", `<sst>${texts.join("")}</sst>`);
  files["xl/workbook.xml"] =
    `<workbook xmlns:r="urn:r"><sheets>${sheets.join("")}</sheets></workbook>`;
  files["xl/_rels/workbook.xml.rels"] = `<Relationships>${relations.join("")}</Relationships>`;
  return files;
}

export function workbook(tables: Table[], options?: { inline?: boolean }): Buffer {
  return zip(workbookParts(tables, options));
}

export function csv(table: Table, separator = ",", lineEnd = "\n"): string {
  const quoted = (cell: Cell) => (`${cell}`.includes(separator) ? `"${cell}"` : cell);
  return table.map((row) => row.map(quoted).join(separator) + lineEnd).join("");
}

/** The rows of CSV that microexpr wrote, by their columns' names. No cell may hold a line end. */
export function parseCsv(text: string): Record<string, string>[] {
  const [names, ...rows] = text
    .trimEnd()
    .split("\n")
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/))
    .map((cells) => cells.map((cell) => cell.replace(/^"(.*)"$/, "$1").replaceAll('""', '"')));
  return rows.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
}

export function saveAs(name: string, content: Buffer | string, folder = scratch()): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Options for a test that reads a workbook. */
export const needsExcel = {
  get skip() {
    const built = JSON.parse(microexpr(["info", "--json"]).stdout) as {
      features: { xlsx: boolean };
    };
    return !built.features.xlsx && "this build lacks libzip or libxml2";
  },
};
