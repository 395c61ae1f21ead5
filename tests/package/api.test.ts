// read, run and fit in Node.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  fit,
  HazecastError,
  type ModelSpec,
  type Outcome,
  type Progress,
  prepare,
  read,
  report,
  run,
  save,
} from "hazecast";
import { LEARNERS } from "./kinds.ts";
import { readings, seeded } from "./readings.ts";
import { Folder, RIDGE } from "./support.ts";

const text = readings(30, ["North", "South"]);
const data = await read(text);

/** Rows of three inputs, with the two outputs and the class that follow from them. */
function examples(count: number, seed: number) {
  const random = seeded(seed);
  const rows = Array.from({ length: count }, () => [random(), random(), random()] as const);
  return {
    x: Float32Array.from(rows.flat()),
    one: rows.map(([a, b]) => 2 * a - b),
    two: rows.flatMap(([a, b, c]) => [2 * a - b, c + b]),
    classes: rows.map(([a]) => Math.floor(3 * a)),
  };
}

const [train, unseen] = [examples(600, 1), examples(100, 2)];

function rmse(predicted: Float32Array, truth: number[]): number {
  assert.equal(predicted.length, truth.length);
  return Math.hypot(...truth.map((value, at) => value - (predicted[at] ?? NaN))) / Math.sqrt(truth.length);
}

function refused(work: Promise<unknown>, kind: string, cause: RegExp): Promise<void> {
  return assert.rejects(work, (thrown) => {
    assert.ok(thrown instanceof HazecastError, String(thrown));
    assert.match(thrown.message, cause);
    return thrown.kind === kind;
  });
}

test("read takes text, bytes, a Blob, a File and lists, and leaves the caller's bytes alone", async () => {
  const bytes = new TextEncoder().encode(`padding${text}`).subarray(7);
  for (const input of [bytes, bytes.slice().buffer, new Blob([text]), [new File([gzipSync(text)], "a.gz")]]) {
    assert.deepEqual((await read(input)).series, data.series);
  }
  assert.equal(new TextDecoder().decode(bytes), text);

  const unnamed = readings(5)
    .replace(/^[^,]*,/gm, "")
    .replace("NO2 (ug/m3)", "NO2");
  const named = await read({ name: "Harbour.csv", contents: unnamed }, { units: { no2: "ppb" } });
  assert.deepEqual([named.sites, named.series[1]?.unit, named.questions], [["Harbour"], "ppb", []]);
  const again = await read({ name: "Harbour.csv", contents: unnamed }, named.files[0]?.layout);
  assert.deepEqual(again.series, named.series);
});

test("prepare leaves nothing of its own table in what is read next", async () => {
  const before = await read(text);
  assert.equal(await prepare(), undefined);
  assert.deepEqual(await read(text), before);
});

test("more predictions than fit in memory are refused", async () => {
  const line = await fit({ kind: "ridge" }, { x: [0, 1], y: new Float32Array(2000), columns: 1 });
  await assert.rejects(line.predict(new Float32Array(1_000_000)), { kind: "limit" });
  assert.equal((await line.predict([1])).length, 1000);
});

test("a worker that runs out of memory says so, and the next call works", () => {
  const program = `
    import { read } from "hazecast";
    await read(new Uint8Array(40 << 20)).catch(({ message }) => console.log(message));
    console.log((await read("date,pm25\\n2024-01-01,5")).series[0].mean);`;
  const options = ["--wasm-max-mem-pages=320", "--input-type=module", "--eval", program];
  const { stdout } = new Folder().linkPackage().run(process.execPath, options);
  assert.match(stdout, /^The work stopped for lack of memory .*\n5\n$/);
});

test("run reports progress and partial results, and gives the same numbers with 1, 2 and 4 threads", async () => {
  const models: ModelSpec[] = [{ kind: "auto" }, { kind: "random-forest", trees: 12 }];
  const outcomes: Outcome[] = [];
  for (const threads of [1, 2, 4]) {
    const [steps, partials] = [[] as Progress[], [] as Outcome[]];
    const options = { threads, onProgress: steps.push.bind(steps), onPartial: partials.push.bind(partials) };
    outcomes.push(await run(data, { horizon: 3, models }, options));
    assert.ok(steps.length > 0 && steps.every(({ done, total, stage }) => done <= total && stage !== ""));
    assert.match(partials[0]?.forecasts[0]?.site ?? "", /North|South/);
  }
  assert.deepEqual(
    outcomes[0]?.forecasts[0]?.models.map((model) => model.failure),
    Array(5).fill(null),
  );
  assert.deepEqual(outcomes[1], outcomes[0]);
  assert.deepEqual(outcomes[2], outcomes[0]);
});

test("an abort stops a run before or while it works, and later runs are whole", async () => {
  const endless = { models: [{ kind: "lstm", epochs: 10_000, patience: 0 }] satisfies ModelSpec[] };
  await assert.rejects(run(data, endless, { signal: AbortSignal.abort() }), { name: "AbortError" });
  for (const threads of [1, 2]) {
    const stop = new AbortController();
    const options = { threads, signal: stop.signal, onProgress: () => stop.abort(new Error("Enough")) };
    await assert.rejects(run(data, endless, options), /Enough/);
  }
  const study = { horizon: 2, models: RIDGE };
  const together = await Promise.all(Array.from({ length: 6 }, () => run(data, study)));
  for (const outcome of together) assert.deepEqual(outcome, together[0]);
  assert.equal(together[0]?.forecasts.length, 2);
});

