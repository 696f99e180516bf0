import { build } from "./build.ts";

export function buildPackage({ testing = false } = {}): void {
  build("wasm", ["all"], { testing });
}
