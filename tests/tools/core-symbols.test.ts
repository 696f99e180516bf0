import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildFolder, runOk } from "../support/index.ts";

const skip = process.platform !== "linux" && "it reads the sections of ELF files";

/** Each symbol of the core: its object file, name and section. */
function symbols(): { object: string; name: string; section: string }[] {
  const library = join(buildFolder, "core", "libmx_core.a");
  const lines = runOk("nm", ["-A", "--format=sysv", library]).stdout.split("\n");
  const rows = lines.map((line) => line.split("|").map((cell) => cell.trim()));
  return rows
    .filter((cells) => cells.length === 7)
    .map((cells) => {
      const [object, name] = cells[0].split(":").slice(-2);
      return { object, name, section: cells[6] };
    });
}

test("the core has no variable that outlives a call", { skip }, () => {
  const all = symbols();
  assert.ok(all.some(({ section }) => section.startsWith(".rodata")));
  const isWritable = /^(\.t?bss|\.t?data(?!\.rel\.ro)|\*COM\*)/;
  assert.deepEqual(
    all.filter(({ section }) => isWritable.test(section)),
    [],
  );
});

test(
  "only the core's allocator takes memory, so tests can make every allocation fail",
  { skip },
  () => {
    const allocates = /^(malloc|calloc|realloc|aligned_alloc|posix_memalign|strn?dup|mmap)$/;
    const users = symbols().filter(({ name }) => allocates.test(name));
    assert.deepEqual(
      users.map(({ object }) => object),
      ["memory.c.o"],
    );
  },
);
