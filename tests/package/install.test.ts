/** The file that `npm pack` makes. tests/browser/bundlers.test.ts takes it to a browser. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { npmProgram } from "../../tools/paths.ts";
import { consumerTools } from "../../tools/setup/consumers.ts";
import { repository, runOk } from "../support/index.ts";
import { assertAnalyses, pack, projectWith, tryTeaching } from "../support/install.ts";

const file = pack(repository, "--ignore-scripts"); // the stage has built dist/
const project = projectWith(file);
const checker = (name: string) => join(consumerTools(), ".bin", name);

test("installed from the packed file, the snippet and npx analyse a clip", () => {
  assertAnalyses(project);
});

test("the packed file has microexpr/train", () => {
  assert.equal(tryTeaching(project), "GGUF");
});

test("its types need no other package, and catch a mistake", () => {
  const source = `
    import { createAnalyzer } from "microexpr";
    import { train } from "microexpr/train";
    const { events } = await (await createAnalyzer({ evidence: true })).analyze("clip.mp4");
    const model = await train(events.map((e) => ({ features: e.evidence!.features, label: "a" })));
    await createAnalyzer({ model });
    // @ts-expect-error: an example needs a label
    await train([{ features: [] }]);`;
  writeFileSync(join(project, "typed.ts"), source);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  runOk(npmProgram("tsc"), [...options, "typed.ts"], { cwd: project });
});

test("publint finds nothing", () => {
  runOk(checker("publint"), ["--strict", file]);
});

test("Are the Types Wrong finds nothing for importers of ES modules", () => {
  runOk(checker("attw"), [file, "--profile", "esm-only", "--no-definitely-typed"]);
});
