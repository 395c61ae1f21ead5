// Sends calls to workers for every interface. It moves bytes and knows nothing of what they mean.

import type { Call, Outcome, Progress } from "../wasm/hazecast.js";
import { Crew, type Member } from "./crew.ts";
import { HazecastError, messageOf } from "./error.ts";
import { findHost } from "./host.ts";
import type { FromWorker, Part, Reply } from "./messages.ts";
import { Slots } from "./slots.ts";
import type { Wasm } from "./wasm.ts";

/** The build fills this in with the function that makes a report interactive. */
declare const VIEWER_SOURCE: string;

/** Each worker holds its own copy of the columns, so more than this seldom pays for the memory. */
const USUAL_THREADS = 8;
const MOST_THREADS = 64;
/** Smaller files are cheaper to load than to ask about. */
const ASK_FIRST_BYTES = 64 << 20;
/** A smaller file is sent with room to spare, and its Dataset comes back in the same memory. */
const ROOMY_BYTES = 8 << 20;
const PARTIAL_EVERY_MS = 250;

/** A part, or a file that is not loaded until it is known to be within the limit. */
export type Source = Part | { size: number; arrayBuffer(): Promise<ArrayBuffer> };

export interface Control {
  signal?: AbortSignal;
  threads?: number;
  onProgress?: (progress: Progress) => void;
  onPartial?: (partial: Outcome | Uint8Array) => void;
}

interface Ready {
  crew: Crew;
  training: Slots;
  /** Reading and saving have their own, so that they never wait for a long run. */
  errands: Slots;
}

export class Pool {
  readonly wasm: () => Promise<Wasm>;
  #ready: Promise<Ready> | undefined;

  constructor(wasm: () => Promise<Wasm>) {
    this.wasm = wasm;
  }

  /** The first two parts of a call that writes a report. */
  async viewer(): Promise<Part[]> {
    return [new TextEncoder().encode(VIEWER_SOURCE), (await this.wasm()).bytes];
  }

  async call(call: Call, sources: Source[], control: Control = {}): Promise<Reply> {
    const { module } = await this.wasm();
    this.#ready ??= findHost().then((host) => ({
      crew: new Crew(host, module),
      training: new Slots(2 * host.cores),
      errands: new Slots(2),
    }));
    const { crew, training, errands } = await this.#ready;
    const { cores, blobs } = crew.host;
    const threads = control.threads ?? Math.min(cores, USUAL_THREADS);
    if (!Number.isInteger(threads) || threads < 1 || threads > MOST_THREADS) {
      throw new HazecastError("bad-input", `threads must be a whole number from 1 to ${MOST_THREADS}.`);
    }
    const files = sources.slice(sources.length - (call.names?.length ?? 0));
    const size = files.reduce((sum, file) => sum + (file instanceof Uint8Array ? file.length : file.size), 0);
    if (size > ASK_FIRST_BYTES) await this.call({ operation: "admit", size }, [], { signal: control.signal });

    // Transferring a copy takes half the memory of sending the original, which is cloned on both sides.
    const sendable = async (source: Source): Promise<Part> =>
      source instanceof Uint8Array
        ? copy(source, call.operation === "read" && size < ROOMY_BYTES ? 2 : 1)
        : blobs && source instanceof Blob
          ? source
          : new Uint8Array(await source.arrayBuffer());
    const trains = ["run", "fit", "command"].includes(call.operation ?? "");
    return (trains ? training : errands).use(
      trains ? Math.min(threads, cores) : 1,
      control.signal,
      async () => {
        if (size > 0) crew.forewarn({ type: "expect", size });
        return converse(crew, call, await Promise.all(sources.map(sendable)), { ...control, threads });
      },
    );
  }
}

function copy(bytes: Uint8Array, room: number): Part {
  const part = new Uint8Array(new ArrayBuffer(room * bytes.length), 0, bytes.length);
  part.set(bytes);
  return part;
}

/** One worker coordinates the call, and asks for helpers when it has jobs for them. */
function converse(
  crew: Crew,
  call: Call,
  parts: Part[],
  control: Control & { threads: number },
): Promise<Reply> {
  const { signal, threads, onProgress, onPartial } = control;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const members: Member[] = [];
    let latest: Outcome | Uint8Array | undefined;
    let pause: ReturnType<typeof setTimeout> | undefined;

    const close = (reusable: boolean): void => {
      clearTimeout(pause);
      signal?.removeEventListener("abort", abort);
      for (const [at, member] of [...members.splice(0).entries()].reverse()) {
        if (reusable && at > 0) member.post({ type: "rest" });
        if (reusable) crew.release(member);
        else crew.end(member);
      }
    };
    const stop = (reason: unknown, reusable = false): void => {
      close(reusable);
      reject(reason);
    };
    const abort = (): void => stop(signal?.reason);
    /** An exception, in a caller's listener too, ends the call instead of leaving it open. */
    const guarded = (step: () => void): void => {
      try {
        step();
      } catch (thrown) {
        stop(
          thrown instanceof DOMException
            ? new HazecastError("internal", `A worker could not be used (${messageOf(thrown)}).`)
            : thrown,
        );
      }
    };
    const showLatest = (): void => {
      const partial = latest;
      latest = undefined;
      pause = partial && setTimeout(() => guarded(showLatest), PARTIAL_EVERY_MS);
      if (partial) onPartial?.(partial);
    };
    const hire = (): Member => {
      const member = crew.take((message) => guarded(() => hear(message)));
      members.push(member);
      return member;
    };
    const hear = (message: FromWorker): void => {
      if (message.type === "progress") {
        onProgress?.(message.progress);
      } else if (message.type === "partial") {
        latest = message.partial;
        if (!pause) showLatest();
      } else if (message.type === "hire") {
        const { port1, port2 } = new MessageChannel();
        hire().post({ type: "help", port: port1 }, [port1]);
        members[0]?.post({ type: "helper", port: port2 }, [port2]);
      } else if (message.type === "done") {
        close(true);
        resolve(message.reply);
      } else if (message.type === "failed") {
        const { kind, message: words } = message.failure;
        stop(new HazecastError(kind, words), kind !== "internal" && members.length === 1);
      }
    };

    signal?.addEventListener("abort", abort);
    const text = JSON.stringify({ ...call, watched: !!onPartial, spread: threads > 1 });
    const key = call.operation === "predict" ? call.key : undefined;
    const buffers = parts.flatMap((part) => (part instanceof Blob ? [] : [part.buffer]));
    guarded(() => hire().post({ type: "call", call: text, key, parts, threads }, buffers));
  });
}
