// What goes wrong in use: nothing hangs, no old result is shown as new, and no kept work is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  choose,
  drop,
  figure,
  kept,
  press,
  QUICK,
  readings,
  reads,
  reload,
  select,
  settled,
  upload,
  useSite,
} from "./page-driver.ts";

const site = useSite(QUICK);
const small = (name: string) => upload(`${name}.csv`, readings(20));
/** Takes long enough to be interrupted. */
const large = upload("Large.csv", readings(700));
const chart = (page: Page) => figure(page, "forecast-chart");

/** Presses Cancel as soon as the page says that it is at a stage, which may be too brief for a round trip. */
function cancelAt(page: Page, stage: string) {
  return page.locator("#status").evaluate((status, words) => {
    new MutationObserver((_, observer) => {
      if (!status.querySelector(".progress")?.textContent?.includes(words)) return;
      observer.disconnect();
      status.querySelector("button")?.click();
    }).observe(status, { subtree: true, childList: true, characterData: true });
  }, stage);
}

test("bad input names its cause and leaves the results in place", () =>
  site.visit(async (page) => {
    await choose(page, small("Good"));
    const before = await chart(page).innerText();
    for (const [contents, cause] of [
      ["", /empty/i],
      [Buffer.from(Array.from({ length: 4000 }, (_, at) => (at * at) % 251)), /binary|not a table|not text/i],
      ["pm25,no2\n12,30\n14,31\n15,33", /time|date/i],
      ["date,pm25\n2024-01-01,\n2024-01-02,\n2024-01-03,", /number|reading/i],
      [readings(1).split("\n").slice(0, 6).join("\n"), /cannot be forecast/],
    ] as const) {
      await choose(page, upload("Bad.csv", contents), "error");
      await reads(page.getByRole("alert"), cause);
      assert.equal(await chart(page).innerText(), before);
    }
    await press(page, "Open it anyway", "error");
    await reads(page.locator("#ahead"), /There is no forecast/);
    assert.equal(await chart(page).count(), 0);
    assert.equal(await page.locator("#stale, #outlook .notice").count(), 0);
    await choose(page, small("Good"));
    assert.equal(await chart(page).innerText(), before);
  }));

test("Cancel works at every stage, and the work can start again", () =>
  site.visit(async (page) => {
    await cancelAt(page, "Reading");
    await choose(page, small("Garden"), "idle");
    await page.getByRole("button", { name: "Try the sample" }).waitFor();
    await cancelAt(page, "the forecast");
    await choose(page, small("Garden"), "idle");
    await reads(page.locator("#ahead"), /cancelled/);
    await cancelAt(page, "the outlook");
    await page.locator("#ahead").getByRole("button", { name: "Start again" }).click();
    await settled(page, "idle");
    await reads(page.locator("#outlook"), /cancelled/);
    await reads(chart(page), /next 48 hours/);
    await press(page, "Start again");
    await reads(figure(page, "outlook-cards"), /Outlook for Garden/);
  }));

test("a comparison can be cancelled, and is then not offered as a result", () =>
  site.visit(async (page) => {
    await page.goto(`${site.url()}#view=compare`);
    await choose(page, small("Garden"));
    await cancelAt(page, "the comparison");
    await press(page, "Run comparison", "idle");
    await reads(page.locator("#results"), /cancelled/);
    assert.ok(await page.getByRole("button", { name: "Report" }).isDisabled());
    await press(page, "Start again");
    await reads(figure(page, "compare-leaderboard"), /Random forest/);
  }));

test("a second file in mid-run leaves nothing of the first", () =>
  site.visit(async (page) => {
    await page.goto(`${site.url()}#`);
    await drop(page, large);
    await chart(page).waitFor();
    await drop(page, small("Second"));
    await page.getByRole("heading", { level: 1, name: "Second" }).waitFor();
    assert.doesNotMatch(await page.getByRole("main").innerText(), /Large/);
    await settled(page);
    assert.doesNotMatch(await page.getByRole("main").innerText(), /Large/);
    await reads(chart(page), /up to 2023-01-20/);
  }));

test("a worker that dies shows an error, and the work can be tried again", () =>
  site.visit(async (page) => {
    await page.locator("#status").evaluate((status) => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (...given: unknown[]) {
        if (!status.textContent?.includes("the forecast")) return Reflect.apply(post, this, given);
        Worker.prototype.postMessage = post;
        this.terminate();
        setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
      };
    });
    await choose(page, small("Garden"), "error");
    await reads(page.getByRole("alert"), /There is no forecast/);
    await press(page, "Try again");
    await reads(chart(page), /next 48 hours/);
  }));

