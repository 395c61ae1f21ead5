// Renames a wasm file's functions, in place, so that similar ones are neighbours once they are sorted by name.
// gzip finds repeats only within 32 kB, and this order brings many of them within its reach.

import { WasmFile } from "./wasm-file.ts";

/** The bytes that two functions must share to count, and how far back they are looked for. */
const RUN = 6;
const REACH = 28_000;
/** A run that more functions hold than this is always near. */
const MOST_HOLDERS = 600;

interface Body {
  index: number;
  size: number;
  runs: Run[];
  /** The weight of its runs, and of those among them that the latest functions hold. */
  weight: number;
  matches: number;
}

interface Run {
  holders: Body[];
  nearby: number;
}

/** A rare run has fewer chances to be matched. */
const weigh = (run: Run): number => Math.round(10 * Math.log((5 * MOST_HOLDERS) / run.holders.length));

function describe(bodies: Buffer[]): Body[] {
  const runs = new Map<string, Run>();
  const described = bodies.map((bytes, index) => {
    const body: Body = { index, size: bytes.length, runs: [], weight: 0, matches: 0 };
    const letters = bytes.toString("latin1");
    for (let start = 0; start + RUN <= letters.length; start++) {
      const key = letters.slice(start, start + RUN);
      const run = runs.get(key) ?? { holders: [], nearby: 0 };
      if (run.holders.length === 0) runs.set(key, run);
      if (run.holders.at(-1) !== body) run.holders.push(body);
    }
    return body;
  });
  for (const run of runs.values()) {
    if (run.holders.length > 1 && run.holders.length <= MOST_HOLDERS)
      for (const body of run.holders) {
        body.runs.push(run);
        body.weight += weigh(run);
      }
  }
  return described;
}

/** Next comes the function of which the latest ones hold the greatest share. */
function arrange(bodies: Body[]): Body[] {
  const [left, order] = [new Set(bodies), [] as Body[]];
  const share = (body: Body): number => body.matches / (body.weight + 600);
  let [oldest, reach] = [0, 0];
  const count = (body: Body, change: 1 | -1): void => {
    reach += change * body.size;
    for (const run of body.runs) {
      const wasNearby = run.nearby > 0;
      run.nearby += change;
      if (wasNearby !== run.nearby > 0)
        for (const holder of run.holders) holder.matches += change * weigh(run);
    }
  };
  while (left.size > 0) {
    const next = [...left].reduce((best, body) => (share(body) > share(best) ? body : best));
    left.delete(next);
    order.push(next);
    count(next, 1);
    while (reach > REACH && oldest < order.length - 1) count(order[oldest++] as Body, -1);
  }
  return order;
}

const file = new WasmFile(process.argv[2] ?? "");
const places = new Map(arrange(describe(file.bodies)).map((body, place) => [body.index, place]));
file.rename((at) => String(places.get(at)).padStart(6, "0"));
