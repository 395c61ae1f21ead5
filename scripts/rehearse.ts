// Renames a wasm file's functions, in place: those that a small import calls begin with "import", and all others with
// "other". The arguments are the file and its bindings.

import { pathToFileURL } from "node:url";
import { WasmFile } from "./wasm-file.ts";

/** The far end of the stack, which so small an import never reaches. */
const MARKS = 1 << 13;
const [I32_CONST, I32_STORE8] = [0x41, 0x3a];

/** Instructions that set one byte of memory. The address is written with three bytes, as a signed number needs. */
function mark(address: number): Buffer {
  const bytes = [(address & 127) | 128, ((address >> 7) & 127) | 128, address >> 14];
  return Buffer.of(I32_CONST, ...bytes, I32_CONST, 1, I32_STORE8, 0, 0);
}

const file = new WasmFile(process.argv[2] ?? "");
const { initSync, Task }: typeof import("../pkg/wasm/hazecast.js") = await import(
  pathToFileURL(process.argv[3] ?? "").href
);
const { memory } = initSync({ module: file.withPrologues((at) => mark(MARKS + at)) });
const task = new Task(JSON.stringify({ operation: "prepare", plain: true }), [], () => {});
if (!task.advance()) throw new Error("The rehearsal of an import did not end.");
const called = new Uint8Array(memory.buffer, MARKS);
file.rename((at) => `${called[at] ? "import" : "other"}${at}`);
