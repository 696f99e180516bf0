import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./paths.ts";
import { environment, isInstalled } from "./setup/conda.ts";
import { cmockaSource } from "./setup/libraries.ts";
import { withLock } from "./setup/lock.js";
import { run, say } from "./setup/process.js";
import { type Preset, type Toolchain, toolchainOf } from "./setup/toolchains.ts";
import { isXgboostCompiled, xgboostForWasm } from "./setup/xgboost.ts";

export interface Build extends Toolchain {
  folder: string;
}

/** CMake keeps what it found, so a folder that other tools or another clone made starts anew. */
function clearIfStale(folder: string, { settings }: Toolchain): void {
  const path = join(folder, "toolchain.json");
  const signature = JSON.stringify({ repository, settings });
  if (existsSync(path) && readFileSync(path, "utf8") === signature) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, signature);
}

/**
 * Configures a preset and builds its `targets`, which may be none. With `testing`, the tests are
 * among "all" and warnings are errors.
 */
export function build(preset: Preset, targets: string[], { testing = false } = {}): Build {
  const toolchain = toolchainOf(preset);
  const folder = join(repository, "build", preset);
  const onOff = testing ? "ON" : "OFF";
  const settings = { ...toolchain.settings, MX_TESTS: onOff, MX_WERROR: onOff };
  const defines = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
  if (testing && (preset === "wasm" || preset === "neon")) {
    defines.push(`-DMX_CMOCKA_SOURCE=${cmockaSource()}`);
  }
  if (preset === "wasm") {
    defines.push(`-DMX_XGBOOST_PREFIX=${isXgboostCompiled() ? xgboostForWasm() : ""}`);
  }
  if (["native", "sanitize", "threads"].includes(preset)) {
    // Only the second method needs it, so `npm start` does not wait for it to be installed.
    const wanted = testing || isInstalled("onnxruntime");
    defines.push(`-DMX_ONNXRUNTIME_PREFIX=${wanted ? environment("onnxruntime") : ""}`);
  }
  const options = { cwd: repository, env: toolchain.env };
  withLock(`${folder}.lock`, () => {
    say(`Building in build/${preset}`);
    clearIfStale(folder, toolchain);
    run("cmake", ["--preset", preset, ...defines], { ...options, stdio: ["ignore", "ignore", 2] });
    // A test run goes on after an error, to show them all.
    const keepGoing = testing ? ["-k", "0"] : [];
    if (targets.length > 0) run("ninja", ["-C", folder, ...keepGoing, ...targets], options);
  });
  return { ...toolchain, folder };
}
