import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { startHost } from "./host.js";
import { test as base, expect, main, zip } from "./workbench.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = await startHost();
    await use(host);
    host.stop();
  },
});

test.use({ serviceWorkers: "allow", javac: true });

const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
const script = (page) => page.locator("script[type=module]").getAttribute("src");

test("the site is kept from a host that redirects and refuses, and opens when that fails, hangs or is gone", async ({
  bench,
  page,
  host,
}) => {
  host.quirk = (path, response) => {
    if (path === "index.html") return response.writeHead(308, { location: "./" }).end();
    return path.endsWith("LICENSE") && response.writeHead(403).end();
  };
  await bench.open(host.address);
  await isKept(page);

  for (const [quirk, lesson, headline] of [
    [(_, response) => response.writeHead(503).end(), "osr", "LongLoop.main moved"],
    [() => true, "inlining", "Inlining.small was inlined"],
    [(_, response) => response.destroy(), "bug-pragma-loader", "Worker.kept [app] was inlined"],
  ]) {
    host.quirk = quirk;
    await bench.open(`${host.address}?lesson=${lesson}`);
    await expect(bench.headline).toContainText(headline);
  }
  await bench.run(main("System.out.println(6 * 7);"));
  await expect(bench.output).toHaveText("42");

  await bench.timeline.press("F1");
  await expect(page.getByRole("dialog", { name: "Definition" })).toBeVisible();
  await page.goto(`${host.address}manual/`);
  await page.getByRole("main").getByRole("link", { name: "The workbench", exact: true }).click();
  await expect(page.getByRole("main").getByRole("img")).not.toHaveJSProperty("naturalWidth", 0);
  await page.goto(`${host.address}manual/glossary.html#megamorphic`);
  await expect(page.locator(":target")).toHaveText("megamorphic");
});

test("jars are kept apart, and the modules that libraries need are there offline", async ({ bench, page, host }) => {
  await bench.open(host.address);
  await isKept(page);
  host.quirk = (_, response) => response.destroy();
  await bench.open(host.address);
  const source = `import java.lang.management.ManagementFactory;
    void main() throws Exception {
      var parser = javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder();
      for (URL url : Collections.list(ClassLoader.getSystemResources("who.xml"))) {
        IO.print(parser.parse(url.openStream()).getDocumentElement().getTagName() + " ");
      }
      IO.print(java.util.logging.Logger.getLogger("").getLevel() + " " + java.sql.Date.valueOf("2011-1-2"));
      IO.print(" " + sun.misc.Unsafe.class.getSimpleName() + " " + ManagementFactory.getRuntimeMXBean().getName());
    }`;
  const jars = ["one", "two"].map((name) => [`${name}.jar`, zip({ "who.xml": `<${name}/>` })]);
  await bench.bring(["Main.java", source], ...jars);
  await expect(bench.output).toContainText("one two INFO 2011-01-02 Unsafe 1@localhost");
});

test("a full cache does not break a good fetch", async ({ bench, page, context, host }) => {
  await bench.open(host.address);
  await isKept(page);
  await context.serviceWorkers()[0].evaluate(() => {
    Cache.prototype.put = () => Promise.reject(new DOMException("full", "QuotaExceededError"));
  });
  await bench.run(main('System.out.println(String.format(java.util.Locale.GERMANY, "%,.1f", 1234.5));'));
  await expect(bench.output).toHaveText("1.234,5");
});

test("an upgrade between two builds keeps the work, and the new build works offline", async ({
  bench,
  page,
  newTab,
  host,
}) => {
  host.folder = test.info().outputPath("earlier");
  execFileSync("node_modules/.bin/vite", [
    "build",
    "--logLevel",
    "error",
    "--minify",
    "false",
    "--outDir",
    host.folder,
  ]);
  for (const part of ["course.json", "assets/course"]) {
    cpSync(join("pkg/site", part), join(host.folder, part), { recursive: true });
  }
  await bench.open(host.address);
  await isKept(page);
  await bench.run(main("System.out.println(1);"));
  const [earlier, [earlierCache]] = [await script(page), await page.evaluate(() => caches.keys())];

  host.folder = "pkg/site";
  const upgraded = await newTab();
  await upgraded.open(host.address);
  const later = await script(upgraded.page);
  expect(later).not.toBe(earlier);
  await expect(upgraded.output).toHaveText("1");
  // The tab of the earlier build goes on working, beside the new one.
  await bench.run(main("System.out.println(2);"));
  await expect(upgraded.editor).toContainText("println(2)");

  const isWaiting = () =>
    upgraded.page.evaluate(async () => !!(await navigator.serviceWorker.getRegistration()).waiting);
  await expect.poll(isWaiting).toBe(true);
  await upgraded.page.close();
  // A page outside the worker's scope, from which its caches can be seen.
  host.quirk = (path, response) => path === "/" && response.writeHead(200, { "content-type": "text/html" }).end();
  await page.goto(new URL("/", host.address).href);
  await expect.poll(() => page.evaluate(() => caches.keys())).not.toContain(earlierCache);

  host.quirk = (_, response) => response.destroy();
  await bench.open(host.address);
  expect(await script(page)).toBe(later);
  await expect(bench.output).toHaveText("2");
});
