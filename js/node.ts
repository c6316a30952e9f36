/** Starting the wasm module in a Node process or in one of its threads. */
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { initSync, onPanic } from "../wasm/siphon.js";

/** An `import` would touch each of a module's exports, and so load parts of Node that no run uses. */
const require = createRequire(import.meta.url);

export const fs: typeof import("node:fs") = require("node:fs");

/** The folder that holds `package.json` and `pkg/`. */
export const packageFolder = fileURLToPath(new URL("../..", import.meta.url));

let panic: string | undefined;

/**
 * Has V8 check each function only when it is needed, and obey `tools/startup-hints.ts`, which saves an eighth of a short run.
 * It acts on the whole process, so it is for the command alone. Later versions of V8 would complain of the flags.
 */
export function hurryStartUp(): void {
  const NEWEST_V8 = 13;
  if (Number.parseInt(process.versions.v8, 10) > NEWEST_V8) return;
  const v8: typeof import("node:v8") = require("node:v8");
  v8.setFlagsFromString("--wasm-lazy-validation --experimental-wasm-compilation-hints");
}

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
