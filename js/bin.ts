#!/usr/bin/env node
/** The `siphon` command. It is written in Rust (`src/cli`); this lends it Node's files, signals, threads and server. */
import { Command, internalError } from "../wasm/siphon.js";
import { causeOf, compileInHaste, fs, instantiate, packageFolder } from "./node.ts";

const SIPHON_FAILED = 70;

/** The signals at which `java` runs its shutdown hooks. */
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };
const INPUT_POLL_MS = 2;

/** Node hears a signal only while its event loop runs, so nothing here may block for long. */
async function runProgram(command: Command): Promise<void> {
  // The second signal finds no listener, and so ends a program whose hooks never finish.
  for (const [name, number] of Object.entries(SIGNALS)) process.once(name, () => command.signal(number));
  while (command.isRunning) {
    const isWaiting = command.advance();
    // Opening the stream, which reads nothing, makes a terminal or a pipe say "try again" instead of blocking.
    if (isWaiting) void process.stdin;
    await new Promise((resume) => (isWaiting ? setTimeout(resume, INPUT_POLL_MS) : setImmediate(resume)));
  }
}

async function main(): Promise<number> {
  const [module, words] = [compileInHaste(), process.argv.slice(2)];
  instantiate(module);
  try {
    const command = new Command(words, fs, packageFolder);
    if (command.isRunning) await runProgram(command);
    if (command.isComparison) command.compare((await import("./compare.ts")).processes);
    const { status, port, browser } = command;
    if (port !== undefined) return await (await import("./serve.ts")).serve(command, port);
    if (browser) return await (await import("./check.ts")).checkInBrowser(command, browser);
    const batch = command.intoGradingBatch();
    if (batch) return await (await import("./grade.ts")).grade(batch, { module, words });
    return status ?? SIPHON_FAILED;
  } catch (error) {
    fs.writeSync(2, `siphon: ${internalError(causeOf(error))}\n`);
    return SIPHON_FAILED;
  }
}

process.exit(await main());
