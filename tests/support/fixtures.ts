/** Files that earlier releases wrote, and the clips that go with them. */
import { join } from "node:path";
import { makeClips, writeManifest } from "./clips.ts";
import { type Argument, microexpr, repository } from "./index.ts";

export const fixture = (name: string) => join(repository, "tests", "fixtures", "format-1", name);

/** The run that the stored checkpoint is from. */
export function checkpointedRun(folder: string, model: string): Argument[] {
  const { manifest } = makeClips({ subjects: 3 });
  const options = ["--from", fixture("idsscnn.gguf"), "--head", "softmax", "--epochs", 3];
  return ["train", manifest, ...options, "--checkpoint", folder, "-o", model];
}

/** Three flow files, then three videos, of a subject that no fixture was trained on. */
export function unseenClips(): string {
  const [flows, videos] = [false, true].map((frames) =>
    makeClips({ first: 9, subjects: 1, frames }),
  );
  const rows = flows.rows.map((row) => ({
    ...row,
    path: join(flows.folder, row.path),
    landmarks: "",
  }));
  return writeManifest(videos.folder, "both.csv", [...rows, ...videos.rows]);
}

export interface Prediction {
  label: string;
  probabilities: Record<string, number>;
  actionUnits?: Record<string, number>;
}

export function predictions(manifest: string, model: string): Prediction[] {
  const { stdout } = microexpr(["score", manifest, "--model", model, "--json"]);
  return (JSON.parse(stdout) as { predictions: Prediction[] }).predictions.map(
    ({ label, probabilities, actionUnits }) => ({ label, probabilities, actionUnits }),
  );
}
