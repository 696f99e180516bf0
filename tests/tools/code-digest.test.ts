import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { closureOf } from "../../tools/checks/sources.ts";
import { buildFolder, repository, runOk, scratch } from "../support/index.ts";

test("the cache's key covers the code that observes a clip", () => {
  const listed = readFileSync(join(buildFolder, "native", "digested.txt"), "utf8").split("\n");
  const headers = closureOf("native/clips/observer.c").filter((path) =>
    /^(core|native\/io)\//.test(path),
  );
  const bodies = ["core/motion/tvl1.c", "core/face/align.c", "native/io/ffmpeg/picture.c"];
  for (const path of [...headers, ...bodies, "native/train/packed.c"])
    assert.ok(listed.includes(join(repository, path)), path);
});

test("a change of one letter in that code changes the key", () => {
  const [list, source, output] = ["list", "a b.c", "digest.c"].map((name) => join(scratch(), name));
  writeFileSync(list, `${source}\n`);
  const [first, same, changed] = ["a", "a", "b"].map((text) => {
    writeFileSync(source, text);
    const script = join(repository, "cmake", "digest.cmake");
    runOk("cmake", [`-DLIST=${list}`, `-DOUTPUT=${output}`, "-P", script]);
    return readFileSync(output, "utf8");
  });
  assert.equal(same, first);
  assert.notEqual(changed, first);
});
