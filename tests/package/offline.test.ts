/** No input makes FFmpeg open a connection, natively or as Node's child. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { type Result, createAnalyzer } from "microexpr";
import { program, repository, scratch } from "../support/index.ts";
import { jsonLines } from "../support/recordings.ts";
import { recodedSample } from "../support/sample.ts";

let connections = 0;
const server = createServer((socket) => (connections++, socket.destroy()));
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());
afterEach(() => assert.equal(connections, 0));
const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
const url = `http://${address}/clip.mp4`;

const clip = recodedSample("clip.mp4", "-frames:v", "2", "-c:v", "mpeg4", "-q:v", "2");
const analyzer = await createAnalyzer();
process.chdir(scratch());

/** It does not block, so the server would answer. */
const output = (command: string, args: string[]) =>
  new Promise<string>((resolve) => execFile(command, args, (_, stdout) => resolve(stdout)));

/** For each input, what the native program, the WASI command and Node make of it. */
async function outcomesOf(inputs: string[]): Promise<(Partial<Result> & { error?: string })[]> {
  const args = ["analyze", "--json", "--", ...inputs];
  const bin = join(repository, "dist", "command", "main.js");
  const printed = (await output(program, args)) + (await output(process.execPath, [bin, ...args]));
  const inNode = inputs.map((path) => analyzer.analyze(path).catch((why) => ({ error: `${why}` })));
  const outcomes = [...jsonLines<Result>(printed), ...(await Promise.all(inNode))];
  assert.equal(outcomes.length, 3 * inputs.length);
  return outcomes;
}

const HLS = `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${url}\n#EXT-X-ENDLIST\n`;

test("the server sees an FFmpeg that is allowed to follow a playlist", async () => {
  writeFileSync("control.m3u8", HLS);
  await output("ffprobe", ["-protocol_whitelist", "file,http,tcp", "control.m3u8"]);
  assert.ok(connections > 0);
  connections = 0;
});

test("playlists and addresses are refused", async () => {
  const playlists = {
    "list.m3u8": HLS,
    "list.mp4": `ffconcat version 1.0\nfile '${url}'\n`,
    "list.mpd": `<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" type="static"><Period>
      <AdaptationSet mimeType="video/mp4"><Representation id="0" bandwidth="1">
      <BaseURL>${url}</BaseURL></Representation></AdaptationSet></Period></MPD>`,
  };
  for (const [name, text] of Object.entries(playlists)) writeFileSync(name, text);
  for (const { error } of await outcomesOf([...Object.keys(playlists), url, `tcp://${address}`])) {
    assert.match(`${error}`, /playlist|expected a (video|path)|no such file/i);
  }
});

test("a file whose name is like an address or an option is just a file", async () => {
  const names = [`tcp://${address}`, `concat:http://${address}/a|b`, "-version", "take%d.mp4"];
  for (const name of names) {
    mkdirSync(dirname(name), { recursive: true });
    copyFileSync(clip, name);
  }
  for (const { frames, error } of await outcomesOf(names)) assert.equal(frames, 2, error);
  mkdirSync(dirname(url), { recursive: true });
  await output(program, ["magnify", clip, "-o", url]);
  assert.ok(existsSync(url));
});
