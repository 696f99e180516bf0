/** What the WASI command is built from, besides clang. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../paths.ts";
import { hasApt, unpackPackage } from "./apt.ts";
import { cached } from "./cache.ts";
import { janssonSource, libcsvSource } from "./libraries.ts";
import { Failure, run } from "./process.js";

const SDK_PARTS = ["wasi-libc", "libclang-rt-19-dev-wasm32"];
const TOOLCHAIN_FILE = join(repository, "cmake", "wasi.cmake");
const PROJECT = join(repository, "wasm", "command", "libraries");

/** Where the WASI SDK's libraries are unpacked, unless the whole SDK is installed. */
export function wasiRoot(): string | undefined {
  if (process.env.WASI_SDK_PATH) return undefined;
  if (!hasApt) throw new Failure("install the WASI SDK, and set WASI_SDK_PATH to its folder");
  return cached("wasi-sdk", SDK_PARTS.join(), (root) => {
    for (const part of SDK_PARTS) unpackPackage(part, root);
  });
}

/** A prefix with Jansson and libcsv, compiled for WASI. */
export function wasiLibraries(env: NodeJS.ProcessEnv): string {
  const texts = [TOOLCHAIN_FILE, join(PROJECT, "CMakeLists.txt")].map((path) => readFileSync(path));
  return cached("wasi-libraries", [...texts, env.WASI_SDK_PATH].join(), (prefix) => {
    const build = join(prefix, "build");
    const sources = [`-DJANSSON_SOURCE=${janssonSource()}`, `-DLIBCSV_SOURCE=${libcsvSource()}`];
    const places = ["--toolchain", TOOLCHAIN_FILE, "--install-prefix", prefix];
    run("cmake", ["-GNinja", "-S", PROJECT, "-B", build, ...places, ...sources], { env });
    run("ninja", ["-C", build, "install"], { env });
    rmSync(build, { recursive: true });
  });
}
