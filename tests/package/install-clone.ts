/** Part of the stage install-git: the manual's commands that build, in a clone of the last commit. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { referencePython } from "../../tools/setup/conda.ts";
import { repository, runOk, sampleClip, scratch } from "../support/index.ts";
import { examples, needsClone } from "../support/manual/examples.ts";

const LEFT_OUT = [
  /^npm test$/, // it is what runs this
  /^npm (run bench|run fuzz|run model .*)$/, // ten minutes to hours
  /^npm (run backbones|install onnxruntime-web)/, // the stage `backbones` has these
  /^(cd build|FUZZ_)/, // they need a finding
];

const cwd = scratch();
runOk("git", ["clone", "--quiet", repository, cwd]);
copyFileSync(sampleClip, join(cwd, "clip.mp4"));

async function fetchDemo(command: string): Promise<void> {
  const server = spawn(command, { cwd, shell: true, detached: true, stdio: ["ignore", "pipe", 2] });
  let page = "";
  for await (const line of createInterface(server.stdout!)) {
    const [url] = /http:\S+/.exec(line) ?? [];
    if (!url) continue;
    page = await (await fetch(url)).text();
    process.kill(-server.pid!);
    await once(server, "exit");
    break;
  }
  assert.match(page, /<title>microexpr/);
}

function run(command: string): void {
  const line = command
    .replace("~/.local", scratch())
    .replace(/^(npm run fuzz .*) 60$/, "$1 0.1")
    .replace(/^python3 (.*)/, `${referencePython()} $1 --rehearse`);
  const { stdout } = runOk("bash", ["-c", line], { cwd, env: { NODE_TEST_CONTEXT: "" } });
  if (command.startsWith("npm start")) assert.match(stdout, /surprise/);
}

const commands = examples
  .filter(({ language }) => language === "sh")
  .flatMap(({ code }) => code.replaceAll("\\\n", " ").split("\n"))
  .map((line) => line.replace(/\s+#.*/, ""))
  .filter((line) => needsClone(line) && !LEFT_OUT.some((pattern) => pattern.test(line)));

test("the tests' programs build", () => run("npm test -- native"));
for (const command of new Set(commands))
  test(command, () => (command === "npm run demo" ? fetchDemo(command) : run(command)));
