/**
 * The wasm that the page downloads: the package's, less the command line and the JavaScript API. It comes in two
 * editions, since a first visit waits for every byte, and a lesson needs neither the reading of files nor the grader.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Edition } from "../worker/fetch.ts";

/** wasm-bindgen names a method's export after its class, and its own exports start with two underscores. */
const isThePages = (name: string): boolean => /^(memory$|workbench_|__wbg_workbench_|__(?!wbg_))/.test(name);

const isTheGraders = (name: string): boolean =>
  /^workbench_(open|may_hold_assignment|read_answers|start_grading|grade)$/.test(name);

const FEATURES = ["--enable-simd", "--enable-bulk-memory", "--enable-nontrapping-float-to-int"];

/** Has Binaryen drop every function that the page's exports cannot reach. */
export function pageWasm(path: string, edition: Edition): Uint8Array {
  const exported = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(path))).map(({ name }) => name);
  const kept = exported.filter((name) => isThePages(name) && (edition === "grader" || !isTheGraders(name)));
  const uses = [{ name: "the page", root: true, reaches: kept }, ...kept.map((name) => ({ name, export: name }))];
  const folder = mkdtempSync(join(tmpdir(), "siphon-"));
  try {
    const [graph, trimmed] = [join(folder, "uses.json"), join(folder, "page.wasm")];
    writeFileSync(graph, JSON.stringify(uses));
    // It lists all that it drops.
    execFileSync("wasm-metadce", [path, "--graph-file", graph, "--output", trimmed, ...FEATURES], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    return readFileSync(trimmed);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
