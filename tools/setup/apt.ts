/** Packages of Debian and Ubuntu. */
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../paths.ts";
import { withLock } from "./lock.js";
import { Failure, isOnPath, outputOf, run, say } from "./process.js";

export const hasApt = isOnPath("apt-get") && isOnPath("dpkg-deb");

function isInstalled(name: string): boolean {
  const query = spawnSync("dpkg-query", ["--show", "--showformat=${db:Status-Status}\n", name]);
  return /^installed$/m.test(query.stdout.toString());
}

/** Installs those of the packages that the system lacks, which takes root. They stand in for `lacking`. */
export function installSystemWide(names: string[], lacking = "micromamba, mamba or conda"): void {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const install = ["install", "--yes", "--no-install-recommends", ...missing];
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !isOnPath("sudo")) {
    throw new Failure(`install ${lacking}, or run as root: apt-get ${install.join(" ")}`);
  }
  say(`Found no ${lacking}. Installing system packages: ${missing.join(" ")}`);
  for (const args of [["update"], install]) {
    const command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
    const [program, ...rest] = isRoot ? command : ["sudo", ...command];
    run(program, rest);
  }
}

const state = join(cache, "apt");
const lists = join(state, "lists");

/** With these, apt needs no root and changes nothing of the system's. */
const privately = [
  "--quiet",
  ...[`Dir::State::Lists=${lists}`, `Dir::Cache=${state}`, "APT::Sandbox::User=root"].flatMap(
    (setting) => ["-o", setting],
  ),
];

/** An unreachable archive of a third party is no reason to stop: a download will say what failed. */
function update(options: string[]): void {
  const settings = ["-o", "APT::Get::List-Cleanup=false", "-o", "Acquire::Languages=none"];
  spawnSync("apt-get", [...options, ...settings, "update"], { stdio: ["ignore", 2, 2] });
}

/** Calls `download` with fresh lists and an empty folder to download into. */
function withLists(download: (folder: string) => void): void {
  withLock(`${state}.lock`, () => {
    const folder = join(state, "download");
    rmSync(folder, { recursive: true, force: true });
    for (const needed of [folder, join(lists, "partial")]) mkdirSync(needed, { recursive: true });
    update(privately);
    download(folder);
  });
}

/** Unpacks a package into `root`, as if that were the root of the file system. */
export function unpackPackage(name: string, root: string): void {
  withLists((cwd) => {
    run("apt-get", [...privately, "download", name], { cwd });
    run("dpkg-deb", ["--extract", readdirSync(cwd)[0], root], { cwd });
  });
}

/** Options that make apt read the sources of the distribution's own archives. */
function sourceOptions(): string[] {
  const format = ["--format", "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"];
  const lines = ["Debian", "Ubuntu"].flatMap((origin) =>
    outputOf("apt-get", [...privately, "indextargets", ...format, `Origin: ${origin}`]).split("\n"),
  );
  const list = join(state, "sources.list");
  writeFileSync(list, [...new Set(lines)].join("\n") + "\n");
  return [...privately, "-o", `Dir::Etc::SourceList=${list}`, "-o", "Dir::Etc::SourceParts=-"];
}

/** Unpacks the makers' archive of a source package into `folder`. */
export function unpackSource(name: string, folder: string): void {
  withLists((cwd) => {
    const options = sourceOptions();
    update(options);
    run("apt-get", [...options, "source", "--download-only", name], { cwd });
    const archive = readdirSync(cwd).filter((file) => /\.orig\.tar\.\w+$/.test(file));
    mkdirSync(folder, { recursive: true });
    run("tar", ["-xf", ...archive, "--strip-components=1", "-C", folder], { cwd });
  });
}
