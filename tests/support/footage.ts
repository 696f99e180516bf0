/** One second of the sample, stored in the ways that people's cameras and programs store video. */
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ffmpeg, sampleClip, scratch } from "./index.ts";

export const FPS = 30;
const [FIRST_FRAME, FRAMES] = [30, 27];
/** Not square, so that a missed turn cannot go unseen. */
const CROP = "crop=176:208:72:40";

export interface Footage {
  path: string;
  /** A folder's. */
  fps?: number;
  grey?: boolean;
  /** If not all of the clean file's. */
  frames?: number;
}

const words = (text: string) => text.split(" ").filter(Boolean);

/** Every browser reads it, and here it loses nothing. */
const VP9 = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -lossless 1 -threads 1";
const JPEG = "-c:v mjpeg -q:v 1 -qmin 1";

/** What stores an upright picture so, and the display matrix that undoes it. */
const ORIENTATIONS: Record<string, [filter: string, matrix: number[]]> = {
  "turned-90.mp4": ["transpose=cclock", [0, 1, -1, 0]],
  "turned-180.mp4": ["hflip,vflip", [-1, 0, 0, -1]],
  "turned-270.mp4": ["transpose=clock", [0, -1, 1, 0]],
  "mirrored.mp4": ["hflip", [-1, 0, 0, 1]],
  "turned-and-mirrored.mp4": ["transpose=cclock_flip", [0, 1, 1, 0]],
};

const RECODINGS: Record<string, string> = {
  "clean.mp4": `${VP9} -movflags faststart`,
  "variable-rate.mkv": `-vf select='not(eq(mod(n,5),2))' -fps_mode passthrough ${VP9}`,
  "10-bit.webm": `-pix_fmt yuv420p10le ${VP9}`,
  "full-range.webm": `-vf scale=out_range=pc -color_range pc ${VP9}`,
  "bt709.mp4": `-vf scale=in_color_matrix=bt601:out_color_matrix=bt709 -colorspace bt709 ${VP9}`,
  "422.webm": `-pix_fmt yuv422p ${VP9}`,
  "444.webm": `-pix_fmt yuv444p ${VP9}`,
  "rgb.mkv": `-pix_fmt gbrp ${VP9}`,
  "grey.mkv": "-pix_fmt gray -c:v ffv1",
  "narrow-pixels.mp4": `-vf scale=iw*3/2:ih,setsar=2/3 ${VP9}`,
  "odd-size.webm": `-vf crop=iw-1:ih-1:0:0:exact=1 ${VP9}`,
  "mjpeg.avi": `${JPEG} -pix_fmt yuvj422p`,
  "raw.y4m": "",
  "start.ivf": `-frames:v 12 ${VP9}`,
  "rest.ivf": `-vf trim=start_frame=12,scale=iw*3/2:ih*3/2 -fps_mode passthrough ${VP9}`,
  "numbered/%d.bmp": "",
  "turned/%d.jpg": `-vf transpose=cclock ${JPEG}`,
  ...Object.fromEntries(
    Object.entries(ORIENTATIONS).map(([name, [filter]]) => [
      name,
      `-vf ${filter} ${VP9} -movflags faststart`,
    ]),
  ),
};

function change(path: string, edit: (bytes: Buffer) => Buffer | void): void {
  const bytes = readFileSync(path);
  writeFileSync(path, edit(bytes) ?? bytes);
}

/** FFmpeg's option for this differs between its versions (ISO 14496-12, 8.3.2). */
function setDisplayMatrix(path: string, matrix: number[]): void {
  change(path, (bytes) => {
    const at = bytes.indexOf("tkhd") + 44;
    [0, 1, 3, 4].forEach((place, entry) => bytes.writeInt32BE(matrix[entry] << 16, at + 4 * place));
  });
}

/** Shows only some stretches, as a phone's trimming does: every frame stays in the file (8.6.6). */
function setEditList(path: string, ...edits: [firstFrame: number, frames: number][]): void {
  change(path, (bytes) => {
    const ticksPerFrame = (box: string) => bytes.readUInt32BE(bytes.lastIndexOf(box) + 16) / FPS;
    const entries = edits.flatMap(([first, frames]) => [
      Math.round(frames * ticksPerFrame("mvhd")),
      Math.round(first * ticksPerFrame("mdhd")),
      1 << 16, // the speed
    ]);
    const list = Buffer.from(Uint32Array.of(edits.length, ...entries).buffer).swap32();
    const [at, oldBytes] = [bytes.lastIndexOf("elst") + 8, 16];
    for (const box of ["moov", "trak", "edts", "elst"]) {
      const start = bytes.lastIndexOf(box) - 4;
      bytes.writeUInt32BE(bytes.readUInt32BE(start) + list.length - oldBytes, start);
    }
    return Buffer.concat([bytes.subarray(0, at), list, bytes.subarray(at + oldBytes)]);
  });
}

function setExifOrientation(path: string, orientation: number): void {
  const entry = `0112 0003 00000001 000${orientation} 0000`;
  const segment = `ffe1 0022 457869660000 4d4d002a 00000008 0001 ${entry} 00000000`;
  const exif = Buffer.from(segment.replaceAll(" ", ""), "hex");
  change(path, (bytes) => Buffer.concat([bytes.subarray(0, 2), exif, bytes.subarray(2)]));
}

