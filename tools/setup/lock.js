/** A lock between processes that a killed holder does not keep: a link that names its process. */
import { mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { say } from "./process.js";

const RETRY_MS = 200;

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @param {string} path */
function holderOf(path) {
  try {
    return Number(readlinkSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** @param {number} pid */
function isAnotherLiveProcess(pid) {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** @param {string} path */
function acquire(path) {
  for (let told = false; ;) {
    try {
      return symlinkSync(String(process.pid), path);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
    const holder = holderOf(path);
    if (holder === undefined) continue;
    if (isAnotherLiveProcess(holder)) {
      if (!told) say(`Waiting for process ${holder}, which holds ${path}`);
      told = true;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    } else {
      // Of two that find the same dead holder, the second must not remove the first one's lock.
      withLock(`${path}.stale`, () => holderOf(path) === holder && rmSync(path));
    }
  }
}

/**
 * @template Result
 * @param {string} path
 * @param {() => Result} work
 */
export function withLock(path, work) {
  mkdirSync(dirname(path), { recursive: true });
  acquire(path);
  try {
    return work();
  } finally {
    rmSync(path, { force: true });
  }
}
