import { join } from "node:path";
import { cache } from "./paths.ts";

/** The interpreter that has the reference implementations and the benchmarks' peers. */
export const python = process.env.MICROEXPR_PYTHON || join(cache, "python", "bin", "python");
