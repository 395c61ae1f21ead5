// Runs in a fresh page. Starting a worker and compiling the module are not timed; the first real call is.

export interface Fit {
  task: "fit" | "tensorflow";
  spec: { kind: string };
  columns: number;
  seed: number;
}

/** If `prepared`, the worker has read a table of 80 rows before, as on the page. */
export type Request =
  Fit | { task: "read" | "auto" | "udsv" | "versions"; prepared?: boolean; earlierCalls?: number };

export interface Answer {
  seconds: number;
  predicted?: number[];
}

/** The part of the package that is timed. It is loaded by address, as a page without a bundler does. */
interface Hazecast {
  prepare(): Promise<void>;
  read(files: Uint8Array[]): Promise<unknown>;
  run(data: unknown, study: object, options: { threads: number }): Promise<unknown>;
  fit(
    spec: { kind: string },
    rows: { x: Float32Array; y: Float32Array; columns: number },
    options: { threads: number; seed?: number },
  ): Promise<{ predict(x: Float32Array): Promise<Float32Array> }>;
}

const PACKAGE = "/package/index.js";

const load = async (name: string) => (await fetch(`/data/${name}`)).arrayBuffer();

export type Trial = () => Promise<Answer>;

function timed(work: () => Promise<unknown>): Trial {
  return async () => {
    const start = performance.now();
    const result = await work();
    const seconds = (performance.now() - start) / 1000;
    return { seconds, predicted: result instanceof Float32Array ? Array.from(result) : undefined };
  };
}

/** A ridge on two rows starts the worker, and runs none of the code that is timed. */
async function startHazecast(): Promise<Hazecast> {
  const hazecast: Hazecast = await import(PACKAGE);
  const two = () => Float32Array.of(0, 1);
  await hazecast.fit({ kind: "ridge" }, { x: two(), y: two(), columns: 1 }, { threads: 1 });
  return hazecast;
}

export async function prepare(request: Request): Promise<Trial> {
  if (request.task === "fit") {
    const { spec, columns, seed } = request;
    const [x, y, xTest] = (await Promise.all(["x", "y", "xTest"].map(load))).map(
      (bytes) => new Float32Array(bytes),
    );
    const { fit } = await startHazecast();
    return timed(async () => (await fit(spec, { x, y, columns }, { threads: 1, seed })).predict(xTest));
  }
  const file = new Uint8Array(await load("station.csv"));
  if (request.task === "read") {
    const { prepare, read } = await startHazecast();
    if (request.prepared) await prepare();
    return timed(() => read([file]));
  }
  if (request.task === "auto") {
    const { read, run } = await startHazecast();
    const data = await read([file]);
    return timed(() => run(data, { testFrom: "2016-03-01" }, { threads: 2 }));
  }
  const worker = new Worker("/bench/udsv.js", { type: "module" });
  const reply = () =>
    new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
  await reply();
  if ("prepared" in request && request.prepared) {
    worker.postMessage(new TextEncoder().encode(new TextDecoder().decode(file).split("\n", 81).join("\n")));
    await reply();
  }
  return timed(() => {
    worker.postMessage(file);
    return reply();
  });
}
