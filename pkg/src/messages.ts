// What the pool and its workers say to each other.

import type { Failure, Outcome, Progress } from "../wasm/hazecast.js";

/** A Blob is passed between threads without a copy. */
export type Part = Uint8Array<ArrayBuffer> | Blob;

export interface Reply {
  value: unknown;
  parts: Part[];
}

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module; blobs: boolean }
  /** Files of this size are being loaded for the next call. */
  | { type: "expect"; size: number }
  | { type: "call"; call: string; key: number | undefined; parts: Part[]; threads: number }
  /** The way to a helper, for the worker that has the call. */
  | { type: "helper"; port: MessagePort }
  | { type: "help"; port: MessagePort }
  | { type: "rest" };

export type FromWorker =
  /** The name of a lock that the worker holds until it dies. */
  | { type: "alive"; lock: string }
  | { type: "progress"; progress: Progress }
  | { type: "partial"; partial: Outcome | Uint8Array }
  | { type: "hire" }
  | { type: "done"; reply: Reply }
  | { type: "failed"; failure: Failure };
