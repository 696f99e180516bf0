/** A folder of the core includes only those before it, and nothing from outside the core. */
const ORDER = ["include", "base", "image", "nn", "learn", "model", "face", "motion", "pipeline"];

function rankOf(path: string): number {
  const [top, folder] = path.split("/");
  return top === "core" ? ORDER.indexOf(folder) : -1;
}

/** What is wrong with a file of the core that includes the given files of the project. */
export function layerFaults(path: string, included: string[]): string[] {
  const order = ORDER.join(" < ");
  if (rankOf(path) < 0) return [`${path}: expected it in one of the core's folders: ${order}`];
  return included
    .filter((other) => rankOf(other) < 0 || rankOf(other) > rankOf(path))
    .map((other) => `${path} includes ${other}, against the order ${order}`);
}
