/** Makes the default model, and the short runs that its card compares. */
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../tools/paths.ts";
import { Failure, run, say } from "../tools/setup/process.js";

export interface Workshop {
  /** The microexpr program. */
  program: string;
  /** The folder that holds the rig and the portraits. */
  data: string;
  /** A folder for clips and trial models. */
  work: string;
}

const CLIPS = 36000;
const HELD_OUT_CLIPS = 3000;
const TRAINING = ["--no-balance", "--label-doubt", "0.15", "--appearance-weight", "1"];
const EPOCHS = 10;
const DESCRIPTION =
  "Simulated clips: ICT-FaceKit (MIT) on portraits of the Face Research Lab London Set " +
  "(DeBruine and Jones, CC BY 4.0) and of the US Congress (public domain)";

const TRIAL_CLIPS = 10000;
const TRIAL_EPOCHS = 5;
export const TRIALS = {
  both: [],
  flow: ["--streams", "flow"],
  appearance: ["--streams", "appearance"],
  "no-cbam": ["--no-cbam"],
};

export function checkData(data: string): void {
  const parts = [
    "ict-facekit.tar.xz",
    "portraits/neutral",
    "portraits/congress",
    "portraits/smiles",
  ];
  const missing = parts.filter((part) => !existsSync(join(data, part)));
  if (missing.length > 0) {
    throw new Failure(`${data} lacks ${missing.join(", ")}; models/README.md describes the folder`);
  }
}

/** Nobody whose real smile tests the model is trained on. */
function simulate({ program, data, work }: Workshop, folder: string, counts: number[]): string {
  const portraits = join(data, "portraits");
  const smilers = readdirSync(join(portraits, "smiles")).filter((name) => /^\d+$/.test(name));
  const output = join(work, folder);
  rmSync(output, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  run("tar", ["-xf", join(data, "ict-facekit.tar.xz"), "-C", work]);
  run(program, [
    ...["simulate", "--rig", join(work, "ICT-FaceKit"), "-o", output],
    ...["--portraits", join(portraits, "neutral"), "--portraits", join(portraits, "congress")],
    ...["--hold-out", smilers.map((name) => `neutral/${name}`).join(), "--hold-out-share", "0.1"],
    ...["--video-share", "0.08", "--count", `${counts[0]}`, "--held-out-count", `${counts[1]}`],
  ]);
  return join(output, "manifest.csv");
}

export function remakeModel(workshop: Workshop): void {
  say("Simulating clips");
  const manifest = simulate(workshop, "clips", [CLIPS, HELD_OUT_CLIPS]);
  say("Training");
  const model = join(repository, "models", "default.gguf");
  const options = [...TRAINING, "--epochs", `${EPOCHS}`, "--description", DESCRIPTION];
  run(workshop.program, ["train", manifest, "-o", model, ...options]);
}

export function trainTrials(workshop: Workshop): void {
  const manifest = simulate(workshop, "trial-clips", [TRIAL_CLIPS, 0]);
  const cache = join(workshop.work, "trial-clips", "cache");
  for (const [name, options] of Object.entries(TRIALS)) {
    say(`Training the trial "${name}"`);
    run(workshop.program, [
      ...["train", manifest, "-o", join(workshop.work, `${name}.gguf`), "--cache", cache],
      ...[...TRAINING, "--epochs", `${TRIAL_EPOCHS}`, ...options],
    ]);
  }
}
