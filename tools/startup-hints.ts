// Marks in the wasm the functions that every run needs, so that V8 compiles them together, on all cores, as it loads the
// module. Left alone it stops to compile each at its first call, which takes three times as long. `js/bin.ts` has V8 read
// the marks. Other engines pass over them, as they do any custom section.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const WASM = "pkg/wasm/siphon_bg.wasm";
const [CUSTOM_SECTION, CODE_SECTION] = [0, 10];
const NAME = Buffer.from("\x10compilationHints");
/** V8's byte for "at once, with the baseline compiler". A zero leaves a function as it was. */
const EAGER = 0b0110;

function encode(number: number): number[] {
  return number < 128 ? [number] : [(number & 127) | 128, ...encode(number >>> 7)];
}

/** The number that starts at an offset, and the offset after it. */
function decode(bytes: Buffer, at: number): [number, number] {
  const byte = bytes.readUInt8(at);
  const [rest, end] = byte < 128 ? [0, at + 1] : decode(bytes, at + 1);
  return [(byte & 127) + 128 * rest, end];
}

/** The module before its code section and from there on, without any earlier hints, and how many functions it defines. */
function split(wasm: Buffer): { head: Buffer; tail: Buffer; functions: number } {
  for (let at = 8, hintsAt: number | undefined; ; ) {
    const [size, contents] = decode(wasm, at + 1);
    if (wasm[at] === CODE_SECTION) {
      return { head: wasm.subarray(0, hintsAt ?? at), tail: wasm.subarray(at), functions: decode(wasm, contents)[0] };
    }
    if (wasm[at] === CUSTOM_SECTION && NAME.equals(wasm.subarray(contents, contents + NAME.length))) hintsAt = at;
    at = contents + size;
  }
}

/** The indices of the functions that V8 compiles while a class file prints a line. */
function functionsUsed(): Set<number> {
  const folder = mkdtempSync(join(tmpdir(), "siphon-"));
  const siphon = (flags: string[], ...words: string[]) =>
    execFileSync(process.execPath, [...flags, "pkg/js/bin.js", "run", ...words], { encoding: "utf8" });
  try {
    const source = 'class Hello { public static void main(String[] args) { System.out.println("Hello"); } }';
    writeFileSync(join(folder, "Hello.java"), source);
    siphon([], "--keep-classes", folder, join(folder, "Hello.java"));
    const log = siphon(["--trace-wasm-compilation-times"], join(folder, "Hello.class"));
    return new Set(Array.from(log.matchAll(/#(\d+) using Liftoff/g), (match) => Number(match[1])));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const wasm = readFileSync(WASM);
const { head, tail, functions } = split(wasm);
writeFileSync(WASM, Buffer.concat([head, tail]));
const used = functionsUsed();
if (used.size === 0) throw new Error("V8 did not say which functions it compiled");
const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function");
const hints = Array.from({ length: functions }, (_, index) => (used.has(imported.length + index) ? EAGER : 0));
const section = [...NAME, ...encode(functions), ...hints];
writeFileSync(WASM, Buffer.concat([head, Buffer.from([CUSTOM_SECTION, ...encode(section.length), ...section]), tail]));