function recode(cwd: string): void {
  const trim = (first: number, count: number) =>
    `-vf trim=start_frame=${first}:end_frame=${first + count},setpts=PTS-STARTPTS,${CROP}`;
  const padded = `${trim(FIRST_FRAME - 4, FRAMES + 8)} ${VP9} edit-list.mp4`;
  ffmpeg(["-i", sampleClip, ...words(`${trim(FIRST_FRAME, FRAMES)} base.y4m ${padded}`)], { cwd });
  for (const folder of ["numbered", "turned"]) mkdirSync(join(cwd, folder));
  const outputs = Object.entries(RECODINGS).map(([name, options]) => `${options} ${name}`);
  ffmpeg(words(`-i base.y4m ${outputs.join(" ")}`), { cwd });
}

function remux(cwd: string): void {
  const IVF_HEADER_BYTES = 32;
  const rest = readFileSync(join(cwd, "rest.ivf")).subarray(IVF_HEADER_BYTES);
  change(join(cwd, "start.ivf"), (start) => Buffer.concat([start, rest]));
  const inputs = "-i clean.mp4 -f lavfi -i sine=d=2 -i turned/1.jpg -i start.ivf";
  const outputs = [
    "-map 0 -c copy -live 1 -cluster_time_limit 200 recording.webm",
    "-map 0 -c copy -output_ts_offset 7 late-start.mp4",
    "-map 0 -c copy -frag_duration 200000 -movflags empty_moov fragments.mp4",
    "-map 1 -map 0 -c:v copy -c:a libopus audio-first.webm",
    "-map 2 -map 1 -map 0 -c:v copy -disposition:v:0 attached_pic cover-art.mp4",
    "-map 2 -map 0 -c copy cover-track.mkv",
    "-map 3 -c copy -live 1 size-change.webm",
    "-map 1 -map 2 -c:v copy -disposition:v attached_pic song.m4a",
    "-map 1 speech.wav",
    "-map 0 -c copy -frames:v 1 one-frame.mp4",
    "-map 0 -c:v mpeg2video -q:v 1 untimed.m2v",
    "-map 0 animation.gif",
  ];
  ffmpeg(words(`${inputs} ${outputs.join(" ")}`), { cwd });
}

/** As a folder comes from Windows by way of a Mac, with a frame deleted. */
function litter(folder: string): void {
  rmSync(join(folder, "3.bmp"));
  for (const number of [2, 10]) {
    renameSync(join(folder, `${number}.bmp`), join(folder, `${number}.BMP`));
  }
  for (const name of ["Thumbs.db", "._1.bmp", ".DS_Store"]) writeFileSync(join(folder, name), "x");
}

/** Where the `count`th `mark` after the first starts. */
function placeOf(bytes: Buffer, mark: string, count: number): number {
  let at = bytes.indexOf(mark);
  for (let seen = 0; seen < count; seen++) at = bytes.indexOf(mark, at + 1);
  return at;
}

function cutCopies(folder: string): string[] {
  const cut = (name: string, prefix: string, sizeOf: (bytes: Buffer) => number) => {
    const bytes = readFileSync(join(folder, name));
    writeFileSync(join(folder, `${prefix}-${name}`), bytes.subarray(0, sizeOf(bytes)));
    return join(folder, `${prefix}-${name}`);
  };
  const midway = ["clean.mp4", "fragments.mp4", "444.webm", "recording.webm", "mjpeg.avi"];
  return [
    ...[...midway, "raw.y4m", "animation.gif"].map((name) =>
      cut(name, "cut", ({ length }) => 0.61 * length),
    ),
    cut("444.webm", "nearly", ({ length }) => 0.9 * length),
    cut("mjpeg.avi", "between-frames", (bytes) => placeOf(bytes, "00dc", 15)),
  ];
}

export function makeFootage() {
  const folder = scratch();
  const at = (name: string) => join(folder, name);
  recode(folder);
  remux(folder);
  for (const [name, [, matrix]] of Object.entries(ORIENTATIONS)) setDisplayMatrix(at(name), matrix);
  setEditList(at("edit-list.mp4"), [2, 3], [7, FRAMES - 3]);
  for (let frame = 1; frame <= FRAMES; frame++) setExifOrientation(at(`turned/${frame}.jpg`), 6);
  litter(at("numbered"));
  const videos = [
    ...Object.keys(ORIENTATIONS),
    ...["edit-list.mp4", "late-start.mp4", "fragments.mp4", "recording.webm", "raw.y4m"],
    ...["audio-first.webm", "cover-art.mp4", "cover-track.mkv", "10-bit.webm", "full-range.webm"],
    ...["bt709.mp4", "422.webm", "444.webm", "rgb.mkv", "narrow-pixels.mp4", "odd-size.webm"],
    ...["size-change.webm", "mjpeg.avi"],
  ];
  const whole: Footage[] = [
    ...videos.map((name) => ({ path: at(name) })),
    { path: at("grey.mkv"), grey: true },
    { path: at("variable-rate.mkv"), frames: FRAMES - 5 },
    { path: at("turned"), fps: FPS },
    { path: at("numbered"), fps: FPS, frames: FRAMES - 1 },
  ];
  writeFileSync(at("twice.webm"), Buffer.concat(Array(2).fill(readFileSync(at("recording.webm")))));
  const refused: [path: string, message: RegExp][] = [
    [at("turned/1.jpg"), /single picture/],
    [at("one-frame.mp4"), /single picture/],
    [at("numbered"), /does not say how fast its frames were recorded/],
    [at("untimed.m2v"), /does not say how fast its frames were recorded/],
    [at("song.m4a"), /only audio; a video of a face is needed/],
    [at("speech.wav"), /only audio; a video of a face is needed/],
    [at("twice.webm"), /two recordings/],
    ...cutCopies(folder).map((path): [string, RegExp] => [path, /cut off/]),
  ];
  return { clean: at("clean.mp4"), whole, refused };
}
