import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chromium, firefox } from "@playwright/test";
import { checkout, folderWith, installed, oldestNode, read, succeed } from "./installed.mjs";

const shapes = read(checkout, "tests/programs/tiers/Shapes.java");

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
  shapes: [0, read(checkout, "tests/programs/tiers/Shapes.out"), true],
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
  succeed(folder, [join(checkout, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "use.ts"]);
});
