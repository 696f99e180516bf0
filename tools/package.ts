/** Assembles dist/, the files that the npm package ships. */
import { chmodSync, copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";
import { build } from "./build.ts";
import { npmProgram, repository } from "./paths.ts";
import { withLock } from "./setup/lock.js";
import { run, say } from "./setup/process.js";
import { isXgboostCompiled, xgboostForWasm } from "./setup/xgboost.ts";

const dist = join(repository, "dist");

/** As one file, the worker loads with no import map and the package has no dependencies. */
function bundleWorker(): void {
  const worker = join(dist, "browser/worker.js");
  buildSync({
    entryPoints: [worker],
    outfile: worker,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    // The worker is sent its files. webpack would look beside it for those that assets.ts names.
    define: { "import.meta.url": "location.href" },
  });
}

/**
 * A page that loads the package without a bundler would wait for each module's imports in turn.
 * The class of errors stays apart, as the package's other entries throw it too.
 */
function bundleEntry(): void {
  const entry = join(dist, "index.js");
  buildSync({
    absWorkingDir: dist,
    entryPoints: [entry],
    outfile: entry,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    external: ["./errors.js"],
  });
}

/** As a script, it needs no loading, so `orderFrames` and `toCsv` can answer at once. */
function embedRules(compiled: string): void {
  const script = `export default "${readFileSync(compiled, "base64")}";\n`;
  writeFileSync(join(dist, "rules-wasm.js"), script);
}

/** An empty file keeps bundlers content, and tells microexpr/train to say what is missing. */
function leaveOutTraining(): void {
  say("XGBoost is not compiled yet, so microexpr/train is left out: `npm run build -- train`");
  writeFileSync(join(dist, "train", "train.wasm"), "");
}

/** It waits for XGBoost only `withTraining`, but always uses one that is already compiled. */
export function buildPackage({ testing = false, withTraining = false } = {}): void {
  if (withTraining) xgboostForWasm();
  const trains = isXgboostCompiled();
  const modules = ["mx_module", "mx_reader_module", "mx_rules_module"];
  if (trains) modules.push("mx_train_module");
  const native = build("native", ["mx_finder_file"], { testing }).folder;
  const wasm = join(build("wasm", modules, { testing }).folder, "wasm");
  const wasi = build("wasi", ["mx_program"], { testing });
  const copy = (file: string, folder = "") =>
    copyFileSync(file, join(dist, folder, basename(file)));
  withLock(join(repository, "build", "dist.lock"), () => {
    say("Assembling the npm package in dist");
    rmSync(dist, { recursive: true, force: true });
    run(npmProgram("tsc"), ["--project", "wasm/tsconfig.build.json"], { cwd: repository });
    embedRules(join(wasm, "rules.wasm"));
    bundleWorker();
    bundleEntry();
    copy(join(wasm, "microexpr.wasm"));
    copy(join(wasm, "microexpr-relaxed.wasm"));
    copy(join(native, "finder.gguf"));
    copy(join(repository, "models", "default.gguf"));
    copy(join(wasm, "reader.js"), "node");
    copy(join(wasm, "reader.wasm"), "node");
    copy(join(wasi.folder, "microexpr.wasm"), "command");
    const licences = join(wasi.settings.CMAKE_PREFIX_PATH, "licenses");
    cpSync(licences, join(dist, "command", "licenses"), { recursive: true });
    chmodSync(join(dist, "command", "main.js"), 0o755);
    if (trains) copy(join(wasm, "train.wasm"), "train");
    else leaveOutTraining();
  });
}
