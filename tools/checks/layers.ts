/** Dependencies run one way: a file may use only its own layer and those before it. */

const under = (root: string, folders: string) =>
  folders.split(" ").map((folder) => `${root}/${folder}/`);

/** A file's layer is the longest of these that its path starts with. No list may use another. */
const ORDERS = [
  [
    ...under("core", "include base image nn learn model face motion pipeline"),
    ...under("native", "system cli io clips backbones analysis spotting scoring report"),
    ...under("native", "train cuda job crossval dataset simulate commands"),
    ...["native/main.c", "wasm/"],
  ],
  [
    ...["wasm/src/", "wasm/src/browser/", "wasm/src/index.ts"],
    ...under("wasm/src", "node train command"),
  ],
  // The page knows the package only by its name, as any user does.
  ["web/src/"],
];

function layerOf(path: string): string | undefined {
  const fitting = ORDERS.flat().filter((layer) => path.startsWith(layer));
  return fitting.sort((a, b) => b.length - a.length).at(0);
}

/** What is wrong with a file that uses the given files of the project. */
export function layerFaults(path: string, used: string[]): string[] {
  const own = layerOf(path);
  if (!own) return [`${path}: expected it in one of the layers of tools/checks/layers.ts`];
  const order = ORDERS.find((layers) => layers.includes(own))!;
  const allowed = order.slice(0, order.indexOf(own) + 1);
  return used
    .filter((other) => !allowed.includes(layerOf(other) ?? ""))
    .map((other) => `${path} uses ${other}, but ${own} may use only ${allowed.join(" < ")}`);
}

/** The files that use themselves by way of others, as can happen within a layer. */
export function cycleFaults(uses: Map<string, string[]>): string[] {
  const isOnCycle = ([path, used]: [string, string[]]) => {
    const reached = new Set(used);
    for (const file of reached) for (const next of uses.get(file) ?? []) reached.add(next);
    return reached.has(path);
  };
  return [...uses].filter(isOnCycle).map(([path]) => `${path} is on a cycle of dependencies`);
}
