/** Where every npm script starts. Installs the npm packages, which the TypeScript tasks need. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withLock } from "./setup/lock.js";
import { Failure, run, say } from "./setup/process.js";

const repository = fileURLToPath(new URL("..", import.meta.url));

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** @param {string} lockFile */
function packagesIn(lockFile) {
  const path = join(repository, lockFile);
  /** @type {unknown} */
  const lock = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { packages: {} };
  return /** @type {{ packages: Packages }} */ (lock).packages;
}

/** npm writes its record of what is installed last, so an interrupted install has none. */
function packagesAreInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

function installPackages() {
  if (packagesAreInstalled()) return;
  say("Installing the npm packages");
  const quiet = ["--no-audit", "--no-fund"];
  run("npm", ["ci", "--include=dev", "--ignore-scripts", ...quiet], { cwd: repository });
}

// npm also runs `prepare` on `npm ci` in a checkout. Only an install into another project needs it.
if (process.argv[2] === "prepare") {
  const project = process.env.npm_config_local_prefix ?? repository;
  if (realpathSync(project) === realpathSync(repository)) process.exit();
}

try {
  if (parseInt(process.versions.node) < 20) {
    throw new Failure(`expected Node 20 or later, but this is ${process.version}`);
  }
  if (process.platform === "win32") {
    throw new Failure("on Windows, install WSL with Ubuntu (`wsl --install`) and run this there");
  }
  withLock(join(repository, "build", "npm.lock"), installPackages);
  (await import("tsx/esm/api")).register();
  const { runTask } = await import("./tasks.ts");
  process.exitCode = await runTask(process.argv[2], process.argv.slice(3));
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  console.error(`microexpr: ${error.message}`);
  process.exitCode = 1;
}
