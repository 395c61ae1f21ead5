// The functions of the package as its users see them. The types of their data come from Rust.

import type {
  FileReading,
  Inspection,
  Layout,
  ModelSpec,
  Note,
  Outcome,
  Progress,
  Study,
} from "../wasm/types.js";

export type Contents = Blob | ArrayBuffer | ArrayBufferView | string;

/** A string is the text of a table, not a path. A site that its file does not name is named after the file. */
export type Input = Contents | { name: string; contents: Contents };

/** What was read. The readings themselves are held behind it, for `run` and `save`. */
export interface Data extends Inspection {
  files: FileReading[];
}

export interface Saved {
  outcome: Outcome;
  layouts: Layout[];
  hasModels: boolean;
  /** Whether its models, as KNN and SVR do, keep rows that they were trained on. */
  holdsTrainingRows: boolean;
  data: Data | undefined;
}

export interface WorkOptions {
  signal?: AbortSignal;
  /** By default one for each core, up to 8. It never changes a result. */
  threads?: number;
  onProgress?: (progress: Progress) => void;
}

export interface RunOptions extends WorkOptions {
  onPartial?: (outcome: Outcome) => void;
  /** An earlier or opened Outcome whose models forecast, so that nothing is trained. Its Study gives the defaults. */
  models?: Outcome;
}

export interface Rows {
  /** Row-major, with NaN for gaps. */
  x: ArrayLike<number>;
  /** One or more values for each row, or its class's number. */
  y: ArrayLike<number>;
  /** The inputs of one step. */
  columns: number;
  /** How many classes there are, if `y` holds classes. */
  classes?: number;
  weights?: ArrayLike<number>;
}

export interface Model {
  /** The values predicted for a row: one for each output, or a probability for each class. */
  outputs: number;
  notes: Note[];
  predict(x: ArrayLike<number>): Promise<Float32Array<ArrayBuffer>>;
}

export interface Hazecast {
  /** Optional. Loads the wasm and gets ready to read, so call it while the user is choosing a file. */
  prepare(): Promise<void>;
  /** Reads one or more files as one set of data. `layout` is one for all files, or one for each. */
  read(
    files: Input | Iterable<Input>,
    layout?: Layout | Layout[],
    options?: { signal?: AbortSignal },
  ): Promise<Data>;
  /** Runs a Study, or the recipe of that name. */
  run(data: Data, study?: Study | string, options?: RunOptions): Promise<Outcome>;
  /** Fits one model on rows as they are, with no scaling and no windows. */
  fit(model: ModelSpec, rows: Rows, options?: WorkOptions & { seed?: number }): Promise<Model>;
  /** Writes a `.hazecast` file. It holds the models and the readings only if they are asked for. */
  save(outcome: Outcome, options?: { models?: boolean; data?: Data }): Promise<Uint8Array<ArrayBuffer>>;
  open(file: Exclude<Contents, string>): Promise<Saved>;
  /** Writes a report as one HTML file. Without `views` it shows every part of the Outcome. */
  report(outcome: Outcome, options?: { title?: string; views?: string[] }): Promise<string>;
}
