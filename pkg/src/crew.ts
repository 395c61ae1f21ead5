// The workers themselves: started when needed, reused while warm, and ended when idle.

import type { Host, Thread } from "./host.ts";
import type { FromWorker, ToWorker } from "./messages.ts";

/** Wasm never gives memory back, so a worker is ended soon after its last call. */
const IDLE_MS = 20_000;

export interface Member extends Thread {
  listener?: (message: FromWorker) => void;
  timer?: ReturnType<typeof setTimeout>;
}

export class Crew {
  readonly host: Host;
  readonly #module: WebAssembly.Module;
  /** The most recently used last. */
  #idle: Member[] = [];

  constructor(host: Host, module: WebAssembly.Module) {
    this.host = host;
    this.#module = module;
  }

  take(listener: (message: FromWorker) => void): Member {
    const member = this.#idle.pop() ?? this.#start();
    clearTimeout(member.timer);
    member.setIdle(false);
    member.listener = listener;
    return member;
  }

  /** Tells the worker that will be taken next, if it has been started. */
  forewarn(message: ToWorker): void {
    this.#idle.at(-1)?.post(message);
  }

  release(member: Member): void {
    member.listener = undefined;
    member.setIdle(true);
    member.timer = setTimeout(() => this.end(member), IDLE_MS);
    member.timer.unref?.();
    this.#idle.push(member);
  }

  end(member: Member): void {
    member.listener = undefined;
    clearTimeout(member.timer);
    this.#idle = this.#idle.filter((other) => other !== member);
    member.terminate();
  }

  #start(): Member {
    const hear = (message: FromWorker): void => {
      if (member.listener) member.listener(message);
      else if (message.type === "failed") this.end(member);
    };
    const member: Member = this.host.spawn(hear, (cause) => {
      hear({
        type: "failed",
        failure: { kind: "internal", message: `A worker stopped (${cause}). Try again.` },
      });
    });
    member.post({ type: "start", module: this.#module, blobs: this.host.blobs });
    return member;
  }
}
