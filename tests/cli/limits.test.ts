/** Past each limit, and for a small file that claims much, the refusal must come within the caps. */
import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { floFile } from "../support/clips.ts";
import { fixture } from "../support/fixtures.ts";
import { after, patched, u32, u64 } from "../support/gguf.ts";
import { type Argument, ffmpeg, program, run, scratch } from "../support/index.ts";
import { needsExcel, saveAs, workbookParts, zip } from "../support/workbook.ts";

const [MEMORY_MIB, PROCESSOR_SECONDS] = [192, 4];
const folder = scratch();
const save = (name: string, content: Buffer | string) => saveAs(name, content, folder);

function assertRefuses(args: Argument[], message: RegExp, status = 1): void {
  const caps = `ulimit -d ${MEMORY_MIB * 1024}; ulimit -t ${PROCESSOR_SECONDS}; exec "$@"`;
  const threads = args[0] === "info" ? [] : ["--threads", 1];
  const outcome = run("sh", ["-c", caps, "sh", program, ...args, ...threads]);
  assert.match(outcome.stderr.slice(-999), message);
  assert.equal(outcome.status, status);
}

function bigEndian(...values: number[]): Buffer {
  return Buffer.concat(values.map((value) => u32(value).reverse()));
}

function png(width: number, height: number): Buffer {
  const chunk = (name: string, data: Buffer) => {
    const named = Buffer.concat([Buffer.from(name), data]);
    return [bigEndian(data.length), named, bigEndian(crc32(named))];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", Buffer.concat([bigEndian(width, height), Buffer.of(8, 6, 0, 0, 0)])),
    ...chunk("IDAT", deflateSync(Buffer.alloc(99))),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Two small frames, or one picture. */
function encoded(name: string, ...options: Argument[]): Buffer {
  ffmpeg([
    "-f",
    "lavfi",
    "-i",
    "color=s=16x16:r=10:d=0.2",
    "-threads",
    1,
    ...options,
    join(folder, name),
  ]);
  return readFileSync(join(folder, name));
}

const [smallJpeg, smallBmp] = ["a.jpg", "a.bmp"].map((name) => encoded(name, "-frames:v", 1));

/** A file of JPEG pictures, each of which claims this side. */
function withJpegSide(file: Buffer, side: number): Buffer {
  const [copy, start] = [Buffer.from(file), Buffer.of(0xff, 0xc0, 0, 0x11, 8)];
  for (let at = copy.indexOf(start); at >= 0; at = copy.indexOf(start, at + 1))
    copy.writeUInt32BE(side * 0x10001, at + start.length);
  return copy;
}

const bmp = (side: number) =>
  Buffer.concat([smallBmp.subarray(0, 18), u32(side), u32(side), smallBmp.subarray(26)]);
const y4m = (header: string) => `YUV4MPEG2 ${header}\n${"FRAME\nxxxx".repeat(3)}`;
const flo = (side: number) => Buffer.concat([Buffer.from("PIEH"), u32(side), u32(side), u64(0)]);
const score = (name: string, rows: string, header = "subject,path,label") => [
  ...["score", save(name, `${header}\n${rows}`), "--model", fixture("flow-svm.gguf")],
];
save("f.flo", floFile("surprise", 1));

describe("frames", () => {
  test("over 8192 pixels a side are refused in every format", () => {
    const over = /over the limit of 8192 x 8192/;
    for (const side of [8193, 16000]) {
      const files = {
        y4m: y4m(`W${side} H${side} F30:1`),
        png: png(side, side),
        jpg: withJpegSide(smallJpeg, side),
        bmp: bmp(side),
      };
      for (const [kind, content] of Object.entries(files))
        assertRefuses(["landmarks", save(`big.${kind}`, content), "-o", "/dev/null"], over);
      save("big.flo", flo(side));
      assertRefuses(score("big.csv", "1,big.flo,surprise"), over);
    }
    assertRefuses(["analyze", save("big.y4m", y4m(`W${2 ** 32 + 2} H2 F30:1`))], over);
    for (const kind of ["avi", "mkv", "mov"]) {
      const video = withJpegSide(encoded(`a.${kind}`, "-c:v", "mjpeg"), 16000);
      assertRefuses(["analyze", save(`big.${kind}`, video)], /over the limit|damaged/);
    }
  });

  test("of the largest size are not believed of a file that is too small for one", () => {
    const files = {
      y4m: y4m("W8192 H8192 F30:1 C444p16"),
      png: png(8192, 8192),
      jpg: withJpegSide(smallJpeg, 8192),
      bmp: bmp(8192),
    };
    for (const [kind, content] of Object.entries(files))
      assertRefuses(["landmarks", save(`cut.${kind}`, content), "-o", "/dev/null"], /cut off/);
    save("cut.flo", flo(8192));
    assertRefuses(score("cut.csv", "1,cut.flo,surprise"), /but the file has 20/);
  });

  test("at under 1 or over 2,000 a second are refused", () => {
    for (const [ratio, fps] of [
      ["1:2", 0.5],
      ["2001:1", 2001],
    ]) {
      const clip = save("rate.y4m", y4m(`W2 H2 F${ratio} Cmono`));
      assertRefuses(["analyze", clip], /outside the limits of 1 to 2000/);
      assertRefuses(["analyze", clip, "--fps", fps], /1 to 2000/, 2);
      const manifest = score("rate.csv", `1,rate.y4m,surprise,${fps}`, "subject,path,label,fps");
      assertRefuses(manifest, /from 1 to 2000/);
    }
  });
});

describe("a model", () => {
  test("over 256 MiB is refused unread", () => {
    const path = save("big.gguf", "GGUF");
    truncateSync(path, 2 ** 28 + 1);
    assertRefuses(["info", path], /over the limit of 256 MiB/);
  });

  test("that claims more entries, text, weights, subjects or pixels than it has is refused", () => {
    const model = readFileSync(fixture("idsscnn.gguf"));
    const firstNode = model.indexOf(Buffer.concat([u32(112), u32(112), u32(3)]));
    const claims: [number, Buffer][] = [
      [8, u64(2 ** 40)],
      [16, u64(65536)],
      [after(model, "microexpr.method") + 4, u64(2 ** 31)],
      [after(model, "microexpr.classes") + 8, u64(2 ** 50)],
      [after(model, "training.subject_count") + 4, u32(2 ** 31 - 1)],
      [after(model, "trees.depth") + 4, u32(30)],
      [after(model, "trees.leaves") + 12, u64(2 ** 24)],
      [firstNode, Buffer.concat([u32(2 ** 15), u32(2 ** 15)])],
    ];
    for (const [offset, claim] of claims) {
      const path = save("claim.gguf", patched(model, offset, claim));
      assertRefuses(["info", path], /claim\.gguf: .*(damaged|should be|expected|may have)/);
    }
  });
});

describe("a manifest", () => {
  test("of over 1,000,000 rows is refused before its rows are kept or blamed", () => {
    for (const row of ["1,f.flo,a\n", "1,absent,a\r"])
      assertRefuses(score("long.csv", row.repeat(1_000_001)), /^[^\n]*limit of 1000000 rows\n$/);
  });

  test("takes no memory for cells that its rows lack", () => {
    const header = `subject,path,label${",".repeat(16000)}last`;
    assertRefuses(score("wide.csv", "1,f.flo,other\n".repeat(5000), header), /5000 in all/);
    assertRefuses(score("wide.csv", "", header.repeat(2)), /limit of 16384 columns/);
  });
});

test("a small workbook that stands for much is refused", needsExcel, () => {
  const withParts = (strings: string, rows: string) => {
    const parts = workbookParts([[["a"]]]);
    parts["xl/sharedStrings.xml"] = `<sst><si>${strings}</si></sst>`;
    parts["xl/worksheets/sheet1.xml"] = `<w><sheetData>${rows}</sheetData></w>`;
    return ["dataset", "samm", save("claim.xlsx", zip(parts)), "-o", "/dev/null"];
  };
  const uses = (count: number) => '<row><c t="s"><v>0</v></c></row>'.repeat(count);
  assertRefuses(withParts("", '<row r="2000000000"/>'), /could not be read/);
  assertRefuses(withParts("", '<row><c r="ZZZZZZZ1"/></row>'), /could not be read/);
  assertRefuses(withParts(`<t>${"a".repeat(1e6)}</t>`, uses(2000)), /too large/);
  assertRefuses(withParts("<r/>".repeat(60000), uses(40000)), /header row/);
});
