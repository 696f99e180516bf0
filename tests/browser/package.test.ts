import assert from "node:assert/strict";
import { appendFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import type * as Package from "../../wasm/src/index.ts";
import { assertAgree } from "../support/agreement.ts";
import { host, launchChromium, visit } from "../support/browser.ts";
import { makeClips } from "../support/clips.ts";
import { data, needsData, program, run, runOk, sampleClip } from "../support/index.ts";
import { VP9, nativeResult, recodedSample, sidewaysSample } from "../support/sample.ts";

/** In the page. */
declare const microexpr: typeof Package, analyzer: Package.Analyzer;

// With no headers at all: no policy, and no cross-origin isolation.
const site = await host({});
const browser = await launchChromium();
after(async () => {
  await browser.close();
  site.close();
});

async function withAnalyzer(home: string, page?: Page): Promise<Page> {
  page ??= await visit(browser, `${site.url}blank.html`);
  await page.evaluate(`(async () => {
    globalThis.microexpr = await import("${home}microexpr/index.js");
    globalThis.analyzer = await microexpr.createAnalyzer();
  })()`);
  return page;
}

const page = await withAnalyzer(site.url);
const expected = nativeResult(sampleClip);

const analyze = (path: string, on = page, options: Package.AnalyzeOptions = {}) =>
  on.evaluate(([url, given]) => analyzer.analyze(url, given), [
    site.publish(path),
    options,
  ] as const);

/** Gives "code: message". */
const refusalOf = (path: string) =>
  page.evaluate(
    (url) =>
      analyzer.analyze(url).then(JSON.stringify, (error) => `${error.code}: ${error.message}`),
    site.publish(path),
  );

test("a first analysis downloads at most 5 MB compressed, and its wasm is at most 200 kB", async (t) => {
  assertAgree(await analyze(sampleClip), expected);
  const paths = site.requests
    .map(({ path }) => path)
    .filter((path) => path.startsWith("/microexpr/"));
  const sizeOf = (pattern: RegExp) =>
    paths
      .filter((path) => pattern.test(path))
      .reduce((sum, path) => sum + gzipSync(readFileSync(join(site.folder, path))).length, 0);
  const [script, wasm, networks] = [/\.js$/, /\.wasm$/, /\.gguf$/].map(sizeOf);
  assert.deepEqual(
    paths.filter((path) => path.endsWith(".wasm")),
    ["/microexpr/microexpr-relaxed.wasm"],
  );
  t.diagnostic(`bytes after gzip: JavaScript ${script}, wasm ${wasm}, networks ${networks}`);
  assert.ok(wasm <= 200_000, "the wasm");
  assert.ok(script + wasm + networks <= 5_000_000, "in all");
});

for (const method of ["idsscnn", "flow-svm", "fused"]) {
  test(`a model from train --method ${method} gives what the native program does`, async () => {
    const { folder, manifest } = makeClips();
    const model = join(folder, `${method}.gguf`);
    const brief = method === "idsscnn" ? ["--from", "default", "--epochs", "1"] : [];
    runOk(program, ["train", manifest, "-o", model, "--method", method, ...brief]);
    const result = await page.evaluate(
      async ([modelUrl, clipUrl]) => {
        const own = await microexpr.createAnalyzer({ model: modelUrl });
        return own.analyze(clipUrl).finally(() => own.dispose());
      },
      [site.publish(model), site.publish(sampleClip)] as const,
    );
    assert.equal(result.events.length, 1);
    assertAgree(result, nativeResult(sampleClip, "--model", model));
  });
}

test("without WebCodecs, every frame is read by seeking, upright", async (t) => {
  const old = await host({});
  t.after(old.close);
  const worker = join(old.folder, "microexpr/browser/worker.js");
  writeFileSync(worker, `delete self.VideoDecoder;${readFileSync(worker, "utf8")}`);
  const oldPage = await withAnalyzer(old.url, await visit(browser, `${old.url}blank.html`));
  const clip = sidewaysSample("-g", "5", ...VP9);
  const result = await oldPage.evaluate((url) => analyzer.analyze(url), old.publish(clip));
  await oldPage.close();
  assert.equal(result.events.length, 1);
  assertAgree(result, nativeResult(clip));
});

test("live frames may be VideoFrames, canvases or ImageData, pushed without waiting", async () => {
  const streams = await page.evaluate(async (url) => {
    const motion = await microexpr.createMotion();
    const frames = [];
    for await (const frame of motion.magnify(url, { factor: 0 })) frames.push(frame);
    motion.dispose();
    const context = new OffscreenCanvas(frames[0].width, frames[0].height).getContext("2d")!;
    const pushes = frames.map(({ data, width, ms }, index) => {
      const image = new ImageData(data, width);
      context.putImageData(image, 0, 0);
      const video = new VideoFrame(context.canvas, { timestamp: 0 });
      const pushed = analyzer.push([image, context.canvas, video][index % 3], ms);
      video.close();
      return pushed;
    });
    const faces = analyzer.faces();
    const events = (await Promise.all([...pushes, analyzer.flush()])).flat();
    function* videoFrames() {
      for (const { data, width, height, ms } of frames) {
        const size = { codedWidth: width, codedHeight: height };
        const frame = new VideoFrame(data, { format: "RGBA", timestamp: 1000 * ms, ...size });
        yield frame;
        frame.close();
      }
    }
    return { events, faces: await faces, iterated: await analyzer.analyze(videoFrames()) };
  }, site.publish(sampleClip));
  assertAgree(streams.iterated, expected);
  assertAgree({ ...expected, events: streams.events }, expected);
  assert.equal(streams.faces.length, 1);
});

test("flow takes canvases", async () => {
  const found = await page.evaluate(async () => {
    const [first, second] = [0, 2].map((shift) => {
      const context = new OffscreenCanvas(64, 64).getContext("2d")!;
      context.fillRect(0, 0, 64, 64);
      Object.assign(context, { fillStyle: "white", filter: "blur(2px)" });
      context.fillRect(24 + shift, 24, 14, 14);
      return context.canvas;
    });
    const motion = await microexpr.createMotion();
    const flows = [
      await motion.flow(first, second),
      await motion.flow(first, second, { method: "farneback" }),
    ];
    motion.dispose();
    return flows.map(({ u, v }) => [u[25 * 64 + 25], v[25 * 64 + 25]]);
  });
  for (const [u, v] of found) assert.ok(Math.hypot(u - 2, v) < 0.3, `${u}, ${v}`);
  assert.notDeepEqual(found[0], found[1]);
});

test("a call ends with its signal's reason, the caller's own error, or a typed one", async () => {
  const outcomes = await page.evaluate(async (url) => {
    const failure = (call: Promise<unknown>) =>
      call.then(String, (error) =>
        error instanceof microexpr.MicroexprError ? error.code : `${error}`,
      );
    const controller = new AbortController();
    let [reports, closed] = [0, false];
    const onProgress = () => ++reports === 3 && controller.abort("enough");
    function* endless() {
      try {
        for (let ms = 0; ; ms += 40) yield Object.assign(new ImageData(32, 32), { ms });
      } finally {
        closed = true;
      }
    }
    const mistake = () => {
      throw new RangeError("mine");
    };
    const disposed = await microexpr.createAnalyzer();
    return [
      await failure(analyzer.analyze(endless(), { signal: controller.signal, onProgress })),
      `${reports} reports, closed: ${closed}`,
      await failure(analyzer.analyze(url, { onProgress: mistake })),
      await failure(analyzer.analyze({ [Symbol.iterator]: () => ({ next: mistake }) })),
      await failure(analyzer.analyze("absent.mp4")),
      await failure(analyzer.analyze(42 as never)),
      await failure(analyzer.push({} as never, 0)),
      await failure(microexpr.createAnalyzer({ model: url })),
      await failure(disposed.analyze(url, { onProgress: () => disposed.dispose() })),
      await failure(disposed.flush()),
    ];
  }, site.publish(sampleClip));
  assert.deepEqual(outcomes, [
    ...["enough", "3 reports, closed: true", "RangeError: mine", "RangeError: mine"],
    ...["system", "argument", "argument", "input", "argument", "argument"],
  ]);
  assertAgree(
    await analyze(sampleClip, page, { single: true }),
    nativeResult(sampleClip, "--single"),
  );
});

test("an option that a call does not have is refused", async () => {
  const refusals = await page.evaluate(async () => {
    const [motion, image] = [await microexpr.createMotion(), new ImageData(32, 32)];
    const stray = { stray: 1 } as never;
    const calls: Promise<unknown>[] = [
      ...[microexpr.createAnalyzer(stray), analyzer.analyze([], stray)],
      ...[microexpr.createMotion(stray), motion.flow(image, image, stray)],
      motion.magnify([], stray).next(),
    ];
    return Promise.all(calls.map((call) => call.then(String, String))).finally(() =>
      motion.dispose(),
    );
  });
  for (const refusal of refusals) assert.match(refusal, /has no option "stray"/);
});

test("a list of one video is that video, and a page sent in a file's place is named", async () => {
  const { frames, refusals } = await page.evaluate(async (url) => {
    const calls = [
      analyzer.analyze("blank.html"),
      microexpr.createAnalyzer({ model: "blank.html" }),
    ];
    const refusals = await Promise.all(calls.map((call) => call.then(String, String)));
    const { frames } = await analyzer.analyze([
      new File([await (await fetch(url)).blob()], "no-type"),
    ]);
    return { frames, refusals };
  }, site.publish(sampleClip));
  assert.equal(frames, expected.frames);
  for (const refusal of refusals) assert.match(refusal, /blank.html: the server sent a web page/);
});

test("of several video streams, the largest is read", async () => {
  const small = ["-f", "lavfi", "-i", "color=s=64x64:d=0.1", "-map", "1", "-map", "0"];
  const clip = recodedSample("two-streams.mp4", ...small, "-t", "0.1", ...VP9);
  assert.equal((await analyze(clip)).framesWithFace, 3);
});

test("a GIF is held to the rules of video, and may come in a list", async () => {
  const gif = recodedSample("brief.gif", "-frames:v", "3");
  const listed = await page.evaluate(
    async (url) => analyzer.analyze([await (await fetch(url)).blob()]),
    site.publish(gif),
  );
  assert.equal(listed.frames, 3);
  const bytes = readFileSync(gif);
  writeFileSync(gif, bytes.subarray(0, bytes.lastIndexOf("\x21\xf9\x04", undefined, "latin1")));
  assert.match(await refusalOf(gif), /^input: .*cut off/);
  const slow = recodedSample("slow.gif", "-frames:v", "2", "-vf", "setpts=2*N/TB", "-r", "0.5");
  assert.match(await refusalOf(slow), /^limit: 0\.5 frames a second/);
});

test("pictures of onset, apex and offset are a pair", async () => {
  const names = await page.evaluate(() =>
    microexpr
      .orderFrames(["apex.png", "offset.png", "onset.png"].map((name) => new File([], name)))
      .map(({ name }) => name),
  );
  assert.deepEqual(names, ["onset.png", "apex.png"]);
});

test("finished WebM files that were joined are refused, though the program reads them", async () => {
  const joined = recodedSample("joined.webm", "-frames:v", "6", ...VP9);
  appendFileSync(joined, readFileSync(joined));
  assert.match(await refusalOf(joined), /^input: .*two recordings/);
  assert.equal(nativeResult(joined).frames, 12);
});

test("transport streams that were joined are refused, not mistimed", async () => {
  const joined = recodedSample("joined.ts", "-frames:v", "8", "-c:v", "h264");
  assert.equal((await analyze(joined)).frames, 8);
  appendFileSync(joined, readFileSync(joined));
  assert.match(await refusalOf(joined), /^input: .*clock starts again/);
});

test("a frame that is a view of a larger buffer takes only its own bytes to the worker", async () => {
  const sizes = await page.evaluate(async () => {
    const sizes: number[] = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) {
      sizes.push(message.args[0].picture.data.buffer.byteLength);
      Worker.prototype.postMessage = post;
      post.call(this, message, transfer as never);
    };
    const data = new Uint8Array(1 << 20).subarray(0, 4 * 32 * 32);
    await analyzer.push({ data, width: 32, height: 32 }, 0);
    await analyzer.reset();
    return [...sizes, data.length];
  });
  assert.deepEqual(sizes, [4096, 4096]);
});

