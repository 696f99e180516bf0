/** The network engine against IDSSCNN in PyTorch, at full size and in double precision. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildFolder, data, python } from "../support/index.ts";

const measured = python<{
  parameters: number[];
  outputError: number;
  gradientErrors: Record<string, number>;
  changeError: number;
  threadsAgree: boolean;
}>("tests/references/idsscnn.py", [], {
  env: { MICROEXPR_BUILD: buildFolder, MICROEXPR_DATA: data(), PYTHONDONTWRITEBYTECODE: "1" },
});

test("both sides have 1,101,897 parameters", () => {
  assert.deepEqual(measured.parameters, [1_101_897, 1_101_897]);
});

test("attention maps, features and logits are PyTorch's, also with a stream absent", () => {
  assert.ok(measured.outputError < 1e-4, `off by ${measured.outputError}`);
});

test("each kernel's and each bias's gradient is PyTorch's", () => {
  const errors = Object.entries(measured.gradientErrors);
  assert.equal(errors.length, 40);
  for (const [name, error] of errors) assert.ok(error < 1e-3, `${name} is off by ${error}`);
});

test("two steps of SGD move the weights as PyTorch's do", () => {
  assert.ok(measured.changeError < 0.01, `off by ${measured.changeError}`);
});

test("three threads give the bits of one", () => {
  assert.ok(measured.threadsAgree);
});
