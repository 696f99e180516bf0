/** Assembles dist/, the files that the npm package ships. */
import { copyFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";
import { build } from "./build.ts";
import { npmProgram, repository } from "./paths.ts";
import { withLock } from "./setup/lock.js";
import { run, say } from "./setup/process.js";

const dist = join(repository, "dist");

/** As one file, the worker loads with no import map and the package has no dependencies. */
function bundleWorker(): void {
  buildSync({
    entryPoints: [join(repository, "wasm/src/browser/worker.ts")],
    outfile: join(dist, "browser/worker.js"),
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
  });
}

export function buildPackage({ testing = false } = {}): void {
  const native = build("native", ["mx_finder_file"], { testing }).folder;
  const wasm = join(build("wasm", ["mx_module", "mx_reader_module"], { testing }).folder, "wasm");
  const copy = (file: string, folder = "") =>
    copyFileSync(file, join(dist, folder, basename(file)));
  withLock(join(repository, "build", "dist.lock"), () => {
    say("Assembling the npm package in dist");
    rmSync(dist, { recursive: true, force: true });
    run(npmProgram("tsc"), ["--project", "wasm/tsconfig.build.json"], { cwd: repository });
    bundleWorker();
    copy(join(wasm, "microexpr.wasm"));
    copy(join(native, "finder.gguf"));
    copy(join(repository, "models", "default.gguf"));
    copy(join(wasm, "reader.js"), "node");
    copy(join(wasm, "reader.wasm"), "node");
  });
}
