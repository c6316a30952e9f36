import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bin, checkout, folderWith, installed, oldestNode, read, run, start, succeed } from "./installed.mjs";

const program = (name) => read(checkout, "tests", "programs", name);

test("Shapes.java compiles and runs, with the same trace on the oldest Node and on either back end", () => {
  const folder = folderWith({ "Shapes.java": read(checkout, "lessons/whole-story/Shapes.java") });
  const runs = {
    "a.jsonl": [bin, "run"],
    "b.jsonl": [oldestNode, bin, "run"],
    "c.jsonl": [bin, "run", "--backend=stepper"],
  };
  for (const [trace, command] of Object.entries(runs)) {
    const ended = run(folder, [...command, "--trace", trace, "Shapes.java"]);
    assert.deepEqual(ended, { status: 0, stdout: program("lessons/Shapes.out"), stderr: "" });
    assert.ok(read(folder, trace) === read(folder, "a.jsonl"), `${trace} differs`);
  }
  assert.match(read(folder, "a.jsonl"), /"kind":"deopt"/);
  assert.deepEqual(readdirSync(folder).sort(), ["Shapes.java", ...Object.keys(runs)]);
});

test("-XX:+PrintWasmStatistics names what makes emitted code stop, which a failed check does not", () => {
  const folder = folderWith({
    "Main.java": `int at(int[] row, int index) { try { return row[index]; } catch (RuntimeException e) { return 0; } }
      int down(int depth) { return depth == 0 ? 0 : down(depth - 1) + 1; }
      void main() {
        for (int i = 0; i < 3000; i++) down(9000);
        for (int i = 0; i < 50_000; i++) at(new int[1], i & 1);
        for (int i = 0; i < 50_000; i++) Thread.yield();
      }`,
  });
  const { stdout, stderr } = run(folder, [bin, "run", "-XX:+PrintWasmStatistics", "Main.java"]);
  assert.equal(stdout, "");
  assert.match(stderr, /^WebAssembly ran 9\d% of \d+ steps/);
  assert.match(stderr, /a native needs a frame\n +\d{5} +\d+ +java.lang.Thread::yield0/);
  assert.doesNotMatch(stderr, /make an exception/);
});

test("a program has the real file system", () => {
  const folder = folderWith({ "FileRules.java": program("files/FileRules.java") });
  assert.equal(succeed(folder, [bin, "run", "FileRules.java"]), program("files/FileRules.out"));
});

test("`siphon java` starts a source file at its first class, with options from a variable and a file", () => {
  const main = (name, body) => `class ${name} { public static void main(String[] words) { ${body} } }\n`;
  const second = main("A", 'IO.println(words[0] + System.getProperty("k")); System.exit(7);');
  const folder = folderWith({
    "Two.java": main("Z", "IO.println(jdk.internal.misc.VM.isBooted()); A.main(words);") + second,
    options: "--add-exports java.base/jdk.internal.misc=ALL-UNNAMED",
    script: `#!/usr/bin/java --source 25\n${second}`,
  });
  const ended = run(folder, ["env", "JAVA_TOOL_OPTIONS=-Dk=v", bin, "java", "@options", "Two.java", "-a"]);
  assert.deepEqual(ended, { status: 7, stdout: "true\n-av\n", stderr: "Picked up JAVA_TOOL_OPTIONS: -Dk=v\n" });
  assert.equal(run(folder, [bin, "java", "--source 25", "script", "b"]).stdout, "bnull\n");
});

test("the package has the packs of the other modules", () => {
  const folder = folderWith({ "Beans.java": program("modules/Beans.java") });
  assert.equal(succeed(folder, [bin, "run", "Beans.java"]), program("modules/Beans.out"));
});

test("a prompt is shown before its answer is read", async (t) => {
  const source = 'void main() { IO.println("hello, " + IO.readln("name?\\n")); System.exit(3); }';
  const { stdin, line, exit } = start(t, folderWith({ "Ask.java": source }), "run", "Ask.java");
  assert.equal(await line(), "name?");
  stdin.write("Zoë\n");
  assert.equal(await line(), "hello, Zoë");
  assert.deepEqual(await exit, [3, null]);
});

