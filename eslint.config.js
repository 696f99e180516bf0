import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["build/", "dist/"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["tools/**", "wasm/**", "web/**", "tests/support/**"].map((glob) => [
      glob,
      "**/*.[jt]s",
    ]),
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "no-undef": "off" }, // tsc checks that, with the platform's globals
  },
);
