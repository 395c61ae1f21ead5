import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

/** The page does not need the sample, or the script that other sites embed. */
const OPTIONAL = ["sample.csv", "hazecast.js"];

test("the page is at most 1.2 MB gzipped", (context) => {
  const needed = readdirSync("dist").filter((name) => !OPTIONAL.includes(name));
  const bytes = needed.reduce(
    (sum, name) => sum + gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length,
    0,
  );
  context.diagnostic(`${bytes} bytes`);
  assert.ok(needed.includes("hazecast.wasm"));
  assert.ok(bytes <= 1_200_000, `It is ${bytes} bytes. See "The download" in docs/architecture.md.`);
});
