// The functions of the package. Each turns its arguments into a call, and the reply into values.

import type { FileReading, Inspection, Note, Outcome } from "../wasm/hazecast.js";
import { HazecastError } from "./error.ts";
import type { Part, Reply } from "./messages.ts";
import type { Pool } from "./pool.ts";
import type { Contents, Data, Hazecast, Saved } from "./types.ts";

type Head = [outcome: Outcome, layouts: string, hasModels: boolean, holdsTrainingRows: boolean];

const datasets = new WeakMap<Data, { part: Part; layouts: string }>();
const savedFiles = new WeakMap<Outcome, Part>();
let lastKey = 0;

function held<Key extends object, Value>(store: WeakMap<Key, Value>, key: Key, wanted: string): Value {
  const value = store.get(key);
  if (!value) throw new HazecastError("bad-input", `Pass ${wanted}, and not a copy or a promise of it.`);
  return value;
}

const datasetOf = (data: Data) => held(datasets, data, "the data that read() or open() gave");
const fileOf = (outcome: Outcome): Part => held(savedFiles, outcome, "an Outcome that run() or open() gave");

function toPart(contents: unknown): Part {
  if (contents instanceof Blob) return contents;
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (!ArrayBuffer.isView(contents))
    throw new HazecastError("bad-input", "A file must be a File, a Blob, bytes or text.");
  return new Uint8Array(contents.buffer as ArrayBuffer, contents.byteOffset, contents.byteLength);
}

function floats(name: string, values: ArrayLike<number>): Part {
  if (values instanceof Float32Array) return toPart(values);
  const isNumber = (value: unknown): boolean => typeof value === "number";
  // A null or a text would otherwise turn into a number without a word.
  if (!ArrayBuffer.isView(values) && !(Array.isArray(values) && values.every(isNumber))) {
    throw new HazecastError("bad-input", `${name} must be a flat array of numbers, with NaN for gaps.`);
  }
  return toPart(Float32Array.from(values));
}

/** JSON would write NaN as null, which means "use the default". */
function json(value: unknown): string {
  return JSON.stringify(value, (_, each) =>
    typeof each === "number" && !Number.isFinite(each) ? String(each) : each,
  );
}

async function bytesOf(part: Part | undefined): Promise<Uint8Array<ArrayBuffer>> {
  return part instanceof Blob ? new Uint8Array(await part.arrayBuffer()) : (part as Uint8Array<ArrayBuffer>);
}

function toData(summary: string, part: Part | undefined, layouts: string): Data {
  const [inspection, files]: [Inspection, FileReading[]] = JSON.parse(summary);
  const data = { ...inspection, files };
  datasets.set(data, { part: part as Part, layouts });
  return data;
}

function toSaved({ value, parts }: Reply): Saved {
  const [[outcome, layouts, hasModels, holdsTrainingRows], summary] = value as [Head, string | null];
  savedFiles.set(outcome, parts[1] as Part);
  const data = summary ? toData(summary, parts[3], layouts) : undefined;
  return { outcome, layouts: JSON.parse(layouts), hasModels, holdsTrainingRows, data };
}

export function functionsOf(pool: Pool): Hazecast {
  return {
    async prepare() {
      await pool.call({ operation: "prepare", plain: true }, []);
    },

    async read(files, layout, { signal } = {}) {
      const isList =
        typeof files === "object" && files && Symbol.iterator in files && !ArrayBuffer.isView(files);
      const list = (isList ? [...files] : [files]) as Partial<{ name: string; contents: Contents }>[];
      if (list.some((file) => typeof file === "string" && /^[^\r\n]+\.\w+$/.test(file))) {
        throw new HazecastError("bad-input", "Pass the contents of a file, and not its path or address.");
      }
      const names = list.map(
        (file, at) => file?.name ?? (list.length > 1 ? `Readings ${at + 1}` : "Readings"),
      );
      const [layouts, sources] = [json(layout ?? []), list.map((file) => toPart(file?.contents ?? file))];
      const { value, parts } = await pool.call({ operation: "read", plain: true, names, layouts }, sources, {
        signal,
      });
      return toData(value as string, parts[1], layouts);
    },

    async run(data, study = {}, { models, onPartial, ...control } = {}) {
      const { part, layouts } = datasetOf(data);
      // Saved models need the readings prepared as those they learnt from.
      const earlier = models && { ...models.study, issued: null };
      const what =
        typeof study === "string"
          ? { recipe: study }
          : { settings: json(earlier ? { ...earlier, ...study } : study) };
      const sources = models ? [part, fileOf(models)] : [part];
      const watch = onPartial && ((partial: unknown) => onPartial(partial as Outcome));
      const call = { operation: "run", plain: true, layouts, ...what } as const;
      return toSaved(await pool.call(call, sources, { ...control, onPartial: watch })).outcome;
    },

    async fit(model, { x, y, columns, classes, weights = [] }, { seed, ...control } = {}) {
      const [key, sources] = [++lastKey, [floats("x", x), floats("y", y), floats("weights", weights)]];
      const call = { operation: "fit", settings: json(model), columns, classes, seed, key } as const;
      const { value, parts } = await pool.call(call, sources, control);
      const [outputs, notes] = value as [number, Note[]];
      const predict = async (rows: ArrayLike<number>): Promise<Float32Array<ArrayBuffer>> => {
        const reply = await pool.call({ operation: "predict", key }, [floats("x", rows), ...parts]);
        return new Float32Array((await bytesOf(reply.parts[0])).buffer);
      };
      return { outputs, notes, predict };
    },

    async save(outcome, { models = false, data } = {}) {
      const sources = data ? [datasetOf(data).part, fileOf(outcome)] : [fileOf(outcome)];
      return bytesOf((await pool.call({ operation: "save", models, data: !!data }, sources)).parts[0]);
    },

    async open(file) {
      return toSaved(await pool.call({ operation: "open", plain: true }, [toPart(file)]));
    },

    async report(outcome, { title, views } = {}) {
      const sources = [...(await pool.viewer()), fileOf(outcome)];
      const { parts } = await pool.call({ operation: "report", plain: true, title, views }, sources);
      return new TextDecoder().decode(await bytesOf(parts[0]));
    },
  };
}
