import assert from "node:assert/strict";
import { test } from "node:test";
import { namesInput } from "../../tools/operands.ts";
import { microexpr } from "../support/index.ts";

test("npm start tells an input from an option's value", () => {
  const help = microexpr(["analyze", "--help"]).stdout;
  const has = (line: string) => namesInput(line.split(" "), help);
  for (const line of ["--sensitivity 0.7", "--json --report a.html", "--fps=30 --single", "-h"])
    assert.equal(has(line), false, line);
  for (const line of ["a.mp4", "--single a.mp4", "--fps 30 frames", "--fps=30 frames", "--csv -"])
    assert.equal(has(line), true, line);
});
