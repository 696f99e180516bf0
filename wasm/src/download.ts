/** The server of a single-page app, such as Vite's, answers a wrong path with its page. */
export async function fetchFile(url: string | URL, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const saysHtml = response.headers.get("Content-Type")?.startsWith("text/html");
  if (saysHtml && /^\s*</.test(await response.clone().text())) {
    throw new Error("the server sent a web page in its place; check the path");
  }
  return response;
}

export async function download(url: string | URL): Promise<Uint8Array> {
  return new Uint8Array(await (await fetchFile(url)).arrayBuffer());
}
