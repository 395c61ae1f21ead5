// <hazecast-app> and <hazecast-widget>. Each only hands its element to the wasm, and takes it back.

import instantiate, { type Engine, mountApp, mountWidget } from "../wasm/hazecast.js";
import { messageOf } from "./error.ts";
import { watchTraps } from "./trap.ts";
import type { Wasm } from "./wasm.ts";

interface Handle {
  free(): void;
  refresh?(): void;
}

function showError(element: HTMLElement, message: string): void {
  const alert = Object.assign(document.createElement("p"), { textContent: message });
  alert.setAttribute("role", "alert");
  alert.style.padding = "16px";
  (element.shadowRoot ?? element.attachShadow({ mode: "open" })).replaceChildren(alert);
  element.dataset.state = "error";
  const detail = { kind: "internal", message };
  element.dispatchEvent(new CustomEvent("hazecast-error", { detail, bubbles: true, composed: true }));
}

/** Does nothing if another copy of the script has defined them, so a page has one module and one pool. */
export function defineElements(wasm: () => Promise<Wasm>, engine: Engine): void {
  if (typeof customElements === "undefined" || customElements.get("hazecast-widget")) return;
  const connected = new Set<HTMLElement>();
  let fault: string | undefined;
  let started: Promise<void> | undefined;

  const onTrap = (message: string): void => {
    fault ??= `${message} Reload the page.`;
    for (const element of connected) showError(element, fault);
  };
  const ready = async (): Promise<void> => {
    const { module } = await wasm();
    started ??= instantiate({ module_or_path: module }).then(() => watchTraps(onTrap));
    await started;
    if (fault) throw new Error(fault);
  };

  const elementFor = (mount: (host: HTMLElement, engine: Engine) => Handle, attributes: string[]) =>
    class extends HTMLElement {
      static observedAttributes = attributes;
      #handle: Handle | undefined;

      async connectedCallback(): Promise<void> {
        connected.add(this);
        this.dataset.state = "working";
        try {
          await ready();
          if (this.isConnected) this.#handle ??= mount(this, engine);
        } catch (thrown) {
          showError(this, fault ?? messageOf(thrown));
        }
      }

      disconnectedCallback(): void {
        connected.delete(this);
        const handle = this.#handle;
        this.#handle = undefined;
        if (!fault) handle?.free();
      }

      attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
        if (before !== after && !fault) this.#handle?.refresh?.();
      }
    };
  customElements.define("hazecast-app", elementFor(mountApp, []));
  customElements.define(
    "hazecast-widget",
    elementFor(mountWidget, ["src", "view", "site", "target", "standard", "study"]),
  );
}
