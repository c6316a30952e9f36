// Playwright drives only its own build of WebKit, so the system's is driven over WebDriver, on a virtual display.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, test } from "@playwright/test";
import { Builder, By, Key } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { printed, source } from "./edited-shapes.js";

test.skip(
  !process.env.CI && spawnSync("which", ["WebKitWebDriver"]).status !== 0,
  "WebKitWebDriver is not on the path",
);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function inWebKit(visit, variables = {}) {
  const port = await freePort();
  const server = spawn("xvfb-run", ["-a", "-s", "-screen 0 1366x768x24", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
    // A virtual display has no GPU, and emulating one takes longer than all the rest of the test.
    env: { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1", ...variables },
  });
  try {
    await waitForServer(`http://127.0.0.1:${port}`, 60_000);
    const driver = await new Builder()
      .usingServer(`http://127.0.0.1:${port}`)
      .withCapabilities({ browserName: "MiniBrowser" })
      .build();
    await driver.manage().window().setRect({ width: 1366, height: 768 });
    await visit(driver, actionsOf(driver)).finally(() => driver.quit());
  } finally {
    process.kill(-server.pid);
  }
}

function actionsOf(driver) {
  const textOf = (selector) =>
    expect.poll(() => driver.executeScript("return document.querySelector(arguments[0])?.textContent ?? ''", selector));
  const click = async (path) => (await driver.findElement(By.xpath(path))).click();
  const run = async (address, text, lastWords) => {
    await driver.get(address);
    await textOf(".headline").toContain("Shapes.total");
    await driver.findElement(By.css(".cm-content")).sendKeys(Key.chord(Key.CONTROL, "a"));
    await driver.executeScript("document.execCommand('insertText', false, arguments[0])", text);
    await textOf(".cm-content").toContain(lastWords);
    await click("//button[normalize-space()='Run']");
  };
  return { textOf, click, run };
}

test("with the stack that Safari gives a worker, deep recursion ends in a StackOverflowError", ({ baseURL }) =>
  inWebKit(
    async (_driver, { textOf, run }) => {
      const [text, output] = ["java", "out"].map((kind) =>
        readFileSync(`tests/programs/backends/Deep.${kind}`, "utf8"),
      );
      await run(baseURL, text.replace("class Deep", "class Shapes"), "overflowed");
      await textOf(".console pre").toContain(output);
    },
    { JSC_maxPerThreadStackUsage: `${512 * 1024}` },
  ));

test("in WebKit, an edited Shapes shows its rebuilt frames and its refused call", ({ baseURL }) =>
  inWebKit(async (driver, { textOf, click, run }) => {
    await run(baseURL, source, "2_000L");
    await textOf(".console pre").toContain(printed);
    await textOf(".picture ~ .picture").toMatch(/frame 2: Shapes\.main.*frame 1: Shapes\.fare.*i 250000/s);

    await click("//button[@role='tab'][.='Inlining']");
    await textOf(".tree").toMatch(/Shapes\.toll@NoInline/);
    await driver.navigate().refresh();
    await textOf(".console pre").toContain(printed);
  }));
