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

export function exampleIn(page: string, language: string): string {
  return examples.find((each) => each.page === page && each.language === language)!.code;
}

/** Such commands rebuild the tree that they stand in, so they are tried in a clone. */
export function builds({ language, code }: Example): boolean {
  return language === "sh" && /^(npm|cmake|build\/|npx tsx)/m.test(code);
}
