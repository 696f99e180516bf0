/** Whether a command's arguments hold an input. Its `help` says which options take a value. */
export function namesInput(args: string[], help: string): boolean {
  const withValue = [...help.matchAll(/^ +(?:-\w, )?(--[\w-]+) \S/gm)].map(([, name]) => name);
  return args.some((arg, at) => !/^-./.test(arg) && !withValue.includes(args[at - 1]));
}
