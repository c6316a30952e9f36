/** Lends `siphon compare` what only Node can do: starting the user's `java`, and making a temporary folder. */
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { fs } from "./node.ts";

/** Throws a bare text, which Rust words into its message. */
function spawn(program: string, words: string[], options: SpawnSyncOptions) {
  const ended = spawnSync(program, words, options);
  const code = (ended.error as NodeJS.ErrnoException | undefined)?.code;
  // A program need not read all its input.
  if (ended.error && !["EPIPE", "EOF"].includes(code ?? ""))
    throw code === "ENOENT" ? "it was not found" : ended.error.message;
  return ended;
}

export const processes = {
  ask(program: string, words: string[]): string {
    const { stdout, stderr } = spawn(program, words, { stdio: ["ignore", "pipe", "pipe"] });
    return `${stderr}${stdout}`;
  },
  run(program: string, words: string[], input: Uint8Array): number {
    const { status, signal } = spawn(program, words, { input, stdio: ["pipe", "inherit", "inherit"] });
    return status ?? 128 + (signal ? constants.signals[signal] : 0);
  },
  temporaryFolder(): string {
    try {
      return fs.mkdtempSync(join(tmpdir(), "siphon-"));
    } catch (error) {
      throw String(error);
    }
  },
  isWindows: process.platform === "win32",
};
