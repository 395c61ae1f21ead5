#!/usr/bin/env node
// The command line: it reads the files that the arguments name, and writes what the wasm prints.

import { constants, existsSync } from "node:fs";
import { access, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import type { Command, CommandName, Outcome, Progress } from "../../wasm/hazecast.js";
import { messageOf } from "../error.ts";
import { help, isCommand, parse, type Values } from "../options.ts";
import { pool } from "../package-pool.ts";
import type { Source } from "../pool.ts";

declare const VERSION: string;

const NOTHING = new Uint8Array();
const SIGNATURE = "HAZECAST";

function cannot(what: string, path: string): (cause: NodeJS.ErrnoException) => never {
  const reasons: Record<string, string> = {
    ENOENT: "there is no such file or folder",
    EISDIR: "it is a folder",
  };
  return (cause) => {
    throw new Error(`${path} cannot be ${what}: ${reasons[cause.code ?? ""] ?? cause.message}.`);
  };
}

function contents(path: string): Promise<Buffer<ArrayBuffer>> {
  return readFile(path).catch(cannot("read", path));
}

async function source(path: string): Promise<Source> {
  const { size } = await stat(path).catch(cannot("read", path));
  return { size, arrayBuffer: async () => new Uint8Array(await contents(path)).buffer };
}

/** Checked before the work. A slip such as `--save *.csv` must not cost a file of readings. */
async function checkSavePath(path: string): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(cannot("written", path));
  const old = existsSync(path) ? await contents(path) : NOTHING;
  if (old.length > 0 && old.subarray(0, SIGNATURE.length).toString() !== SIGNATURE) {
    throw new Error(`${path} exists and is not a saved file, so it is left as it is. Choose another name.`);
  }
}

/** An earlier file stays whole if the writing fails. */
async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    cannot("written", path)(cause as NodeJS.ErrnoException);
  }
}

function showProgress(progress?: Progress): void {
  const line = progress
    ? `${progress.stage} (${progress.done} of ${progress.total})`.replace(/\p{Cc}/gu, " ")
    : "";
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

async function toCommand(name: CommandName, values: Values, study: string | undefined): Promise<Command> {
  const { json, csv, html, load: _load, threads: _threads, ...passed } = values;
  const formats = { json, csv, html };
  const [format = "table", ...others] = (["json", "csv", "html"] as const).filter((key) => formats[key]);
  if (others.length > 0) throw new Error("Choose one of --json, --csv and --html.");
  if (!values.save && (values["save-data"] || values["no-models"]))
    throw new Error("Name the file with --save.");
  const text = async (path: unknown) =>
    typeof path === "string" ? (await contents(path)).toString() : undefined;
  const isFile = study !== undefined && existsSync(study);
  return {
    ...passed,
    ...(isFile ? { study: await text(study) } : { recipe: study }),
    layout: await text(values.layout),
    save: values.save !== undefined,
    now: Math.floor(Date.now() / 1000),
    name,
    format,
  };
}

async function execute(name: CommandName, args: string[]): Promise<void> {
  const { values, positionals: paths } = parse(name, args);
  const { save, load, threads } = values as Record<string, string | undefined>;
  const command = await toCommand(name, values, name === "run" ? paths.shift() : undefined);
  if (paths.length === 0 && load === undefined) throw new Error(`Name a file of readings.\n\n${help(name)}`);
  if (save !== undefined) await checkSavePath(save);
  const sources = [
    ...(values.html ? await pool.viewer() : [NOTHING, NOTHING]),
    load === undefined ? NOTHING : await contents(load),
    ...(await Promise.all(paths.map(source))),
  ];
  const call = {
    operation: "command",
    command,
    names: paths.map((path) => basename(path)),
    models: load !== undefined,
  } as const;
  const control = { threads: threads === undefined ? undefined : Number(threads), onProgress: showProgress };
  const { value, parts } = await pool.call(call, sources, control).finally(showProgress);
  const [[notes, outcome], [text = NOTHING, saved]] = [value as [string[], Outcome?], parts as Uint8Array[]];
  if (save !== undefined && saved) await replaceFile(save, saved);
  for (const note of notes) console.error(note);
  process.stdout.write(outcome ? `${JSON.stringify(outcome)}\n` : text);
}

async function main([name, ...args]: string[]): Promise<void> {
  if (name === "--version") return console.log(VERSION);
  if (name === "help" || [name, ...args].some((word) => word === "--help" || word === "-h")) {
    return void process.stdout.write(help(name === "help" ? args[0] : name));
  }
  if (!isCommand(name))
    throw new Error(`${name ? `There is no command "${name}".` : "Name a command."}\n\n${help()}`);
  await execute(name, args);
}

// A reader such as `head` may close the pipe before the end.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`hazecast: The output cannot be written: ${error.message}.`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});
await main(process.argv.slice(2)).catch((thrown) => {
  // A message may quote a file, whose control characters must not steer the terminal.
  console.error(
    `hazecast: ${messageOf(thrown)
      .trimEnd()
      .replace(/(?!\n)\p{Cc}/gu, " ")}`,
  );
  process.exitCode = 1;
});
