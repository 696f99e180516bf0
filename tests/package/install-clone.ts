/** Part of the stage install-git: the manual's commands that build, in a clone of the last commit. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { repository, runOk, sampleClip, scratch } from "../support/index.ts";
import { builds, examples } from "../support/manual/examples.ts";

/** These take from ten minutes to an hour, and the first would start this test again. */
const TOO_LONG = /^npm (test|run bench|run model .*)$/;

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
  const line = command.replace("~/.local", scratch());
  const { stdout } = runOk("bash", ["-c", line], { cwd, env: { NODE_TEST_CONTEXT: "" } });
  if (command.startsWith("npm start")) assert.match(stdout, /surprise/);
}

const commands = examples
  .filter(builds)
  .flatMap(({ code }) => code.replaceAll("\\\n", " ").split("\n"))
  .map((line) => line.replace(/\s+#.*/, ""))
  .filter((line) => line && !TOO_LONG.test(line));

for (const command of new Set(commands))
  test(command, () => (command === "npm run demo" ? fetchDemo(command) : run(command)));
