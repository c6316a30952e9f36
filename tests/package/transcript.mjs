// Runs the commands that a page of Markdown shows.
//
//   ```sh              Every `siphon` or `node` line must succeed, and every `./x` line be one that `./x help` lists.
//   ```console         After `$ COMMAND`, the lines shown must be printed, in order. `...` stands for anything.
//                      The status is 0, unless `$ echo $?` follows.
//   ```java Name.java  Writes that file, whatever the language.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkout, env, run, start, succeed } from "./installed.mjs";

const help = succeed(checkout, ["./x", "help"], { env: process.env });

/** The commands of a block, each with its status and the lines shown after it. */
function commandsOf(language, text) {
  const commands = [];
  for (const line of text.replace(/\\\n\s*/g, "").split("\n")) {
    const last = commands.at(-1);
    if (language === "sh") commands.push({ line: line.trim().replace(/\s+#.*/, ""), status: 0, shown: [] });
    else if (line === "$ echo $?") last.status = undefined;
    else if (line.startsWith("$ ")) commands.push({ line: line.slice(2), status: 0, shown: [] });
    else if (last.status === undefined) last.status = Number(line);
    else last.shown.push(line);
  }
  return commands;
}

function assertShown(command, shown, output) {
  const squeeze = (text) => text.replace(/[ \t]+/g, " ").trim();
  const printed = output.split("\n").map(squeeze);
  let next = 0;
  for (const line of shown.map(squeeze).filter((line) => line !== "" && line !== "...")) {
    const pattern = new RegExp(
      `^${line
        .split(/ ?\.\.\. ?/)
        .map(RegExp.escape)
        .join(".*")}$`,
    );
    next = printed.findIndex((text, index) => index >= next && pattern.test(text)) + 1;
    assert.ok(next > 0, `${command}\ndid not print\n${line}\nin\n${output.slice(0, 6000)}`);
  }
}

async function check(t, folder, { line, status, shown }) {
  const command = line.replace(/^(\.\/x|npx) siphon\b/, "siphon").replace(/^\.\/x serve\b/, "siphon serve");
  if (command.startsWith("siphon serve")) {
    const words = command
      .replace(/--port \d+/, "")
      .trim()
      .split(/ +/)
      .slice(1);
    const [address] = (await start(t, folder, ...words, "--port", "0").line()).match(/http:\S+/);
    assert.ok((await fetch(address)).ok);
  } else if (command.startsWith("./x ")) {
    // These would run this very test, or take many minutes.
    const [, name, ...stages] = command.split(/ +/);
    assert.match(help, new RegExp(`^  (\\w+, )?${name}\\b`, "m"));
    for (const stage of name === "test" ? stages : []) assert.match(help, new RegExp(`^  test( .*)? ${stage}\\b`, "m"));
  } else if (/^(siphon|node) |\| siphon /.test(command)) {
    // This one command needs a JDK of the user's own.
    const jdk = command.startsWith("siphon compare") ? { JAVA_HOME: process.env.JAVA_HOME } : {};
    const options = { maxBuffer: 1 << 28, env: { ...env, ...jdk } };
    const ended = run(folder, ["bash", "-o", "pipefail", "-c", `exec 2>&1; ${command}`], options);
    assert.equal(ended.status, status, `${line}\n${ended.stdout.slice(0, 6000)}`);
    assertShown(line, shown, ended.stdout);
  }
}

const blocksOf = (page) => [...page.matchAll(/^ *```(\w*) *(\S*)\n(.*?)\n *```$/gms)];
const isShell = (language) => ["sh", "console"].includes(language);

export const showsCommands = (page) => blocksOf(page).some(([, language]) => isShell(language));

export async function follow(t, folder, page) {
  for (const [, language, file, text] of blocksOf(page)) {
    if (file) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), `${text}\n`);
    } else if (isShell(language)) {
      for (const command of commandsOf(language, text)) await check(t, folder, command);
    }
  }
}
