import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { trainWithBackbones } from "../support/backbones.ts";
import {
  buildFolder,
  ffmpeg,
  repository,
  run,
  runOk,
  sampleClip,
  scratch,
} from "../support/index.ts";
import { examplesIn } from "../support/manual/examples.ts";

const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));

test("the manual's C builds against the installed library, and the program runs", () => {
  const [prefix, build] = [scratch(), scratch()];
  runOk("cmake", ["--install", buildFolder, "--prefix", prefix]);
  const source = scratch();
  cpSync(join(repository, "tests/tools/consumer"), source, { recursive: true });
  const [stream, requests] = examplesIn("docs/c.md", "c");
  writeFileSync(join(source, "stream.inc"), stream);
  writeFileSync(join(source, "requests.inc"), requests);
  writeFileSync(join(source, "example.cmake"), examplesIn("docs/building.md", "cmake")[0]);
  runOk("cmake", ["-S", source, "-B", build, "-GNinja", `-DCMAKE_PREFIX_PATH=${prefix}`]);
  runOk("cmake", ["--build", build]);
  const input = ffmpeg(["-i", sampleClip, "-f", "rawvideo", "-pix_fmt", "gray", "-"]).bytes;
  assert.equal(runOk(join(build, "app"), [], { input }).stdout, `${version}\n1500 ms: surprise\n`);
  assert.match(runOk(join(build, "app"), [trainWithBackbones()], { input }).stdout, /^apex 45$/m);

  const { stdout } = runOk(join(prefix, "bin/microexpr"), ["analyze", "--json", sampleClip]);
  assert.ok(JSON.parse(stdout).framesWithFace > 0);
});

test("with no library, model or weights it still builds, and says what each feature needs", () => {
  const [source, build] = [scratch(), scratch()];
  for (const part of ["CMakeLists.txt", "package.json", "cmake", "core", "native"]) {
    cpSync(join(repository, part), join(source, part), { recursive: true });
  }
  const findNothing = [
    `-DCMAKE_FIND_ROOT_PATH=${scratch()}`,
    "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",
    "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
    "-DMX_CUDA=OFF",
  ];
  const unoptimised = ["-DCMAKE_BUILD_TYPE=None", "-DMX_WERROR=ON"];
  runOk("cmake", ["-S", source, "-B", build, "-GNinja", ...findNothing, ...unoptimised]);
  runOk("cmake", ["--build", build]);

  const refuses = (args: string[], message: RegExp) => {
    const { status, stderr } = run(join(build, "microexpr"), args);
    assert.equal(status, 1, stderr);
    assert.match(stderr, message);
  };
  const model = ["--model", join(repository, "models/default.gguf")];
  refuses(["analyze", sampleClip], /no default model.*--model/);
  refuses(["analyze", sampleClip, ...model], /no face finder.*--landmarks/);
  refuses(["magnify", sampleClip, "-o", join(scratch(), "out.mp4")], /FFmpeg|face finder/);
});
