// Prints the licences of the crates that are linked into the wasm, which have to travel with it.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Crate {
  name: string;
  version: string;
  license: string | null;
  manifest_path: string;
}

const TARGET = "wasm32-unknown-unknown";

function cargo(words: string): string {
  return execFileSync("cargo", [...words.split(" "), "--locked"], { encoding: "utf8", maxBuffer: 1 << 28 });
}

const tree = cargo(`tree --target ${TARGET} --edges normal,no-proc-macro --prefix none`).split("\n").slice(1);
const linked = new Set(tree.map((line) => line.split(" ", 2).join(" ")));
const crates: Crate[] = JSON.parse(cargo(`metadata --format-version 1 --filter-platform ${TARGET}`)).packages;

console.log("# The crates in Siphon's WebAssembly module\n");
const usersOfText = new Map<string, string[]>();
for (const crate of crates.filter(({ name, version }) => linked.has(`${name} v${version}`))) {
  console.log(`- ${crate.name} ${crate.version}: ${crate.license}`);
  const folder = dirname(crate.manifest_path);
  for (const file of readdirSync(folder, { withFileTypes: true })) {
    if (!file.isFile() || !/^(licen[cs]e|copying|copyright|notice)/i.test(file.name)) continue;
    const text = readFileSync(join(folder, file.name), "utf8").trim();
    usersOfText.set(text, [...(usersOfText.get(text) ?? []), crate.name]);
  }
}
for (const [text, users] of usersOfText) console.log(`\n## ${users.join(", ")}\n\n~~~\n${text}\n~~~`);
