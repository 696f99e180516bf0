import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  MicroexprError,
  type Progress,
  type TimedFrame,
  createAnalyzer,
  createMotion,
} from "microexpr";
import { train } from "microexpr/train";
import { assertAgree } from "../support/agreement.ts";
import { ffmpeg, repository, runOk, sampleClip, scratch } from "../support/index.ts";
import { VP9, recodedSample } from "../support/sample.ts";

function decodeSample(): TimedFrame[] {
  const [stream] = JSON.parse(
    runOk("ffprobe", ["-show_streams", "-of", "json", sampleClip]).stdout,
  ).streams;
  const { width, height } = stream;
  const { bytes } = ffmpeg(["-i", sampleClip, "-pix_fmt", "rgba", "-f", "rawvideo", "-"]);
  const size = 4 * width * height;
  const count = bytes.length / size;
  return Array.from({ length: count }, (_, index) => ({
    data: bytes.subarray(index * size, (index + 1) * size),
    width,
    height,
    ms: (1000 * stream.duration * index) / count,
  }));
}

const analyzer = await createAnalyzer();
const frames = decodeSample();
const expected = await analyzer.analyze(frames);
const blank = { data: new Uint8Array(64 * 64 * 4), width: 64, height: 64 };
const shipped = (name: string) => readFileSync(join(repository, "dist", name));

const refusal = (code: string, message: RegExp) => (error: unknown) => {
  assert.ok(error instanceof MicroexprError, String(error));
  assert.equal(error.code, code, error.message);
  assert.match(error.message, message);
  return true;
};

test("the sample's expression is found and named, from its frames and from its path", async () => {
  for (const result of [expected, await analyzer.analyze(pathToFileURL(sampleClip))]) {
    assert.equal(result.framesWithFace, frames.length);
    assert.equal(result.events[0].label, "surprise");
    assert.deepEqual(Object.keys(result.events[0].probabilities), analyzer.classes);
  }
});

test("pushing frames gives the events that analyze does, again after a flush or a reset", async () => {
  await analyzer.push(frames[0], 1e6);
  await analyzer.reset();
  for (let round = 0; round < 2; round++) {
    const events = [];
    for (const frame of frames) events.push(...(await analyzer.push(frame, frame.ms)));
    const [face, ...others] = await analyzer.faces();
    assert.deepEqual([face.id, face.unjudged, others], [0, null, []]);
    assert.ok(face.corners[0].x < face.corners[2].x && face.corners[0].y < face.corners[2].y);
    assert.deepEqual([...events, ...(await analyzer.flush())], expected.events);
  }
});

test("a push that is refused names its own cause, and leaves no trace", async () => {
  const landmarks = [{ x: NaN, y: 0 }];
  await assert.rejects(analyzer.push({ ...frames[0], landmarks }, 0), /finite/);
  await analyzer.push(frames[0], 0);
  assert.equal((await analyzer.faces()).length, 1);
  for (let ms = 1; ms <= 12; ms++) await analyzer.push(frames[0], ms);
  await assert.rejects(analyzer.push(frames[0], 1), /timestamps must grow/);
  await analyzer.reset();
  const inSeconds = frames.slice(0, 11).map(({ ms }) => analyzer.push(blank, ms / 1000));
  await assert.rejects(Promise.all(inSeconds), /seconds, multiply/);
  await analyzer.reset();
});

test("analyses that overlap do not disturb each other", async () => {
  async function* stream() {
    yield* frames;
  }
  const results = await Promise.all([analyzer.analyze(stream()), analyzer.analyze(stream())]);
  assert.deepEqual(results, [expected, expected]);
});

test("rows may be padded, and a frame stored upside down", async () => {
  const stored = frames.map(({ data, width, height, ms }) => {
    const layout = { offset: 7, stride: 4 * width + 12 };
    const flipped = new Uint8Array(layout.offset + layout.stride * height);
    for (let y = 0; y < height; y++) {
      const row = data.subarray(4 * width * y, 4 * width * (y + 1));
      flipped.set(row, layout.offset + layout.stride * (height - 1 - y));
    }
    return { data: flipped, width, height, ms, layout: [layout], rotation: 180, mirrored: true };
  });
  assertAgree(await analyzer.analyze(stored), expected);
});

