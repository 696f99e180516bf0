/** Prints the tables of the model card. */
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../tools/paths.ts";
import { outputOf, run } from "../tools/setup/process.js";
import { TRIALS, type Workshop } from "./remake.ts";

export interface Score {
  clips: number;
  accuracy: number;
  uf1: number;
  ece: number;
  actionUnits: Record<string, { f1: number }>;
}

export const MAIN_UNITS = ["AU1", "AU2", "AU4", "AU7", "AU12"];

export function score(program: string, manifest: string, options: string[] = []): Score {
  const args = ["score", manifest, "--json", ...options];
  return JSON.parse(
    run(program, args, { stdio: ["ignore", "pipe", 2], maxBuffer: 1 << 28 }),
  ) as Score;
}

export function meanUnitF1({ actionUnits }: Score): number {
  return MAIN_UNITS.reduce((sum, unit) => sum + actionUnits[unit].f1, 0) / MAIN_UNITS.length;
}

/** Writes a manifest of the real smiles into `folder`, and returns its path. */
export function writeSmiles(data: string, folder: string): string {
  const smiles = join(data, "portraits", "smiles");
  const people = readdirSync(smiles).filter((name) => /^\d+$/.test(name));
  const rows = people.map((name) => `${name},"${join(smiles, name)}",positive\n`);
  const manifest = join(folder, "smiles.csv");
  writeFileSync(manifest, `subject,path,label\n${rows.join("")}`);
  return manifest;
}

function manifestsOf({ data, work }: Workshop) {
  return {
    simulated: join(work, "clips", "held-out.csv"),
    megc: join(data, "megc2019", "manifest.csv"),
    smiles: writeSmiles(data, work),
  };
}

/** Flow files have no appearance, so a model of that alone cannot be scored on them. */
function printRow(workshop: Workshop, name: string, options: string[], takesFlow = true): void {
  const { simulated, megc, smiles } = manifestsOf(workshop);
  const of = (manifest: string) => score(workshop.program, manifest, options);
  const real = takesFlow ? of(megc) : undefined;
  const figures = [of(simulated).uf1, real?.uf1, real && meanUnitF1(real), of(smiles).accuracy];
  console.log(`| ${[name, ...figures.map((figure) => figure?.toFixed(3) ?? "")].join(" | ")} |`);
}

const HEADER = "| | Simulated, UF1 | MEGC2019, UF1 | MEGC2019, units | Smiles |";

export function measureModel(workshop: Workshop): void {
  const model = ["--model", join(repository, "models", "default.gguf")];
  const { simulated, megc } = manifestsOf(workshop);
  for (const what of [[megc], [simulated, "--by", "ethnicity,gender,strength"]]) {
    console.log(outputOf(workshop.program, ["score", ...what, ...model]));
  }
  console.log(HEADER);
  const variants = [[], ["--head", "softmax"], ["--route", "coarse"], ["--route", "flow"]];
  for (const options of variants) printRow(workshop, options.join(" "), [...model, ...options]);
}

export function measureTrials(workshop: Workshop): void {
  console.log(HEADER);
  for (const name of Object.keys(TRIALS)) {
    const model = ["--model", join(workshop.work, `${name}.gguf`)];
    printRow(workshop, name, model, name !== "appearance");
  }
}
