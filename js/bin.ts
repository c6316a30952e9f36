#!/usr/bin/env node
/** The `siphon` command. It is written in Rust (`src/cli`); this lends it Node's files, threads and server. */
import { Command, internalError } from "../wasm/siphon.js";
import { causeOf, compile, fs, instantiate, packageFolder } from "./node.ts";

const SIPHON_FAILED = 70;

async function main(): Promise<number> {
  const [module, words] = [compile(), process.argv.slice(2)];
  instantiate(module);
  try {
    const command = new Command(words, fs, packageFolder);
    const { status, port } = command;
    if (port !== undefined) return await (await import("./serve.ts")).serve(port);
    const batch = command.intoGradingBatch();
    if (batch) return await (await import("./grade.ts")).grade(batch, { module, words });
    return status ?? SIPHON_FAILED;
  } catch (error) {
    fs.writeSync(2, `siphon: ${internalError(causeOf(error))}\n`);
    return SIPHON_FAILED;
  }
}

process.exit(await main());
