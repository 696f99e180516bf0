/** For flows.py: builds flow.c as wasm, installs OpenCV.js, and prints the commands that run each. */
import { join } from "node:path";
import { build } from "../../../tools/build.ts";
import { environment } from "../../../tools/setup/conda.ts";
import { opencvJs } from "../../../tools/setup/consumers.ts";
import { repository } from "../../support/index.ts";

const node = join(environment("emscripten"), "bin", "node");
const { folder } = build("wasm", ["bench_flow"], { testing: true });
const peer = join(repository, "tests", "bench", "peers", "farneback.ts");
const commands = {
  ours: [node, join(folder, "tests", "bench_flow.js")],
  opencv: [node, peer, opencvJs()],
};
console.log(JSON.stringify(commands));
