// The package as its users have it: packed, and installed outside the checkout. All the tests here share one copy.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export const checkout = join(import.meta.dirname, "..", "..");
const home = mkdtempSync(join(tmpdir(), "siphon package é "));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

export const installed = join(home, "node_modules", "siphon-jvm");
export const bin = join(home, "node_modules", ".bin", "siphon");

/** The earliest Node that the package supports, where `./x` has supplied it. */
export const oldestNode = process.env.OLDEST_NODE ?? process.execPath;

/** Users have Node and a shell: no JDK, and nothing that `./x` sets. */
const tools = join(home, "tools");
export const env = { PATH: `${tools}:${dirname(bin)}:/usr/bin:/bin` };

export function run(cwd, [program, ...words], options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, env, encoding: "utf8", ...options });
  assert.ifError(error);
  return { status, stdout, stderr };
}

/** Runs a command that must succeed, and answers with its output. */
export function succeed(cwd, command, options) {
  const { status, stdout, stderr } = run(cwd, command, options);
  assert.equal(status, 0, `${command.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** Starts `siphon`, which ends with the test at the latest. `line()` is the next line of its output. */
export function start(t, cwd, ...words) {
  const child = spawn(bin, words, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    stdin: child.stdin,
    kill: (signal) => child.kill(signal),
    line: async () => (await lines.next()).value,
    exit: once(child, "exit"),
  };
}

/** A new folder with these files, from which `siphon-jvm` can be imported. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(home, "work-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function typeCheck(folder, file) {
  succeed(folder, [join(checkout, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", file]);
}

export function read(...path) {
  return readFileSync(join(...path), "utf8");
}

mkdirSync(tools);
succeed(tools, ["ln", "-s", process.execPath, "node"]);
writeFileSync(join(home, "package.json"), '{ "type": "module" }');
const npm = (cwd, ...words) => succeed(cwd, ["npm", "--silent", "--ignore-scripts", ...words], { env: process.env });
const tarball = npm(checkout, "pack", "--pack-destination", home).trim().split("\n").at(-1);
npm(home, "install", "--offline", "--no-audit", join(home, tarball));
