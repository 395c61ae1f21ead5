// Turns Trunk's output, whose folder is the argument, into the site in dist/ and the package in pkg/dist/.

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";

const built = process.argv[2] ?? "";
const text = (path: string): string => readFileSync(path, "utf8");
const entry = (name: string): string => `pkg/src/entries/${name}.ts`;

// Each import's name ends in a hash, which gzip cannot shorten. A number of the same length tells them apart as well.
const numbers = new Map<string, number>();
const withoutHashes = (contents: string): string =>
  contents.replace(/(__wbg_\w+?_)([0-9a-f]{16})/g, (name, stem: string, hash: string) => {
    const number = numbers.get(name) ?? [...numbers.keys()].filter((other) => other.startsWith(stem)).length;
    numbers.set(name, number);
    return stem + String(number).padStart(hash.length, "0");
  });
const wasm = Buffer.from(
  withoutHashes(readFileSync(join(built, "hazecast-wasm_bg.wasm"), "latin1")),
  "latin1",
);

for (const folder of ["dist", "pkg/dist", "pkg/wasm"]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}

// wasm-bindgen keeps the module's exports in `wasm`, and has no hook of its own for a trap.
const wrapExports = `export function wrapExports(wrap) {
  wasm = Object.fromEntries(Object.entries(wasm).map(([name, value]) => [name, typeof value === "function" ? wrap(value) : value]));
}`;
const wrapExportsType = `type Entry = (...values: unknown[]) => unknown;
export function wrapExports(wrap: (entry: Entry) => Entry): void;`;
writeFileSync(
  "pkg/wasm/hazecast.js",
  withoutHashes(text(join(built, "hazecast-wasm.js"))).replaceAll("hazecast-wasm_bg.wasm", "hazecast.wasm") +
    wrapExports,
);
const glue = await import(pathToFileURL(resolve("pkg/wasm/hazecast.js")).href);

// The package publishes the types of its data, and none of the module's plumbing.
const declarations = text(join(built, "hazecast-wasm.d.ts")).split(/(?<=[;}]\n)\n*(?=\/\*\*|export )/);
const isData = (declaration: string): boolean =>
  /^export (interface|type) (?!(Call|Command\w*|Engine|Init\w+|Operation|SyncInit\w+)\b)/m.test(declaration);
// Values cross as JSON would, with null and plain objects, where tsify declares undefined and Map.
const data = declarations.filter(isData).join("\n").replaceAll("| undefined", "| null");
writeFileSync("pkg/wasm/types.d.ts", data.replaceAll("Map<", "Record<"));
const plumbing = declarations.filter((declaration) => !isData(declaration)).join("\n");
writeFileSync(
  "pkg/wasm/hazecast.d.ts",
  `import type { Outcome, Progress } from "./types.js";\nexport type * from "./types.js";\n${plumbing}\n${wrapExportsType}`,
);

const common: BuildOptions = { bundle: true, target: "es2022", logLevel: "warning", legalComments: "none" };

/** A file's exports as a minified statement that assigns them to `entry`. */
async function classic(file: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    ...common,
    ...options,
    define: { "import.meta.url": '""' },
    entryPoints: [file],
    format: "iife",
    globalName: "entry",
    minify: true,
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}

// The page, its workers and its reports all need wasm-bindgen's glue. A script holds it once, as a function that it
// calls for itself and whose source it hands on.
const glueFunction = `function hazecastGlue(){${await classic("pkg/wasm/hazecast.js")}return entry}`;
const names = Object.keys(glue).filter((name) => name !== "default");
const contents = `const glue = hazecastGlue(); export default glue.default; export const { ${names} } = glue;`;
const callGlue: Plugin = {
  name: "call-glue",
  setup: ({ onLoad }) => onLoad({ filter: /wasm.hazecast\.js$/ }, () => ({ contents })),
};

/** What follows the glue in a function that calls an entry's default export, for a worker or a classic script. */
async function rest(name: string, options: BuildOptions = {}): Promise<string> {
  return `${await classic(entry(name), { ...options, plugins: [callGlue] })}entry.default(given)}`;
}

const OPENING = "function(given){";
const sources = Object.entries({ WORKER_SOURCE: await rest("worker"), VIEWER_SOURCE: await rest("viewer") });
const handOn = sources.map(
  ([name, source]) => `const ${name}="${OPENING}"+hazecastGlue+${JSON.stringify(source)};`,
);
const banner = { js: glueFunction + handOn.join("") };

const modules: BuildOptions = { ...common, format: "esm", external: ["node:*"] };
await build({
  ...modules,
  entryPoints: [entry("site")],
  minify: true,
  outdir: "dist",
  banner,
  plugins: [callGlue],
});
// A user's bundler may rewrite any function, so the package holds the sources as text.
const texts = sources.map(([name, source]) => [name, JSON.stringify(OPENING + glueFunction + source)]);
await build({
  ...modules,
  define: { ...Object.fromEntries(texts), VERSION: JSON.stringify(JSON.parse(text("package.json")).version) },
  entryPoints: ["index", "elements", "cli"].map(entry),
  splitting: true,
  outdir: "pkg/dist",
});
chmodSync("pkg/dist/cli.js", 0o755);

const packed = gzipSync(wasm, { level: 9 }).toString("base64");
const standalone = `(${OPENING}${await rest("standalone", { banner })})("${packed}");\n`;
for (const folder of ["dist", "pkg/dist"]) {
  writeFileSync(join(folder, "hazecast.wasm"), wasm);
  writeFileSync(join(folder, "hazecast.js"), standalone);
}
for (const name of readdirSync(built).filter((name) => !name.startsWith("hazecast"))) {
  cpSync(join(built, name), join("dist", name));
}

execFileSync("node_modules/.bin/tsc", ["--project", "pkg/tsconfig.types.json"], { stdio: "inherit" });
cpSync("pkg/wasm/types.d.ts", "pkg/dist/types/wasm/types.d.ts");
