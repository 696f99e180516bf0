/** The fenced blocks of the README and the other pages. */
import { readSource, sourcesMatching } from "../../../tools/checks/sources.ts";

export interface Example {
  page: string;
  /** Such as `docs/c.md:5`. */
  place: string;
  language: string;
  code: string;
}

function examplesOf(page: string): Example[] {
  const text = readSource(page);
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return { page, place: `${page}:${line}`, language, code };
  });
}

export const examples = sourcesMatching(/\.md$/)
  .filter((page) => page !== "THIRD_PARTY_NOTICES.md")
  .flatMap(examplesOf);

export function examplesIn(page: string, language: string): string[] {
  const there = examples.filter((each) => each.page === page && each.language === language);
  return there.map(({ code }) => code);
}

/** Such a line works on the source tree, so it is tried in a clone. */
export function needsClone(line: string): boolean {
  return /^(npm|cmake|npx tsx|python3|cd build|FUZZ_|build\/native\/tests\/test_)/.test(line);
}
