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

export function compile(): WebAssembly.Module {
  return new WebAssembly.Module(fs.readFileSync(new URL("../wasm/siphon_bg.wasm", import.meta.url)));
}

/**
 * Compiles with V8 tuned for a short run. It checks each function only when that is needed, obeys
 * `tools/startup-hints.ts`, and optimises later: the optimiser takes a core, and the process cannot end before it does.
 * The flags act on the whole process, so this is for the command alone. Later versions of V8 would complain of them.
 */
export function compileInHaste(): WebAssembly.Module {
  const NEWEST_V8 = 13;
  const [LONG_BUDGET, USUAL_BUDGET] = [100_000_000, 13_000_000];
  if (Number.parseInt(process.versions.v8, 10) > NEWEST_V8) return compile();
  const { setFlagsFromString }: typeof import("node:v8") = require("node:v8");
  setFlagsFromString(
    `--wasm-lazy-validation --experimental-wasm-compilation-hints --wasm-tiering-budget=${LONG_BUDGET}`,
  );
  const module = compile();
  // A module keeps the budget that it was made with. Emitted ones hold only code that is hot already, and
  // are checked at once, so that the stepper can stand in for one that is refused.
  setFlagsFromString(`--no-wasm-lazy-validation --wasm-tiering-budget=${USUAL_BUDGET}`);
  return module;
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
