import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chromium, firefox } from "@playwright/test";
import { checkout, folderWith, installed, oldestNode, read, succeed, typeCheck } from "./installed.mjs";

const shapes = read(checkout, "lessons/whole-story/Shapes.java");

/** This runs in another process or in a page, so it uses nothing from around it. */
async function exercise([address, shapes]) {
  const { run } = await import(address);
  const whole = await run({ files: { "Shapes.java": shapes }, settings: { arch: "sparc" } });
  const main = (body, options) =>
    run({ files: { "Main.java": `void main(String[] a) throws Exception { ${body} }`, "n.txt": "4" }, ...options });
  const stopped = await main("for (;;) {}", { signal: AbortSignal.timeout(300) }).catch((error) => error.name);
  const [echo, wrong, refused] = await Promise.all([
    main('IO.print(a[0] + IO.readln() + Files.readString(Path.of("n.txt")));', { arguments: ["2"], input: "3" }),
    main("int i = j;"),
    main("", { flags: ["-Xitn"] }),
  ]);
  const deopts = whole.events.filter((event) => event.kind === "deopt" && !event.frames[0].jdk);
  return {
    shapes: [whole.status, whole.stdout, deopts.length > 0],
    stopped,
    echo: echo.stdout,
    wrong: [wrong.status, wrong.diagnostics[0].line],
    refused: [refused.status, refused.error],
    cost: whole.cost,
  };
}

const expected = {
  shapes: [0, read(checkout, "tests/programs/lessons/Shapes.out"), true],
  stopped: "TimeoutError",
  echo: "234",
  wrong: [1, 1],
  refused: [2, "there is no flag -Xitn; did you mean -Xint?"],
};

async function inBrowser(t) {
  const types = { js: "text/javascript", wasm: "application/wasm" };
  const server = createServer(async ({ url }, response) => {
    const bytes = await readFile(join(installed, url)).catch(() => "<!doctype html>");
    response.writeHead(200, { "content-type": types[url.split(".").at(-1)] ?? "text/html" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await (process.env.CHROMIUM
    ? chromium.launch({ executablePath: process.env.CHROMIUM })
    : firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX }));
  t.after(() => browser.close().finally(() => server.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return page.evaluate(exercise, ["/pkg/js/index.js", shapes]);
}

test("the API gives the same results, and the same cost, under Node and in a page", async (t) => {
  const script = `console.log(JSON.stringify(await (${exercise})(${JSON.stringify(["siphon-jvm", shapes])})))`;
  const { cost, ...results } = JSON.parse(succeed(folderWith({ "use.js": script }), [oldestNode, "use.js"]));
  assert.deepEqual(results, expected);
  assert.deepEqual(await inBrowser(t), { ...expected, cost });
});

/** Runs the body of an async function under Node, with `run` and `main` at hand, and returns its result. */
function underNode(body) {
  const script = `import { run } from "siphon-jvm";
    const main = (body, options) => run({ files: { "Main.java": \`void main() throws Exception { \${body} }\` }, ...options });
    console.log(JSON.stringify(await (${body})(run, main)));`;
  return JSON.parse(succeed(folderWith({ "use.js": script }), [oldestNode, "use.js"]));
}

test("the API takes bytes and text in every form that JavaScript has them", () => {
  const results = underNode(async (run, main) => {
    const bytes = new TextEncoder().encode('..void main() { IO.print("bytes"); }');
    const files = [bytes.slice(2).buffer, bytes.subarray(2), new DataView(bytes.buffer, 2), 7];
    const outputs = files.map((file) => run({ files: { "Main.java": file } }).then((it) => it.stdout, String));
    const lone = await main("IO.print((int) IO.readln().charAt(1));", { input: "a\ud800b" });
    const split = await main(`for (byte b : "\\ufeffé".getBytes()) {
      System.out.write(b); System.out.flush(); System.err.write(0xff); System.err.flush(); }`);
    return [...(await Promise.all(outputs)), lone.stdout, split.stdout, split.stderr];
  });
  const refusal = "TypeError: The file Main.java must be a string, a Uint8Array or an ArrayBuffer.";
  assert.deepEqual(results, ["bytes", "bytes", "bytes", refusal, "65533", "\ufeffé", "\ufffd".repeat(5)]);
});

test("the API copies its files at the call, and names an option of the wrong type", () => {
  const results = underNode(async (run, main) => {
    const bytes = new TextEncoder().encode('void main() { IO.print("first"); }');
    const copied = run({ files: { "Main.java": bytes } });
    bytes.fill(0);
    const wrong = [{ input: bytes }, { settings: { max_steps: 5n } }].map((options) => main("", options).catch(String));
    return [(await copied).stdout, ...(await Promise.all(wrong))];
  });
  assert.deepEqual(results, [
    "first",
    "TypeError: The option input cannot be a Uint8Array.",
    "TypeError: The option max_steps cannot be a BigInt.",
  ]);
});

test("a run that waits for its turn hears its signal", () => {
  const order = underNode(async (_run, main) => {
    const [first, second] = [new AbortController(), new AbortController()];
    const endless = main("for (;;) {}", { signal: first.signal }).catch(String);
    const waiting = main("", { signal: second.signal }).catch(String);
    second.abort("second");
    const heard = await waiting;
    first.abort("first");
    return [heard, await endless, (await main("IO.print(1);")).stdout];
  });
  assert.deepEqual(order, ["second", "first", "1"]);
});

test("endless control characters reach the output limit, in little more memory than they take", () => {
  const [status, length, megabytes] = underNode(async (_run, main) => {
    const { status, stdout } = await main("byte[] b = new byte[1 << 20]; for (;;) System.out.write(b, 0, b.length);");
    return [status, stdout.length, process.resourceUsage().maxRSS / 1024];
  });
  assert.deepEqual([status, length], [124, 256 << 20]);
  assert.ok(megabytes < 1200, `${megabytes} MB`);
});

test("javac stops compiling more of itself, so that memory levels off over many runs", () => {
  const [early, late] = underNode(async (_run, main) => {
    const emitted = [0, 0];
    let half = 0;
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct(Module, [bytes]) {
        emitted[half] += bytes.length;
        return new Module(bytes);
      },
    });
    for (; half < 2; half++) for (let i = 0; i < 80; i++) await main(`List.of(${i}).forEach(it -> IO.print(it));`);
    return emitted;
  });
  assert.ok(early > 1 << 20 && late < early / 20, `${early} bytes of wasm, then ${late}`);
});

test("the API's types tell one kind of event from another", () => {
  const folder = folderWith({
    "use.ts": `import { type EventOf, run } from "siphon-jvm";
      const { events } = await run({ files: {}, settings: { arch: "sparc" } });
      export const deopts: EventOf<"deopt">[] = events.filter((event) => event.kind === "deopt");
      export const method: string | undefined = deopts[0]?.frames[0]?.method;
      // @ts-expect-error
      deopts[0]?.callee;
      // @ts-expect-error
      await run({ files: {}, settings: { arch: "x86" } });`,
  });
  typeCheck(folder, "use.ts");
});
