/** What every command shares: help, exit status, and safe messages. */
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  microexpr,
  microexprFails,
  program,
  repository,
  run,
  sampleClip,
} from "../support/index.ts";

test("--version gives the package's version", () => {
  const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8")) as {
    version: string;
  };
  assert.equal(microexpr(["--version"]).stdout, `microexpr ${version}\n`);
});

test("every command has help with an example, and refuses an unknown option", () => {
  const commands = microexpr(["--help"]).stdout.match(/(?<=^ {2})\w+(?= {2})/gm) ?? [];
  assert.ok(commands.length > 0);
  for (const command of commands) {
    assert.match(
      microexpr([command, "--help"]).stdout,
      new RegExp(`Example:\\n.*microexpr ${command}`),
    );
    microexprFails([command, "--nonsense"], /no option --nonsense/, { status: 2 });
  }
});

test("no command, or an unknown one, is bad usage", () => {
  assert.equal(microexprFails([], /Commands:/, { status: 2 }).stdout, "");
  microexprFails(["analyse"], /no command "analyse"/, { status: 2 });
  microexprFails([sampleClip], /a command before .*sample.mp4, such as analyze/, { status: 2 });
});

test("control characters in a user's text do not reach the terminal", () => {
  microexprFails(["é\x1b[2J\u009b\n"], /no command "é\?\[2J\?\?"/, { status: 2 });
});

test("results that cannot be written are an error", { skip: !existsSync("/dev/full") }, () => {
  const { status, stderr } = run("sh", ["-c", '"$0" --help > /dev/full', program]);
  assert.equal(status, 1);
  assert.match(stderr, /could not be written: No space left/);
});
