/** Serves a folder to this machine alone. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type Server, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { Failure } from "../setup/process.js";

const TYPES: Record<string, string | undefined> = {
  ".css": "text/css",
  ".gif": "image/gif",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".mp4": "video/mp4",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/** Port 0 takes any free one. */
export async function serve(
  folder: string,
  port: number,
  headers: Record<string, string>,
): Promise<{ server: Server; url: string }> {
  const server = createServer((request, response) => {
    // Parsing resolves every "..", so the path stays in the folder.
    const { pathname } = new URL(`http://localhost/${request.url?.slice(1)}`);
    const path = join(folder, pathname === "/" ? "index.html" : pathname);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    readFile(path).then(
      (content) => response.writeHead(200, { ...headers, "Content-Type": type }).end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: Error) => {
    throw new Failure(`${error.message}; choose another port, as in \`npm run demo -- 8081\``);
  });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
