/** Starting the wasm module in a Node process or in one of its threads. */
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { initSync, onPanic } from "../wasm/siphon.js";

/** An `import` would touch each of its exports, and so load streams and promises that no run uses. */
export const fs: typeof import("node:fs") = createRequire(import.meta.url)("node:fs");

/** The folder that holds `package.json` and `pkg/`. */
export const packageFolder = fileURLToPath(new URL("../..", import.meta.url));

let panic: string | undefined;

export function compile(): WebAssembly.Module {
  return new WebAssembly.Module(fs.readFileSync(new URL("../wasm/siphon_bg.wasm", import.meta.url)));
}

export function instantiate(module: WebAssembly.Module): WebAssembly.Memory {
  const { memory } = initSync({ module });
  onPanic((message) => {
    panic = message;
  });
  return memory;
}

/** Why a call into the module threw. A panic arrives as a bare trap, after it has left its message here. */
export function causeOf(error: unknown): string {
  return panic ?? String(error);
}
