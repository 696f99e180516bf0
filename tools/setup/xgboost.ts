/** XGBoost for wasm, compiled from its makers' source archive. */
import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../paths.ts";
import { cached, isCached } from "./cache.ts";
import { environment } from "./conda.ts";
import { run } from "./process.js";
import { toolchainOf } from "./toolchains.ts";

const REQUIREMENT = join(repository, "tools", "environments", "xgboost-source.txt");
const PROJECT = join(repository, "wasm", "xgboost");

const recipe = () =>
  [
    REQUIREMENT,
    join(PROJECT, "CMakeLists.txt"),
    join(repository, "tools", "environments", "emscripten.yml"),
  ]
    .map((path) => readFileSync(path, "utf8"))
    .join("");

function source(): string {
  const root = cached("xgboost-source", readFileSync(REQUIREMENT, "utf8"), (cwd) => {
    mkdirSync(cwd, { recursive: true });
    const python = join(environment("pip"), "bin", "python");
    run(python, ["-m", "pip", "download", "--no-deps", "--requirement", REQUIREMENT], { cwd });
    run("sh", ["-c", "tar -xf xgboost-*.tar.gz --strip-components=1"], { cwd });
  });
  return join(root, "cpp_src");
}

export const isXgboostCompiled = () => isCached("xgboost-wasm", recipe());

/** A prefix with include/xgboost/ and lib/libxgboost.a. The first call takes minutes. */
export function xgboostForWasm(): string {
  return cached("xgboost-wasm", recipe(), (prefix) => {
    const { env, settings } = toolchainOf("wasm");
    const build = join(prefix, "build");
    const defines = [
      `-DCMAKE_TOOLCHAIN_FILE=${settings.CMAKE_TOOLCHAIN_FILE}`,
      `-DCMAKE_CXX_COMPILER_LAUNCHER=${settings.CMAKE_C_COMPILER_LAUNCHER}`,
      `-DXGBOOST_SOURCE=${source()}`,
    ];
    run("cmake", ["-GNinja", "-S", PROJECT, "-B", build, ...defines], { env });
    run("ninja", ["-C", build, "-k", "0"], { env });
    mkdirSync(join(prefix, "lib"));
    copyFileSync(join(build, "libxgboost.a"), join(prefix, "lib", "libxgboost.a"));
    symlinkSync(join(source(), "include"), join(prefix, "include"));
    rmSync(build, { recursive: true });
  });
}
