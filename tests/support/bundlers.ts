/** Production builds with no settings for the package. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { consumerTools } from "../../tools/setup/consumers.ts";
import { runOk } from "./index.ts";

interface Stats {
  compilation: { errors: Error[]; warnings: Error[] };
}
type Webpack = (settings: object, done: (error: Error | null, stats: Stats) => void) => void;

export const pageWith = (code: string) =>
  `<!doctype html><title>test</title><script type="module">${code}</script>`;

/** Each returns a folder whose index.html runs the script. */
export const BUNDLERS: Record<
  string,
  (project: string, script: string) => string | Promise<string>
> = {
  Vite(project, script) {
    writeFileSync(join(project, "index.html"), pageWith(script));
    runOk(join(consumerTools(), ".bin", "vite"), ["build", "--outDir", "vite"], { cwd: project });
    return join(project, "vite");
  },

  async webpack(project, script) {
    const folder = join(project, "webpack");
    writeFileSync(join(project, "entry.js"), script);
    const webpack = createRequire(import.meta.url)(join(consumerTools(), "webpack")) as Webpack;
    const { compilation } = await promisify(webpack)({
      mode: "production",
      context: project,
      entry: "./entry.js",
      output: { path: folder },
      performance: false, // else it warns of any asset over 244 kB
    });
    assert.deepEqual([...compilation.errors, ...compilation.warnings].map(String), []);
    const page = '<!doctype html><title>test</title><script src="main.js"></script>';
    writeFileSync(join(folder, "index.html"), page);
    return folder;
  },
};
