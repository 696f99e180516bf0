/** Builds the demo page into static files, from web/ and the package in dist/. */
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Plugin, build } from "esbuild";
import { repository } from "../paths.ts";
import { say } from "../setup/process.js";

export const site = join(repository, "build", "demo");

/** The page and its workers may load the site's own files and the visitor's, and reach nothing else. */
export const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "media-src blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** The site serves the package as it is published, so that the page is proof of it. */
const packageAsPublished: Plugin = {
  name: "package",
  setup(bundler) {
    bundler.onResolve({ filter: /^microexpr(\/train)?$/ }, ({ path }) => ({
      path: `./${path}/index.js`,
      external: true,
    }));
  },
};

export async function buildSite(): Promise<void> {
  say("Building the demo page in build/demo");
  rmSync(site, { recursive: true, force: true });
  await build({
    absWorkingDir: join(repository, "web"),
    entryPoints: { main: "src/main.ts", trainer: "src/trainer.ts", style: "styles/style.css" },
    outdir: site,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    plugins: [packageAsPublished],
  });
  const copy = (from: string, to: string) =>
    cpSync(join(repository, from), join(site, to), {
      recursive: true,
      filter: (path) => !/\.d\.ts$|dist\/(node|command)$/.test(path),
    });
  copy("dist", "microexpr");
  copy("web/icon.svg", "icon.svg");
  copy("samples/sample.mp4", "sample.mp4");
  copy("THIRD_PARTY_NOTICES.md", "notices.txt");
  const page = readFileSync(join(repository, "web", "index.html"), "utf8");
  writeFileSync(join(site, "index.html"), page.replace("POLICY", POLICY));
  // A worker takes its policy from its own response, not from the page. Many hosts read this file.
  writeFileSync(join(site, "_headers"), `/*\n  Content-Security-Policy: ${POLICY}\n`);
}