test("a face that leaves is reported as unjudged, not as still", async () => {
  const dark = new Uint8Array(frames[0].data.length);
  const hidden = (ms: number) => ms >= 1000 && ms < 1600;
  const clip = Array.from({ length: 90 }, (_, index) => ({
    ...frames[0],
    ms: (1000 * index) / 30,
  }));
  const { unjudged } = await analyzer.analyze(
    clip.map((f) => (hidden(f.ms) ? { ...f, data: dark } : f)),
  );
  assert.equal(unjudged[0].reason, "not visible");
  assert.ok(unjudged[0].fromMs <= 1000 && unjudged[0].toMs >= 1566, JSON.stringify(unjudged));
});

test("evidence shows the event from its onset to its apex, and changes no result", async () => {
  const explaining = await createAnalyzer({ evidence: true });
  const [{ evidence, ...event }] = (await explaining.analyze(frames)).events;
  assert.deepEqual(event, expected.events[0]);
  const { film, flow, attention, curves, features } = evidence!;
  const [first, last] = [film[0], film.at(-1)!];
  assert.deepEqual([first.frame, last.frame], [event.onset.frame, event.apex.frame]);
  assert.equal(first.plain.data.length, 4 * flow.u.length);
  const change = (name: "plain" | "magnified") =>
    first[name].data.reduce((sum, value, at) => sum + Math.abs(last[name].data[at] - value), 0);
  assert.ok(change("magnified") > change("plain") && change("plain") > 0);
  // The sample raises its brows.
  const brows = flow.v.subarray(0, flow.v.length / 5);
  assert.ok(brows.reduce((sum, v) => sum + v) / brows.length < -0.1);
  const brow = curves.movementPx["left inner brow"];
  assert.ok(Math.abs(curves.ms[brow.indexOf(Math.max(...brow))] - event.apex.ms) < 100);
  assert.equal(attention.weights.length, attention.side ** 2);
  assert.ok(attention.weights.every((weight) => weight >= 0 && weight <= 1));
  assert.ok(features.every(Number.isFinite) && features.some((value) => value !== 0));
  assert.equal(explaining.actionUnits.AU4, "brows lowered");
});

test("an fps times frames that have no timestamps", async () => {
  const untimed = frames.map(({ data, width, height }) => ({ data, width, height }));
  assertAgree(await analyzer.analyze(untimed, { fps: 30 }), expected);
  await assert.rejects(analyzer.analyze(untimed, { fps: 0 }), refusal("argument", /above 0/));
});

test("progress gives every frame's faces and events", async () => {
  const reports: Progress[] = [];
  const { events } = await analyzer.analyze(sampleClip, {
    onProgress: (progress) => reports.push(progress),
  });
  assert.deepEqual(
    reports.map((report) => [report.frames, report.totalFrames, report.faces.length]),
    frames.map((_, index) => [index + 1, frames.length, 1]),
  );
  const movementAt = (frame: number) => reports[frame].faces[0].movementPx;
  const [{ onset, apex }] = expected.events;
  assert.ok(movementAt(apex.frame) > 3 * movementAt(onset.frame - 5));
  assert.deepEqual(
    reports.flatMap(({ events }) => events),
    events,
  );
});

test("an abort stops a video at once, and a timer can stop frames that never end", async () => {
  const controller = new AbortController();
  let seen = 0;
  const onProgress = () => ++seen === 3 && controller.abort();
  await assert.rejects(analyzer.analyze(sampleClip, { signal: controller.signal, onProgress }), {
    name: "AbortError",
  });
  assert.equal(seen, 3);

  function* endless() {
    for (let ms = 0; ; ms += 40) yield { ...frames[0], ms };
  }
  await assert.rejects(analyzer.analyze(endless(), { signal: AbortSignal.timeout(50) }), {
    name: "TimeoutError",
  });
});

