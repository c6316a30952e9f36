// What the tests under Node ask of their host.
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const checkout = join(import.meta.dirname, "..", "..");

// In a browser, the test runner serves the crate's folder. This gives the same paths.
globalThis.fetch = async (path) => new Response(await readFile(join(checkout, path)));

// It ends by itself when this process does, and its input is closed.
const server = spawn("java", ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "tests/suite/support/JavacServer.java"], {
  cwd: checkout,
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = server.stdout.setEncoding("utf8")[Symbol.asyncIterator]();

async function ask(...words) {
  server.stdin.write(`${words.join("\t")}\n`);
  let reply = "";
  while (!reply.endsWith("\0")) {
    const { done, value } = await replies.next();
    if (done) throw new Error("the JDK has stopped");
    reply += value;
  }
  return reply.slice(0, -1);
}

/** The class files of one source in the unnamed package, as a map from their names. */
globalThis.compileOnHost = async (name, source) => {
  const folder = mkdtempSync(join(tmpdir(), "siphon-javac-"));
  try {
    writeFileSync(join(folder, name), source);
    const errors = await ask("compile", join(folder, name), folder);
    if (errors) throw new Error(errors);
    const classes = readdirSync(folder).filter((file) => file.endsWith(".class"));
    return new Map(classes.map((file) => [file, readFileSync(join(folder, file))]));
  } finally {
    rmSync(folder, { recursive: true });
  }
};