test("a signal runs the shutdown hooks, whatever the program is doing", async (t) => {
  const hook = 'Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook"))); IO.println("ready");';
  for (const [doing, signal, status] of [
    ["for (;;) {}", "SIGINT", 130],
    ["IO.readln();", "SIGINT", 130],
    ["Thread.sleep(3_600_000);", "SIGTERM", 143],
  ]) {
    const folder = folderWith({ "Main.java": `void main() throws Exception { ${hook} ${doing} }` });
    const { line, kill, exit } = start(t, folder, "run", "--clock", "real", "Main.java");
    assert.equal(await line(), "ready");
    kill(signal);
    assert.equal(await line(), "hook", doing);
    assert.deepEqual(await exit, [status, null]);
  }
});

test("a second signal ends a program whose hook never does", async (t) => {
  const hook = 'Runtime.getRuntime().addShutdownHook(new Thread(() -> { IO.println("hook"); for (;;) {} }));';
  const folder = folderWith({ "Main.java": `void main() { ${hook} IO.println("ready"); for (;;) {} }` });
  const { line, kill, exit } = start(t, folder, "run", "Main.java");
  for (const expected of ["ready", "hook"]) {
    assert.equal(await line(), expected);
    kill("SIGINT");
  }
  assert.deepEqual(await exit, [null, "SIGINT"]);
});

test("emitted code recurses to a StackOverflowError on a small stack of the host's", () => {
  const folder = folderWith({ "Deep.java": program("backends/Deep.java") });
  assert.equal(succeed(folder, ["node", "--stack-size=120", bin, "run", "Deep.java"]), program("backends/Deep.out"));
});

test("each way of ending has its status", () => {
  for (const [body, status, message] of [
    ["int i = ;", 1, /Main.java:1: error/],
    ["throw new Error();", 1, /Exception in thread "main" java.lang.Error/],
    ['new ProcessBuilder("true").start();', 69, /processes/],
    ["while (true) {}", 124, /30000000/],
  ]) {
    const folder = folderWith({ "Main.java": `void main() throws Exception { ${body} }` });
    const ended = run(folder, [bin, "run", "--max-steps", "30000000", "Main.java"]);
    assert.equal(ended.status, status, ended.stderr);
    assert.match(ended.stderr, message);
  }
  assert.equal(run(folderWith(), [bin, "run", "Missing.java"]).status, 2);
});

test("the package has its version and its licences, and no solutions", () => {
  assert.equal(
    succeed(installed, [bin, "--version"]),
    `siphon ${JSON.parse(read(installed, "package.json")).version}\n`,
  );
  assert.match(read(installed, "pkg/packs/legal/java.base/LICENSE"), /CLASSPATH/);
  assert.match(read(installed, "pkg/wasm/licences.md"), /encoding_rs/);
  assert.match(read(installed, "pkg/site/licences/javascript.html"), /preact/);
  assert.ok(existsSync(join(installed, "LICENSE-MIT")) && existsSync(join(installed, "LICENSE-APACHE")));
  // The one that `siphon new` writes is nobody's homework.
  const names = readdirSync(installed, { recursive: true }).filter((name) => !name.startsWith("templates"));
  assert.deepEqual(
    names.filter((name) => /solution|shortcuts/.test(name)),
    [],
  );
});

test("`serve` serves what `site` copies out, and nothing else", async (t) => {
  const folder = folderWith();
  succeed(folder, [bin, "site", "public"]);
  const [address, port] = (await start(t, folder, "serve", "--port", "0").line()).match(/http:\/\/localhost:(\d+)\//);
  assert.equal(await (await fetch(`${address}?lesson=osr`)).text(), read(folder, "public/index.html"));
  const asset = (pattern) => readdirSync(join(folder, "public/assets")).find((name) => pattern.test(name));
  const wasm = await fetch(`${address}assets/${asset(/^siphon\.wasm/)}`);
  await WebAssembly.compile(execFileSync("xz", ["--decompress"], { input: await wasm.bytes(), maxBuffer: 1 << 28 }));
  const worker = await fetch(`${address}assets/${asset(/^worker/)}`);
  assert.match(worker.headers.get("content-type"), /^text\/javascript/);
  assert.equal(await (await fetch(`${address}manual/`)).text(), read(folder, "public/manual/index.html"));
  const picture = await fetch(`${address}assets/${asset(/^workbench.*\.png$/)}`);
  assert.equal(picture.headers.get("content-type"), "image/png");
  assert.equal((await fetch(`${address}..%2f..%2fpackage.json`)).status, 404);

  const second = run(folder, [bin, "serve", "--port", port]);
  assert.equal(second.status, 2);
  assert.match(second.stderr, /--port/);
});
