/** What the command may touch: the files and folders that its arguments name, and no others. */
import { basename, dirname, join, resolve, sep } from "node:path";

export interface Invocation {
  /** For the command, which does not know `--allow`. */
  args: string[];
  /** Absolute paths. A folder brings all that is under it. */
  inputs: string[];
  outputs: string[];
}

const OPTION = /^(-[^=]+)(?:=(.*))?$/s;
const OUTPUT_OPTIONS = ["-o", "--output", "--report", "--predictions"];
/** As native/system/output.c names an output until it is complete. */
const UNFINISHED = /^\.microexpr-[0-9a-f]+\.part$/;

export const isUnfinished = (path: string) => UNFINISHED.test(basename(path));

export function invocationOf([command, ...words]: string[]): Invocation {
  const invocation: Invocation = { args: command ? [command] : [], inputs: [], outputs: [] };
  const { args, inputs, outputs } = invocation;
  let optionsEnded = false;
  for (let at = 0; at < words.length; at++) {
    const start = at;
    const parts: string[] | null = optionsEnded ? null : OPTION.exec(words[at]);
    const [, option, attached] = parts ?? [];
    const takesPath = option === "--allow" || OUTPUT_OPTIONS.includes(option);
    const path = option ? (attached ?? (takesPath ? words[++at] : undefined)) : words[at];
    if (option === "--") optionsEnded = true;
    if (option !== "--allow" || !path) args.push(...words.slice(start, at + 1));
    if (path) (OUTPUT_OPTIONS.includes(option) ? outputs : inputs).push(resolve(path));
    // A manifest's paths start from its folder.
    if (command === "score" && !option && /\.[ct]sv$/i.test(path ?? "")) {
      inputs.push(dirname(resolve(path)));
    }
  }
  return invocation;
}

const isWithin = (path: string, folder: string) => join(path, sep).startsWith(join(folder, sep));

export function mayWrite({ outputs }: Invocation, path: string): boolean {
  return outputs.some(
    (output) =>
      isWithin(path, output) ||
      path === `${output}.png` || // flow --colour
      (isUnfinished(path) && dirname(path) === dirname(output)),
  );
}

export function mayMakeFolder(invocation: Invocation, path: string): boolean {
  return invocation.outputs.some((output) => isWithin(output, path)) || mayWrite(invocation, path);
}

export function mayRead(invocation: Invocation, path: string): boolean {
  return invocation.inputs.some((input) => isWithin(path, input)) || mayWrite(invocation, path);
}
