/** `npm run backbones` against a stand-in for the hub. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { fetchCommand } from "../../tools/setup/backbones.ts";
import { featuresOf, tinyBackbones } from "../support/backbones.ts";
import { scratch } from "../support/index.ts";

const original = join(tinyBackbones(), "planar.onnx");
const network = readFileSync(original);

/** Every file is the same network. The owner "liar" states another hash, and "nobody" has none. */
const hub = createServer(({ url = "" }, response) => {
  const stated = createHash("sha256").update(url.startsWith("/liar/") ? "" : network);
  const headers = { ETag: `"${stated.digest("hex")}"`, "X-Repo-Commit": "0".repeat(40) };
  if (url.startsWith("/nobody/")) response.writeHead(404).end();
  else response.writeHead(200, { ...headers, "Content-Length": network.length }).end(network);
});
await once(hub.listen(0, "127.0.0.1"), "listening");
after(() => hub.close().closeAllConnections());

function get(folder: string, ...names: string[]): Promise<{ status: unknown; stderr: string }> {
  const [python, ...fetch] = fetchCommand();
  const HF_ENDPOINT = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;
  const env = {
    PATH: process.env.PATH,
    HF_ENDPOINT,
    HF_HOME: scratch(),
    HF_HUB_DISABLE_TELEMETRY: "1",
  };
  return new Promise((resolve) => {
    execFile(python, [...fetch, ...names, "-o", folder], { env }, (error, _, stderr) =>
      resolve({ status: error?.code ?? 0, stderr }),
    );
  });
}

test("what fails leaves nothing behind, and does not stop the rest", async () => {
  const folder = join(scratch(), "new");
  const names = ["squeezenet", "liar/a/a.onnx", "nobody/b/b.onnx", "owner/net/onnx/model.onnx"];
  const { status, stderr } = await get(folder, ...names);
  assert.equal(status, 1);
  assert.match(stderr, /squeezenet, from .*: expected SHA-256 1eeff5\w+, got/);
  assert.match(stderr, /a, from liar\/a: expected SHA-256/);
  assert.match(stderr, /could not get squeezenet, a, b\./);
  assert.deepEqual(readdirSync(folder), ["net-model.json", "net-model.onnx"]);
  assert.deepEqual(featuresOf(folder), featuresOf(original));
});

test("a file that is there is checked, and never replaced", async () => {
  const folder = scratch();
  assert.equal((await get(folder, "owner/net/net.onnx", "owner/net/net.onnx")).status, 0);
  writeFileSync(join(folder, "net.onnx"), "mine");
  assert.match(
    (await get(folder, "owner/net/net.onnx")).stderr,
    /is damaged, or came from elsewhere/,
  );
  assert.equal(readFileSync(join(folder, "net.onnx"), "utf8"), "mine");
});

test("a name that is no backbone's is bad usage", async () => {
  for (const name of ["owner/net", "..", "my net"])
    assert.equal((await get(scratch(), name)).status, 2);
});