test("bad frames are refused by cause, and the analyzer goes on working", async () => {
  const cases: [unknown, string, RegExp][] = [
    [42, "argument", /iterable of frames, but got Number/],
    ["https://localhost/clip.mp4", "argument", /path on this machine/],
    [[], "input", /has none/],
    [[null], "argument", /expected a frame/],
    [[blank], "argument", /timestamp/],
    [[{ ...blank, ms: 0, height: 65 }], "argument", /needs 16640 bytes, but has 16384/],
    [[{ ...blank, ms: 0, width: 1.5 }], "argument", /whole pixels/],
    [[{ ...blank, ms: 0, format: "BGR" }], "argument", /one of I420, .* got BGR/],
    [[{ ...blank, ms: 0, layout: [{ offset: -4, stride: 256 }] }], "argument", /layout\[0\]/],
    [[{ ...blank, ms: 0, layout: [{ offset: 0, stride: 4 }] }], "argument", /stride is 4/],
    [[{ ...blank, ms: 0, rotation: 45 }], "argument", /rotation/],
    [[{ ...blank, ms: 0, landmarks: [{ x: NaN, y: 0 }] }], "argument", /finite/],
    [[{ data: new Uint8Array(36000), width: 9000, height: 1, ms: 0 }], "limit", /8192/],
    [frames.map((one) => ({ ...one, ms: one.ms / 1000 })), "argument", /0.033 apart; .* seconds/],
    [frames.map((_, at) => ({ ...blank, ms: at * 33333 })), "argument", /33000 apart; .* microsec/],
    [[{ ...blank, ms: 0, landmarks: new Array(68) }], "argument", /finite/],
    [frames.map((_, index) => ({ ...blank, ms: index / 2 })), "no-face", /no face/],
    [[0, 40].map((ms) => ({ ...blank, ms })), "no-face", /no face/],
  ];
  for (const [source, code, message] of cases) {
    await assert.rejects(analyzer.analyze(source as never), refusal(code, message));
  }
  assert.deepEqual(await analyzer.analyze(frames), expected);
});

test("bad files are refused by cause", async () => {
  const folder = scratch();
  const at = (name: string) => join(folder, name);
  const refuses = (path: string, code: string, message: RegExp) =>
    assert.rejects(analyzer.analyze(path), refusal(code, message));
  await refuses(at("absent.mp4"), "system", /absent\.mp4/);
  await refuses(folder, "input", /JPEG, PNG or BMP/);
  writeFileSync(at("notes.mp4"), "not a video");
  await refuses(at("notes.mp4"), "input", /expected a video/);
  ffmpeg(["-r", 0.5, "-i", sampleClip, "-frames:v", 3, "-r", 0.5, "-c:v", "mpeg4", at("slow.mp4")]);
  await refuses(at("slow.mp4"), "limit", /slow\.mp4: 0\.5 frames a second/);
});

test("transport streams of two shapes may be joined, but not damaged", async () => {
  const [wide, joined] = ["wide.ts", "joined.ts"].map((name) => join(scratch(), name));
  const part = (filter: string, path: string) => ["-vf", filter, "-frames:v", 12, "-q:v", 1, path];
  ffmpeg(["-i", sampleClip, ...part("pad=640:ih", wide), ...part("null", joined)]);
  writeFileSync(joined, Buffer.concat([readFileSync(wide), readFileSync(joined)]));
  const widths: number[] = [];
  await analyzer.analyze(joined, {
    onProgress: ({ faces }) => widths.push(faces[0].corners[1].x - faces[0].corners[0].x),
  });
  assert.ok(widths.length > 20 && Math.abs(widths.at(-1)! / widths[0] - 1) < 0.05, widths.join());
  const bytes = readFileSync(wide);
  writeFileSync(wide, Buffer.concat([bytes.subarray(0, 20 * 188), bytes.subarray(30 * 188)]));
  await assert.rejects(analyzer.analyze(wide), refusal("input", /damaged/));
});

test("a clock that starts again goes on from where it was", { timeout: 60_000 }, async () => {
  const IVF_HEADER_BYTES = 32;
  const path = recodedSample("joined.ivf", "-frames:v", "6", ...VP9);
  appendFileSync(path, readFileSync(path).subarray(IVF_HEADER_BYTES));
  const { frames: count, durationMs } = await analyzer.analyze(path);
  assert.deepEqual([count, durationMs], [12, 400]);
});

