/** The file system as the command sees it. Every path is absolute, and is checked here. */
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import { type Invocation, isUnfinished, mayMakeFolder, mayRead, mayWrite } from "./access.ts";
import { type Descriptor, fail, openFile } from "./descriptors.ts";

export interface Services {
  openVideo(path: string): Descriptor;
  onUnfinished(path: string): void;
  onFinished(path: string): void;
}

const { O_CREAT, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants;
const CHANGES = O_CREAT | O_RDWR | O_TRUNC | O_WRONLY;

export class FileSystem {
  readonly #invocation: Invocation;
  readonly #services: Services;
  #hasExplained = false;

  constructor(invocation: Invocation, services: Services) {
    this.#invocation = invocation;
    this.#services = services;
  }

  open(path: string, flags: number): Descriptor {
    if (flags & CHANGES) this.#checkWriting(path);
    else this.#checkReading(path);
    if (this.#asksForFrames(path)) return this.#services.openVideo(dirname(path));
    if (isUnfinished(path)) this.#services.onUnfinished(path);
    return openFile(path, flags);
  }

  stat(path: string): fs.BigIntStats {
    // The C library looks at the working folder as it enters it.
    if (path !== process.cwd()) this.#checkReading(path);
    return fs.statSync(path, { bigint: true });
  }

  makeFolder(path: string): void {
    if (!mayMakeFolder(this.#invocation, path)) fail("EACCES");
    fs.mkdirSync(path);
  }

  /** A private file stays private, which WASI has no call for. */
  rename(from: string, to: string): void {
    for (const path of [from, to]) this.#checkWriting(path);
    const earlier = fs.statSync(to, { throwIfNoEntry: false });
    if (earlier) fs.chmodSync(from, earlier.mode & 0o777);
    fs.renameSync(from, to);
    this.#services.onFinished(from);
  }

  /** Only an output that was never finished may be removed. */
  remove(path: string): void {
    this.#checkWriting(path);
    if (!isUnfinished(path)) fail("EACCES");
    fs.unlinkSync(path);
    this.#services.onFinished(path);
  }

  /** See ../../command/hosted_source.c. */
  #asksForFrames(path: string): boolean {
    if (basename(path) !== "frames" || !mayRead(this.#invocation, dirname(path))) return false;
    return !fs.statSync(dirname(path)).isDirectory();
  }

  #checkWriting(path: string): void {
    if (!mayWrite(this.#invocation, path)) fail("EACCES");
  }

  #checkReading(path: string): void {
    if (mayRead(this.#invocation, path)) return;
    if (!this.#hasExplained) {
      const advice = "to let it read another folder, add --allow FOLDER";
      fs.writeSync(2, `microexpr: the command sees only the files that it was given; ${advice}\n`);
    }
    this.#hasExplained = true;
    fail("EACCES");
  }
}
