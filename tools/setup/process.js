/** Runs other programs. Plain JavaScript, as it is needed before anything is installed. */
import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

const MAX_SHOWN_ARGS = 12;

/** A failure that its message explains, so that it needs no stack trace. */
export class Failure extends Error {}

/**
 * Progress goes to standard error: standard output is kept for results.
 * @param {string} message
 */
export function say(message) {
  console.error(`==> ${message}`);
}

/**
 * Runs a program that must succeed, and shows its output as progress.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} its standard output, where `options.stdio` pipes that
 */
export function run(command, args, options) {
  const child = spawnSync(command, args, { stdio: ["ignore", 2, 2], ...options });
  if (child.status === 0) return child.stdout?.toString() ?? "";
  const cause = child.error?.message ?? child.signal ?? `status ${child.status}`;
  const shown = args.length > MAX_SHOWN_ARGS ? [...args.slice(0, MAX_SHOWN_ARGS), ".."] : args;
  throw new Failure(`\`${[command, ...shown].join(" ")}\` failed (${cause})`);
}

/**
 * @param {string} command
 * @param {string[]} args
 */
export function outputOf(command, args) {
  return run(command, args, { stdio: ["ignore", "pipe", 2] });
}

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
