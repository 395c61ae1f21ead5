// import { read, run, fit } from "hazecast"

import { functionsOf } from "../api.ts";
import { pool } from "../package-pool.ts";
import type { Hazecast } from "../types.ts";

export type * from "../../wasm/types.js";
export { HazecastError } from "../error.ts";
export type * from "../types.ts";

export const { prepare, read, run, fit, save, open, report }: Hazecast = functionsOf(pool);