test("a frame past the limit is refused, at the start or midway", async () => {
  const [small, huge, both] = ["1.jpg", "2.jpg", "both.mjpeg"].map((name) => join(scratch(), name));
  ffmpeg(["-i", sampleClip, "-frames:v", 1, small]);
  ffmpeg(["-f", "lavfi", "-i", "color=s=8272x8272", "-frames:v", 1, "-huffman", "default", huge]);
  writeFileSync(both, Buffer.concat([small, small, small, huge].map((path) => readFileSync(path))));
  const midway = `${both}.avi`;
  ffmpeg(["-f", "mjpeg", "-i", both, "-c", "copy", midway]);
  await assert.rejects(analyzer.analyze(midway), refusal("input", /near frame 3/));
  const wide = recodedSample("wide.avi", "-frames:v", "2", "-s", "8200x16", "-c:v", "mjpeg");
  await assert.rejects(analyzer.analyze(wide), refusal("limit", /8192/));
});

test("without ffmpeg, a video gets a message that says so", async (t) => {
  const { PATH } = process.env;
  t.after(() => (process.env.PATH = PATH));
  process.env.PATH = scratch();
  await assert.rejects(analyzer.analyze(sampleClip), refusal("unavailable", /install FFmpeg/));
});

test("files may be given as bytes, a path or a URL, and damaged ones are refused", async () => {
  const model = shipped("default.gguf");
  const finder = join(repository, "dist/finder.gguf");
  const wasm = pathToFileURL(join(repository, "dist/microexpr.wasm"));
  assert.deepEqual(await (await createAnalyzer({ model, finder, wasm })).analyze(frames), expected);

  for (const bare of [model, wasm, "mine.gguf"])
    await assert.rejects(createAnalyzer(bare as never), refusal("argument", /as \{ model \}/));

  model[model.length >> 1] ^= 1;
  await assert.rejects(createAnalyzer({ model }), refusal("input", /damaged/));
  await assert.rejects(createAnalyzer({ model: "absent.gguf" }), refusal("system", /absent\.gguf/));
  await assert.rejects(createAnalyzer({ wasm: model }), refusal("unavailable", /microexpr\.wasm/));
});

test("an option that a call does not have is refused, with the call that has it", async () => {
  const motion = await createMotion();
  const cases: [(options: never) => Promise<unknown>, unknown, RegExp][] = [
    [createAnalyzer, { single: true }, /createAnalyzer has no option "single"; .* to analyze$/],
    [createMotion, { factor: 5 }, /"factor"; it belongs to magnify$/],
    [(given) => analyzer.analyze([], given), { model: "a" }, /to createAnalyzer and train$/],
    [(given) => analyzer.analyze([], given), { onprogress() {} }, /it has .* onProgress$/],
    [(given) => analyzer.analyze([], given), true, /such as \{ single \}, but got Boolean/],
    [(given) => motion.flow(blank, blank, given), { winsize: 9 }, /it has .* window/],
    [(given) => motion.magnify([], given).next(), { method: "tvl1" }, /to flow$/],
    [(given) => train([], given), { evidence: true }, /to createAnalyzer$/],
  ];
  for (const [call, options, message] of cases) {
    await assert.rejects(call(options as never), refusal("argument", message));
  }
  await createMotion({ model: undefined } as never);
});

test("once disposed of, an analyzer refuses every call, and ends one that is running", async () => {
  const disposable = await createAnalyzer();
  const running = disposable.analyze(sampleClip, { onProgress: () => disposable.dispose() });
  const isRefusal = refusal("argument", /disposed/);
  await assert.rejects(running, isRefusal);
  await assert.rejects(disposable.analyze(frames), isRefusal);
  await assert.rejects(disposable.push(blank, 0), isRefusal);
  await assert.rejects(disposable.flush(), isRefusal);
  await assert.rejects(disposable.reset(), isRefusal);
});

test("compressed, the wasm is at most 200 kB, and with both networks at most 5 MB", () => {
  const [wasm, model, finder] = ["microexpr.wasm", "default.gguf", "finder.gguf"].map(
    (name) => gzipSync(shipped(name)).length,
  );
  assert.ok(wasm <= 200_000, `${wasm} bytes`);
  assert.ok(wasm + model + finder <= 5_000_000, `${wasm + model + finder} bytes`);
});