test("the package may come from another origin, as from a CDN", async (t) => {
  const cdn = await host({ "Access-Control-Allow-Origin": "*" });
  t.after(cdn.close);
  const borrower = await withAnalyzer(cdn.url);
  assertAgree(await analyze(sampleClip, borrower), expected);
  await borrower.close();
});

test("a hundred rounds of create, analyse and dispose do not grow memory", async (t) => {
  const [inPage, inBrowser] = [
    await page.context().newCDPSession(page),
    await browser.newBrowserCDPSession(),
  ];
  const clip = site.publish(recodedSample("brief.mp4", "-frames:v", "2", ...VP9));
  async function megabytesAfter(rounds: number) {
    await page.evaluate(
      async ([url, count]) => {
        // Fetched once, as the test's own driver keeps a copy of every response.
        const [model, finder, wasm] = await Promise.all(
          ["default.gguf", "finder.gguf", "microexpr.wasm"].map(async (name) =>
            (await fetch(`microexpr/${name}`)).arrayBuffer(),
          ),
        );
        const file = await (await fetch(url)).blob();
        for (let round = 0; round < count; round++) {
          const brief = await microexpr.createAnalyzer({ model, finder, wasm });
          await brief.analyze(file);
          brief.dispose();
        }
      },
      [clip, rounds] as const,
    );
    await inPage.send("HeapProfiler.collectGarbage");
    const { processInfo } = await inBrowser.send("SystemInfo.getProcessInfo");
    const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
    const sizes = runOk("ps", ["-o", "rss=", "-p", ids.join()]).stdout.trim().split(/\s+/);
    const { usedSize } = await inPage.send("Runtime.getHeapUsage");
    return { resident: sizes.reduce((sum, kB) => sum + Number(kB) / 1e3, 0), heap: usedSize / 1e6 };
  }
  const [early, late] = [await megabytesAfter(10), await megabytesAfter(90)];
  t.diagnostic(`MB after 10 rounds ${JSON.stringify(early)}, after 100 ${JSON.stringify(late)}`);
  // An analyzer takes over 10 MB, so keeping one round in fifteen would fail.
  assert.ok(late.heap - early.heap < 1 && late.resident - early.resident < 60, "it grew");
});

/** Chromium here has no decoder for these. */
const UNDECODABLE = /\.(mpg|mov)$/;

test("real clips give what the native program does", needsData, async (t) => {
  for (const name of readdirSync(data("clips")).filter((one) => !UNDECODABLE.test(one))) {
    await t.test(name, async () => {
      const path = data("clips", name);
      const { status, stdout } = run(program, ["analyze", path, "--json"]);
      if (status === 0) assertAgree(await analyze(path), JSON.parse(stdout));
      else assert.match(await refusalOf(path), /^no-face/);
    });
  }
});
