// A worker either coordinates one call, or helps with the jobs of another's.

import { expectFiles, type Failure, Helper, holdsModel, initSync, Task } from "../../wasm/hazecast.js";
import { messageOf } from "../error.ts";
import type { FromWorker, Part, Reply, ToWorker } from "../messages.ts";
import { describeTrap } from "../trap.ts";

/** Copying more than this would hold up the page. */
const LARGE_PART = 8 << 20;
const PROGRESS_EVERY_MS = 50;

type CallMessage = Extract<ToWorker, { type: "call" }>;

let pool: MessagePort;
let blobs = false;
let addHelper: ((port: MessagePort) => void) | undefined;
let rest: (() => void) | undefined;

function tell(message: FromWorker, transfer: Transferable[] = []): void {
  pool.postMessage(message, transfer);
}

function fail(thrown: unknown): void {
  const isFailure = typeof thrown === "object" && thrown !== null && "kind" in thrown;
  const failure: Failure = isFailure
    ? (thrown as Failure)
    : { kind: "internal", message: describeTrap(thrown) };
  tell({ type: "failed", failure });
}

async function load(part: Part): Promise<Uint8Array> {
  if (!(part instanceof Blob)) return part;
  const unreadable = (cause: unknown): never => {
    const message = `A file could not be read (${messageOf(cause)}). Choose it again; a folder is not a file.`;
    throw { kind: "bad-input", message } satisfies Failure;
  };
  return new Uint8Array(await part.arrayBuffer().catch(unreadable));
}

async function begin({ call, key, parts }: CallMessage): Promise<Task> {
  // Taking the parts out of the message lets them go once wasm has its copy.
  const needed = parts.splice(0, key !== undefined && holdsModel(key) ? 1 : parts.length);
  return new Task(call, await Promise.all(needed.map(load)), (partial) => tell({ type: "partial", partial }));
}

async function drive(task: Task, threads: number, helpers: MessagePort[]): Promise<Reply> {
  const answers: [number, Uint8Array][] = [];
  let [hired, toldAt, wake] = [0, -Infinity, (): void => {}];
  addHelper = (port) => {
    const helper = helpers.push(port) - 1;
    port.onmessage = ({ data }: MessageEvent<Uint8Array>) => {
      answers.push([helper, data]);
      wake();
    };
    wake();
  };
  const handOut = (): void => {
    for (const [helper, port] of helpers.entries()) {
      const order = task.orderFor(helper);
      if (order) port.postMessage(order, [order.buffer as ArrayBuffer]);
    }
  };
  for (;;) {
    for (const [helper, answer] of answers.splice(0)) task.finish(helper, answer);
    // Helpers get their next jobs first, so that they do not wait while the results are worked in.
    handOut();
    const end = task.advance();
    if (end) return { value: end[0], parts: end.slice(1) as Part[] };
    if (performance.now() - toldAt > PROGRESS_EVERY_MS) {
      toldAt = performance.now();
      tell({ type: "progress", progress: task.progress() });
    }
    if (threads === 1) {
      task.workHere();
      continue;
    }
    handOut();
    for (; hired < Math.min(threads, helpers.length + task.ready()); hired++) tell({ type: "hire" });
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
}

async function coordinate(message: CallMessage): Promise<void> {
  const [task, helpers] = [await begin(message), [] as MessagePort[]];
  try {
    const { value, parts } = await drive(task, message.threads, helpers);
    const wrapped = parts.map((part) =>
      blobs && (part as Uint8Array).length > LARGE_PART ? new Blob([part]) : part,
    );
    const buffers = wrapped.flatMap((part) => (part instanceof Blob ? [] : [part.buffer]));
    tell({ type: "done", reply: { value, parts: wrapped } }, buffers);
  } catch (thrown) {
    fail(thrown);
    // After a trap the module cannot be entered again, and the pool ends this worker.
    if (thrown instanceof Error) return;
  }
  addHelper = undefined;
  for (const port of helpers) port.close();
  task.free();
}

function help(port: MessagePort): void {
  const helper = Helper.begin();
  port.onmessage = ({ data }: MessageEvent<Uint8Array>) => {
    try {
      const answer = helper.work(data);
      port.postMessage(answer, [answer.buffer as ArrayBuffer]);
    } catch (thrown) {
      fail(thrown);
    }
  };
  rest = () => {
    port.onmessage = null;
    port.close();
    helper.free();
  };
}

/** No event tells a page that its worker was killed, but the worker's locks are released. */
function holdLock(): void {
  const lock = `hazecast-${Math.random()}`;
  const hold = (): Promise<never> => new Promise(() => tell({ type: "alive", lock }));
  globalThis.navigator?.locks?.request(lock, hold).catch(() => {});
}

async function receive(message: ToWorker): Promise<void> {
  switch (message.type) {
    case "start":
      initSync({ module: message.module });
      blobs = message.blobs;
      if (blobs) holdLock();
      return;
    case "expect":
      return expectFiles(message.size);
    case "call":
      return coordinate(message);
    case "helper":
      return addHelper ? addHelper(message.port) : message.port.close();
    case "help":
      return help(message.port);
    case "rest":
      return rest?.();
  }
}

export default function serve(port: MessagePort): void {
  pool = port;
  port.onmessage = ({ data }: MessageEvent<ToWorker>) => receive(data).catch(fail);
}
