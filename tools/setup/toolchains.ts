/** The tools that build each CMake preset. Asking for a toolchain installs what it lacks. */
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cache, repository } from "../paths.ts";
import { hasApt, installSystemWide } from "./apt.ts";
import { condaTool, environment, isInstalled } from "./conda.ts";
import { libcsv, stb } from "./libraries.ts";
import { wasiLibraries, wasiRoot } from "./wasi.ts";

export type Preset = "native" | "sanitize" | "threads" | "fuzz" | "wasm" | "wasi" | "neon";

export interface Toolchain {
  env: NodeJS.ProcessEnv;
  /** CMake's cache variables. */
  settings: Record<string, string>;
}

/** Debian's XGBoost is not the version that training needs, so these give a build without it. */
const SYSTEM_PACKAGES = [
  ...["gcc", "libc6-dev", "cmake", "ninja-build", "pkg-config"],
  ...["libavformat-dev", "libavcodec-dev", "libavutil-dev", "libswscale-dev"],
  ...["libstb-dev", "libcsv-dev", "libjansson-dev", "libzip-dev", "libxml2-dev", "libsvm-dev"],
];

/** What an activated environment or the user's shell may have set, and would mix into ours. */
const FOREIGN = /^(CC|CFLAGS|CPPFLAGS|LDFLAGS|CMAKE_PREFIX_PATH|PKG_CONFIG_PATH|EM_CONFIG)$/;

function fromPrefixes(prefixes: string[], variables: NodeJS.ProcessEnv = {}): Toolchain {
  const inherited = Object.entries(process.env).filter(([name]) => !FOREIGN.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [...prefixes.map((prefix) => join(prefix, "bin")), process.env.PATH].join(delimiter),
    // Relative paths let a clone in any folder reuse the objects of another.
    CCACHE_DIR: join(cache, "ccache"),
    CCACHE_BASEDIR: repository,
    CCACHE_NOHASHDIR: "1",
    ...variables,
  };
  return { env, settings: { CMAKE_C_COMPILER_LAUNCHER: join(prefixes[0], "bin", "ccache") } };
}

function nativeToolchain(): Toolchain {
  if (!condaTool && !isInstalled("native") && hasApt) {
    installSystemWide(SYSTEM_PACKAGES);
    return { env: process.env, settings: { XGBOOST_LIBRARY: "" } };
  }
  const prefix = environment("native");
  const { env, settings } = fromPrefixes([prefix], { CC: join(prefix, "bin", "cc") });
  settings.CMAKE_PREFIX_PATH = [prefix, stb(), libcsv()].join(";");
  // The system's headers and libraries do not go with this compiler's C library.
  settings.CMAKE_IGNORE_PREFIX_PATH = "/;/usr;/usr/local";
  return { env, settings };
}

/** The linters' clang comes with libFuzzer. */
function fuzzToolchain(): Toolchain {
  const libraries = join(environment("native"), "lib");
  const { env, settings } = nativeToolchain();
  settings.CMAKE_C_COMPILER = join(environment("lint"), "bin", "clang");
  settings.CMAKE_EXE_LINKER_FLAGS = `-Wl,-rpath,${libraries}`;
  return { env, settings };
}

function wasmToolchain(): Toolchain {
  const prefix = environment("emscripten");
  const { env, settings } = fromPrefixes([prefix], {
    EM_BINARYEN_ROOT: environment("binaryen"),
    CCACHE_COMPILERTYPE: "clang",
  });
  const lib = join(prefix, "lib");
  const [home] = readdirSync(lib).filter((name) => name.startsWith("emscripten-"));
  settings.CMAKE_TOOLCHAIN_FILE = join(lib, home, "cmake/Modules/Platform/Emscripten.cmake");
  settings.CMAKE_CROSSCOMPILING_EMULATOR = process.execPath; // the environment has a newer Node
  settings.STB_INCLUDE_DIR = join(stb(), "include", "stb");
  return { env, settings };
}

/** Emscripten's environment has the clang, the linker and the CMake that this needs. */
function wasiToolchain(): Toolchain {
  const { env, settings } = fromPrefixes([environment("emscripten")], { MX_WASI_ROOT: wasiRoot() });
  const libraries = wasiLibraries(env);
  settings.MX_FINDER_FILE = join(repository, "build", "native", "finder.gguf");
  settings.STB_INCLUDE_DIR = join(stb(), "include", "stb");
  settings.CMAKE_PREFIX_PATH = libraries;
  return { env, settings };
}

export function toolchainOf(preset: Preset): Toolchain {
  if (preset === "fuzz") return fuzzToolchain();
  if (preset === "wasi") return wasiToolchain();
  if (preset === "wasm") return wasmToolchain();
  if (preset === "neon") return fromPrefixes([environment("native"), environment("neon")]);
  return nativeToolchain();
}
