/** Siphon as a library, for Node and for browsers: Java in, output and events out. */
/// <reference lib="esnext.disposable" preserve="true" />
import type { Event, RunResult, Script, Settings } from "../wasm/siphon.js";
import * as firstCopy from "../wasm/siphon.js";

export type { Diagnostic, Event, RunResult, Settings } from "../wasm/siphon.js";

/** The events of one kind, as in `EventOf<"deopt">`. */
export type EventOf<Kind extends Event["kind"]> = Extract<Event, { kind: Kind }>;

type FileContents = string | ArrayBufferView | ArrayBuffer;

/** `run` takes files of any of the types above. The default is narrower, for programs that read their options back. */
export interface RunOptions<Contents extends FileContents = string | Uint8Array> {
  /** `.java`, `.class`, `.jar` and `.zip` files by name. Any other file is put in the program's working directory. */
  files: Record<string, Contents>;
  /** The class to start, where several have a `main` method. */
  main?: string;
  arguments?: string[];
  /** All of standard input. */
  input?: string;
  settings?: Partial<Settings>;
  /** As `java` spells them: `-Xint`, `-XX:MaxInlineSize=20`. */
  flags?: string[];
  /** The source of a class that implements `siphon.InlinePolicy`. */
  policy?: string;
  /** Ends the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Where the package's `pkg/` folder is served, if a bundler has moved this module out of it. */
  assets?: string | URL;
}

/** How long the event loop is held at a time. */
const SLICE_MS = 30;

let loaded: Script | undefined;
let panic: string | undefined;
let crashes = 0;
let lastRun: Promise<unknown> = Promise.resolve();

/**
 * Compiles and runs a program, with its files and streams in memory. Whatever the program does, the result says how it
 * ended. Runs take turns on one javac, which stays warm, so the second is much quicker than the first.
 */
export async function run({ files, signal, assets, ...request }: RunOptions<FileContents>): Promise<RunResult> {
  // The options are copied now, since the caller may change them before this run has its turn.
  const [names, bytes] = [Object.keys(files), Object.entries(files).map((file) => bytesOf(file).slice())];
  const job = { request: JSON.stringify(request, wellFormed), names, bytes };
  const result = lastRun.then(() => runNow(job, signal, assets));
  lastRun = result.catch(() => {});
  return signal ? unlessAborted(result, signal) : result;
}

/** A run that is waiting for its turn hears its signal at once. */
function unlessAborted<T>(result: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    result.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

function bytesOf([name, file]: [string, FileContents]): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  // `instanceof` would miss a buffer from another frame.
  if (file?.[Symbol.toStringTag]?.endsWith("ArrayBuffer")) return new Uint8Array(file);
  throw new TypeError(`The file ${name} must be a string, a Uint8Array or an ArrayBuffer.`);
}

/** Refuses what JSON cannot carry. A lone surrogate has no UTF-8, and becomes U+FFFD as it does in a file. */
function wellFormed(key: string, value: unknown): unknown {
  if (typeof value === "bigint" || ArrayBuffer.isView(value))
    throw new TypeError(`The option ${key} cannot be a ${value.constructor.name}.`);
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** The text of one of the program's streams, whose pieces may end in the middle of a character. */
class Transcript {
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #text = "";

  add(pieces: Uint8Array[]): void {
    for (const piece of pieces) this.#text += this.#decoder.decode(piece, { stream: true });
  }

  end(): string {
    return this.#text + this.#decoder.decode();
  }
}

interface Job {
  /** The options that Rust reads, as JSON. */
  request: string;
  names: string[];
  bytes: Uint8Array[];
}

async function runNow(job: Job, signal?: AbortSignal, assets?: string | URL): Promise<RunResult> {
  signal?.throwIfAborted();
  const here = import.meta.url;
  const base = assets === undefined ? new URL("..", here) : new URL(`${assets}`.replace(/\/?$/, "/"), here);
  loaded ??= await load(base);
  const script = loaded;
  const [stdout, stderr] = [new Transcript(), new Transcript()];
  try {
    script.start(job.request, job.names, job.bytes);
    for (let sliceEnd = performance.now() + SLICE_MS; ; ) {
      signal?.throwIfAborted();
      const progress: firstCopy.ScriptProgress = JSON.parse(script.work());
      stdout.add(script.takeOutput(false));
      stderr.add(script.takeOutput(true));
      if (progress.state === "done") return { ...progress.detail, stdout: stdout.end(), stderr: stderr.end() };
      if (progress.state === "need-pack") script.addPack(progress.detail, await read(`packs/${progress.detail}`, base));
      if (performance.now() > sliceEnd) {
        await new Promise((resume) => setTimeout(resume));
        sliceEnd = performance.now() + SLICE_MS;
      }
    }
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) {
      script.abandon();
      throw error;
    }
    loaded = undefined;
    crashes += 1;
    throw new Error(`Siphon failed, through no fault of the program: ${panic ?? error}`, { cause: error });
  }
}

async function load(base: URL): Promise<Script> {
  // A trap leaves an instance unusable, and each copy of the bindings has only one. Another URL gives another copy.
  const url = new URL(`wasm/siphon.js?copy=${crashes}`, base).href;
  const wasm: typeof firstCopy = crashes ? await import(/* @vite-ignore */ /* webpackIgnore: true */ url) : firstCopy;
  await wasm.default({ module_or_path: await read("wasm/siphon_bg.wasm", base) });
  panic = undefined;
  wasm.onPanic((message) => {
    panic = message;
  });
  const script = new wasm.Script();
  // From a disk, a VM that has already booted is quicker to read than to boot. Over a network it is not.
  for (const name of base.protocol === "file:" ? script.snapshotNames() : [])
    script.addPack(name, await read(`packs/${name}`, base));
  return script;
}

async function read(name: string, base: URL): Promise<Uint8Array> {
  const url = new URL(name, base);
  if (url.protocol === "file:") {
    const nodeOnly = "node:fs/promises";
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ nodeOnly)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}; the \`assets\` option says where pkg/ is served`);
  return new Uint8Array(await response.arrayBuffer());
}