test("a worker that closes without a word shows an error too", () =>
  site.visit(async (page) => {
    // The second worker takes no job, and closes itself once it has started.
    await page.addInitScript(() => {
      const create = URL.createObjectURL;
      URL.createObjectURL = (source) => {
        URL.createObjectURL = create;
        const quit = `if (name === "doomed") {
          const post = postMessage;
          self.postMessage = (message, ...rest) => { post(message, ...rest); if (message.type === "alive") close(); };
          Object.defineProperty(MessagePort.prototype, "onmessage", { set() {} });
        }`;
        return create(new Blob([quit, source as Blob], { type: "text/javascript" }));
      };
      let started = 0;
      window.Worker = class extends Worker {
        constructor(address: string | URL) {
          super(address, { name: ++started === 2 ? "doomed" : "" });
        }
      };
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
    });
    await page.reload();
    await choose(page, small("Garden"), "error");
    await reads(page.getByRole("alert"), /There is no forecast.*worker stopped/);
    await press(page, "Try again");
    await reads(chart(page), /next 48 hours/);
  }));

test("a trap in the page's own wasm is shown, and does not leave a dead page", () =>
  site.visit(async (page) => {
    await page.addInitScript(() => {
      addEventListener("error", (event) => event.preventDefault());
      // The page's click handler asks for this first.
      MouseEvent.prototype.composedPath = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
    await page.reload();
    await page.getByRole("button", { name: "Try the sample" }).dispatchEvent("click");
    await reads(page.getByRole("alert"), /Hazecast has a fault, and stopped \(unreachable.*Reload the page/);
  }));

test("a tab keeps its work again after another has forgotten it", () =>
  site.visit(async (first) => {
    await choose(first, small("Garden"));
    await kept(first);
    const second = await first.context().newPage();
    await second.goto(site.url());
    await chart(second).waitFor();
    await press(second, "Forget my work", "idle");
    await kept(second, "forgotten");

    await select(first, "Ahead", "12 hours");
    await kept(first);
    await reload(first);
    await reads(chart(first), /Garden.*next 12 hours/);
  }));

test("work survives a reload, each tab keeps its own, and it can be forgotten", () =>
  site.visit(async (first) => {
    await choose(first, small("First"));
    await select(first, "Ahead", "12 hours");
    await kept(first);
    const before = await chart(first).innerText();

    const second = await first.context().newPage();
    await second.goto(site.url());
    await chart(second).waitFor();
    await settled(second);
    assert.equal(await chart(second).innerText(), before);
    await choose(second, small("Second"));
    await kept(second);

    await reload(first);
    assert.equal(await chart(first).innerText(), before);
    await reload(second);
    await reads(chart(second), /Second/);
    await second.close();

    await press(first, "Forget my work", "idle");
    await kept(first, "forgotten");
    const records = await first.evaluate(async () => {
      const [{ name = "" } = {}] = await indexedDB.databases();
      const opening = indexedDB.open(name);
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      const stores = [...opening.result.objectStoreNames];
      const transaction = opening.result.transaction(stores);
      const counts = stores.map((store) => transaction.objectStore(store).count());
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
      return counts.map((count) => count.result);
    });
    assert.deepEqual(records, [0, 0]);
  }));

test("a reload in mid-save leaves one whole piece of work", () =>
  site.visit(async (page) => {
    await choose(page, small("Earlier"));
    await kept(page);
    await page.evaluate(() => {
      const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (...given) {
        location.reload();
        return put.apply(this, given);
      };
    });
    await Promise.all([page.waitForEvent("load"), drop(page, upload("Later.csv", readings(25)))]);
    await chart(page).waitFor();
    await settled(page);
    const isLater = (await page.locator("#source").innerText()).includes("Later");
    await reads(chart(page), isLater ? /Later.*up to 2023-01-25/s : /Earlier.*up to 2023-01-20/s);
  }));

test("full storage is pointed out and keeps the earlier work", () =>
  site.visit(async (page) => {
    await choose(page, small("Earlier"));
    await kept(page);
    // A browser that runs out of room aborts the transaction.
    await page.evaluate(() => {
      const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (...given) {
        const request = put.apply(this, given);
        if (this.name === "results") request.addEventListener("success", () => this.transaction.abort());
        return request;
      };
    });
    await choose(page, small("Later"));
    await kept(page, "refused");
    await reload(page);
    await reads(chart(page), /Earlier/);
  }));

test("the page works where storage is denied", () =>
  site.visit(async (page) => {
    await page.addInitScript(`for (const name of ["indexedDB", "sessionStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
    }`);
    await page.reload();
    await choose(page, small("Garden"));
    await kept(page, "refused");
    await reads(chart(page), /Garden/);
    await press(page, "Forget my work", "idle");
  }));
