// The wasm holds no text for its faults, so all that one leaves is a trap and the place where it happened.

import { lacksMemory, wrapExports } from "../wasm/hazecast.js";
import { messageOf } from "./error.ts";

export function describeTrap(thrown: unknown): string {
  const stack = (thrown instanceof Error && thrown.stack) || "";
  const places = stack.match(/wasm-function\[\d+\]/g)?.slice(0, 3) ?? [];
  if (thrown instanceof RangeError || (thrown instanceof WebAssembly.RuntimeError && lacksMemory())) {
    return `The work stopped for lack of memory (${messageOf(thrown)}). Try fewer files, sites or models.`;
  }
  return `Hazecast has a fault, and stopped (${[messageOf(thrown), ...places].join(" ")}).`;
}

/** Events and promises call the wasm directly, so a trap there would reach none of our code. */
export function watchTraps(onTrap: (message: string) => void): void {
  wrapExports((entry) => (...values) => {
    try {
      return entry(...values);
    } catch (thrown) {
      if (thrown instanceof WebAssembly.RuntimeError) onTrap(describeTrap(thrown));
      throw thrown;
    }
  });
}