test("fit learns one output, several, or classes with every kind", async () => {
  for (const model of LEARNERS) {
    const rows = { x: train.x, columns: 3 };
    if (model.kind !== "logistic") {
      for (const key of ["one", "two"] as const) {
        const fitted = await fit(model, { ...rows, y: train[key] });
        assert.equal(fitted.outputs, key === "one" ? 1 : 2);
        // Predicting the mean misses by 0.65 and 0.54.
        const error = rmse(await fitted.predict(unseen.x), unseen[key]);
        assert.ok(error < 0.3, `${model.kind} ${key}: ${error}`);
      }
    }
    const classifier = fit(model, { ...rows, y: train.classes, classes: 3 });
    if (["linear", "ridge", "lasso", "elastic-net", "svr"].includes(model.kind)) {
      await refused(classifier, "bad-study", /not classes/);
      continue;
    }
    const chances = await (await classifier).predict(unseen.x);
    const right = unseen.classes.filter((label, row) => (chances[3 * row + label] ?? 0) > 0.5);
    assert.ok(chances.length === 300 && right.length >= 75, `${model.kind}: ${right.length}`);
  }
});

test("a fit depends on its seed and not on the threads, and earlier models keep predicting", async () => {
  const forest = (threads: number, seed: number) =>
    fit({ kind: "random-forest", trees: 40 }, { x: train.x, y: train.one, columns: 3 }, { threads, seed });
  const models = [await forest(1, 0), await forest(2, 0), await forest(4, 0), await forest(1, 5)];
  const [one, two, four, reseeded] = await Promise.all(models.map((model) => model.predict(unseen.x)));
  assert.deepEqual([two, four], [one, one]);
  assert.notDeepEqual(reseeded, one);
});

test("a recurrent model reads steps x columns, oldest first", async () => {
  const oldest = (x: Float32Array) => [...x].filter((_, at) => at % 3 === 0);
  const model = { kind: "gru", steps: 3, hidden: [8], epochs: 60, learningRate: 0.02 } satisfies ModelSpec;
  const fitted = await fit(model, { x: train.x, y: oldest(train.x), columns: 1 });
  assert.ok(rmse(await fitted.predict(unseen.x), oldest(unseen.x)) < 0.1);
});

test("errors have a kind and name the cause", async () => {
  const rows = { x: train.x, y: train.one, columns: 3 };
  await refused(read(""), "bad-input", /empty/);
  await refused(read("town.csv"), "bad-input", /not its path/);
  await refused(read([]), "bad-input", /file/);
  await refused(read(42 as never), "bad-input", /File, a Blob, bytes or text/);
  await refused(read(text, { seperator: ";" } as never), "bad-input", /seperator/);
  await refused(run({ ...data }), "bad-input", /read\(\)/);
  await refused(run(data, { horizon: NaN }), "bad-study", /horizon/);
  await refused(run(data, { models: [{ kind: "ridge", l2: -1 }] }), "bad-study", /l2.*-1/);
  await refused(run(data, { targets: ["o3"] }), "missing-column", /O₃/);
  await refused(run(data, {}, { threads: 0 }), "bad-input", /threads/);
  await refused(run(await read(readings(1))), "too-little-data", /24 hours/);
  const unitless = await read(text.replace("NO2 (ug/m3)", "NO2"));
  await refused(run(unitless, { index: {}, standard: "us" }), "needs-answer", /unit/);
  await refused(fit({ kind: "ridge" }, { ...rows, columns: 7 }), "bad-input", /7/);
  await refused(fit({ kind: "ridge" }, { ...rows, y: [1, 2] }), "bad-input", /600/);
  await refused(fit({ kind: "ridge" }, { ...rows, y: [null] as never }), "bad-input", /NaN for gaps/);
  await refused((await fit({ kind: "ridge" }, rows)).predict([1, 2]), "bad-input", /3/);
  const outcome = await run(data, { horizon: 1, models: RIDGE });
  await refused(save(structuredClone(outcome)), "bad-input", /run\(\)/);
  await refused(report(outcome, { views: ["explore"] }), "bad-study", /explore/);
});

test("a program ends by itself after a run, a failure and an abort", () => {
  const program = `
    import { readFileSync } from "node:fs";
    import { read, run } from "hazecast";
    const data = await read(readFileSync("town.csv"));
    const stop = new AbortController();
    await run(data, {}, { signal: stop.signal, onProgress: () => stop.abort() }).catch(() => {});
    await run(data, { targets: ["o3"] }).catch(() => {});
    await run(data, { horizon: 2, models: [{ kind: "ridge" }] }, { threads: 2, onPartial() {} });
    setImmediate(() => console.log(process.getActiveResourcesInfo().filter((kind) => /Port|Time/.test(kind))));`;
  const here = new Folder({ "town.csv": text }).linkPackage();
  assert.equal(here.run(process.execPath, ["--input-type=module", "--eval", program]).stdout, "[]\n");
});
