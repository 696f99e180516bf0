/** A project outside the checkout, which gets the package as a user's would. */
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../wasm/src/types.ts";
import { assertAgree } from "./agreement.ts";
import { type RunOptions, runOk, sampleClip, scratch } from "./index.ts";

/** The README's. */
const SNIPPET = `
import { createAnalyzer } from "microexpr";

const analyzer = await createAnalyzer();
const result = await analyzer.analyze("clip.mp4");
console.log(JSON.stringify(result));
`;

const TEACHING = `
import { train } from "microexpr/train";

const examples = ["a", "b"].map((label, i) => ({ label, features: new Float32Array(280).fill(i) }));
await train(examples).then(
  (model) => console.log(new TextDecoder().decode(model.subarray(0, 4))),
  ({ code, message }) => console.log(code + ": " + message),
);
`;

/** Runs `npm pack`, and returns its file. */
export function pack(checkout: string, ...options: string[]): string {
  const folder = scratch();
  const args = ["pack", "--json", "--pack-destination", folder, ...options];
  const [{ filename }] = JSON.parse(runOk("npm", args, { cwd: checkout }).stdout) as {
    filename: string;
  }[];
  return join(folder, filename);
}

/** Makes a project with the sample as clip.mp4, and installs `source` in it. */
export function projectWith(source: string, env?: RunOptions["env"]): string {
  const cwd = scratch();
  writeFileSync(join(cwd, "package.json"), '{ "private": true, "type": "module" }');
  copyFileSync(sampleClip, join(cwd, "clip.mp4"));
  runOk("npm", ["install", "--no-audit", "--no-fund", source], { cwd, env });
  return cwd;
}

function runScript(cwd: string, script: string): string {
  writeFileSync(join(cwd, "script.js"), script);
  return runOk(process.execPath, ["script.js"], { cwd }).stdout;
}

/** The snippet and `npx` must both find the sample's expression. Returns what they found. */
export function assertAnalyses(cwd: string): Result {
  const imported = JSON.parse(runScript(cwd, SNIPPET)) as Result;
  const command = ["--yes=false", "--offline", "microexpr", "analyze", "clip.mp4", "--json"];
  const printed = JSON.parse(runOk("npx", command, { cwd }).stdout) as Result;
  assert.ok(imported.events.length > 0);
  assert.equal(printed.input, "clip.mp4");
  assertAgree(printed, imported);
  return imported;
}

/** "GGUF", the start of a model file, or else the error. */
export const tryTeaching = (cwd: string) => runScript(cwd, TEACHING).trim();
