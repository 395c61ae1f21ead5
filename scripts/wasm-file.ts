// The functions of a wasm file that has no names. Giving them some is how wasm-opt is told what to do with each.

import { appendFileSync, readFileSync } from "node:fs";

const [PREAMBLE_BYTES, CUSTOM, CODE, FUNCTION_NAMES] = [8, 0, 10, 1];

class Reader {
  readonly #bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at = 0) {
    this.#bytes = bytes;
    this.at = at;
  }

  number(): number {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.#bytes.readUInt8(this.at++);
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  block(): Buffer {
    const length = this.number();
    this.at += length;
    return this.#bytes.subarray(this.at - length, this.at);
  }
}

const join = (...parts: Buffer[]): Buffer<ArrayBuffer> => Buffer.concat(parts);
const number = (value: number): Buffer =>
  value < 128 ? Buffer.of(value) : join(Buffer.of((value & 127) | 128), number(value >> 7));
const block = (...parts: Buffer[]): Buffer => join(number(join(...parts).length), ...parts);
const list = (items: Buffer[]): Buffer => join(number(items.length), Buffer.concat(items));

export class WasmFile {
  readonly bodies: Buffer[];
  readonly #path: string;
  readonly #wasm: Buffer<ArrayBuffer>;
  /** Where the block of all bodies starts and ends. */
  readonly #code: [number, number];

  constructor(path: string) {
    this.#path = path;
    this.#wasm = readFileSync(path);
    const sections = new Reader(this.#wasm, PREAMBLE_BYTES);
    while (sections.number() !== CODE) sections.block();
    const start = sections.at;
    const code = new Reader(sections.block());
    this.#code = [start, sections.at];
    this.bodies = Array.from({ length: code.number() }, () => code.block());
  }

  /** A copy in which each function starts with some more instructions. */
  withPrologues(prologue: (at: number) => Buffer): Buffer<ArrayBuffer> {
    const bodies = this.bodies.map((body, at) => {
      const locals = new Reader(body);
      // Each group of locals is a count and a type.
      for (let numbers = 2 * locals.number(); numbers > 0; numbers--) locals.number();
      return block(body.subarray(0, locals.at), prologue(at), body.subarray(locals.at));
    });
    const [start, end] = this.#code;
    return join(this.#wasm.subarray(0, start), block(list(bodies)), this.#wasm.subarray(end));
  }

  /** Changes the file in place. */
  rename(name: (at: number) => string): void {
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(this.#wasm));
    const first = imports.filter(({ kind }) => kind === "function").length;
    const names = this.bodies.map((_, at) => join(number(first + at), block(Buffer.from(name(at)))));
    const section = block(block(Buffer.from("name")), number(FUNCTION_NAMES), block(list(names)));
    appendFileSync(this.#path, join(number(CUSTOM), section));
  }
}
