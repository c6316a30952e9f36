import { execFileSync } from "node:child_process";
import AxeBuilder from "@axe-core/playwright";
import { PNG } from "pngjs";
import { expect, main, test } from "./workbench.js";

const SURFACE = { light: [255, 255, 255], dark: [0x1a, 0x1d, 0x24] };

const pixel = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];

/** The colour that is really painted at a point of the page. */
async function colourAt(page, x, y) {
  return pixel(PNG.sync.read(await page.screenshot({ clip: { x, y, width: 1, height: 1 } })), 0, 0);
}

const typeSize = (bench) =>
  bench.frames
    .locator(".word .label")
    .first()
    .evaluate((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a);

for (const [deviceScaleFactor, width, height] of [
  [1, 1366, 768],
  [1.25, 1366, 768],
  [1.25, 1093, 614],
  [2, 1366, 768],
]) {
  test.describe(`${width}x${height} at a pixel ratio of ${deviceScaleFactor}`, () => {
    test.use({ deviceScaleFactor, viewport: { width, height } });

    test("a click on a mark selects it, and every lane can be reached", async ({ bench, page }) => {
      await bench.open();
      const selected = bench.timeline.locator(".event.selected");
      await expect(selected).toBeInViewport({ ratio: 0.9 });
      const marks = bench.timeline.locator(".lane", { hasText: "Shapes.main" }).locator(".event");
      const indexes = await marks.evaluateAll((all) => all.map((mark) => mark.dataset.event));
      expect(indexes.length).toBeGreaterThan(5);
      for (const index of indexes) {
        const box = await bench.timeline.locator(`[data-event="${index}"]`).boundingBox();
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        await page.mouse.click(x, y);
        await expect(selected).toHaveAttribute("data-event", index);
      }
      await page.mouse.wheel(0, 1000);
      await bench.sees("new Strip");
      await expect(bench.timeline.getByText("new Strip")).toBeInViewport({ ratio: 0.9 });
    });

    test("the whole of a rebuild is in view, with no name cut", async ({ bench }) => {
      await bench.open();
      for (const text of ["Before", "frame 2: Shapes.main", "R16frame 1's local 0i 250000", "F14frame 2's local 3half"])
        await bench.sees(text);
      await bench.open("./?lesson=bug-osr-gc&step=2");
      for (const text of ["frame 2's saved R17", "frame 2's saved F14", "total 1100350468096"]) await bench.sees(text);
      await expect(bench.frames.locator(".label, .name, .variable", { hasText: "…" })).toHaveCount(0);
    });
  });
}

for (const [system, other] of [
  ["light", "dark"],
  ["dark", "light"],
]) {
  test(`the theme button turns a ${system} system ${other}, in the page and in its pictures`, async ({
    bench,
    page,
  }) => {
    await page.emulateMedia({ colorScheme: system });
    await bench.open();
    expect(await colourAt(page, 300, 740)).toEqual(SURFACE[system]);
    await bench.press("Switch between light and dark");
    await bench.reload();
    expect(await colourAt(page, 300, 740)).toEqual(SURFACE[other]);

    for (const pane of ["Frames", "Inlining"]) {
      await bench.tab(pane);
      const svg = await bench.download("SVG");
      expect(String(svg)).not.toMatch(/color\(|var\(|light-dark/);
      const picture = PNG.sync.read(execFileSync("rsvg-convert", { input: svg }));
      expect(pixel(picture, 0, picture.height - 1)).toEqual(SURFACE[other]);
      const colours = Array.from({ length: picture.width * picture.height }, (_, at) => String(pixel(picture, at, 0)));
      expect(colours).not.toContain("0,0,0");
      expect(new Set(colours).size).toBeGreaterThan(50);
    }
  });
}

test.describe(() => {
  test.use({ javac: true });

  test("a rebuild that is taller than its pane keeps its titles, and its last values, in view", async ({ bench }) => {
    const names = Array.from({ length: 24 }, (_, number) => `n${number}`);
    const loop = `for (int i = 0; i < 100_000; i++) { ${names.map((name) => `${name} += i;`).join(" ")} }`;
    await bench.start([
      "Main.java",
      main(`int ${names.map((name) => `${name} = 0`)};\n${loop}\nSystem.out.println(${names.join("+")});`),
    ]);
    expect(await bench.frames.evaluate((pane) => pane.scrollTop)).toBeGreaterThan(0);
    for (const text of ["Before", "Debug information", "After"]) await bench.sees(text);
    await expect(bench.frames.locator(".card").last()).toBeInViewport({ ratio: 0.9 });
    await expect(bench.frames.locator(".picture").last().locator(".word.java").last()).toBeInViewport({ ratio: 0.9 });
  });
});

test("the output has room for seven lines, and the panes can be resized for good", async ({ bench, page }) => {
  await bench.open();
  const size = async (selector, side) => (await page.locator(selector).boundingBox())[side];
  const line = await bench.output.evaluate((text) => Number.parseFloat(getComputedStyle(text).lineHeight));
  expect(await size(".console pre", "height")).toBeGreaterThan(7 * line);

  for (const [name, selector, side, by] of [
    ["Width of the editor", ".source", "width", [-150, 0]],
    ["Height of the output", ".console", "height", [0, -150]],
    ["Height of the timeline", ".timeline", "height", [0, -150]],
  ]) {
    const [before, bar] = [await size(selector, side), await page.getByRole("separator", { name }).boundingBox()];
    const [x, y] = [bar.x + bar.width / 2, bar.y + bar.height / 2];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + by[0], y + by[1]);
    await page.mouse.up();
    await bench.reload();
    expect(Math.abs((await size(selector, side)) - before)).toBeCloseTo(150, -1);
    await page.getByRole("separator", { name }).press("Enter");
    expect(await size(selector, side)).toBeCloseTo(before, -1);
  }
});

test("a projector gets large type, and larger on request", async ({ bench, page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await bench.open();
  expect(await typeSize(bench)).toBeGreaterThan(15);
  const [drawing, pane] = [await bench.frames.locator(".drawing").boundingBox(), await bench.frames.boundingBox()];
  expect(drawing.width / pane.width).toBeGreaterThan(0.9);
  await bench.press("Large type");
  expect(
    await page.locator(".cm-content").evaluate((text) => Number.parseFloat(getComputedStyle(text).fontSize)),
  ).toBeGreaterThan(19);
  await bench.press("Use the whole width");
  await expect.poll(() => typeSize(bench)).toBeGreaterThan(16);
});

test("on a phone, Run and its result are on one screen", async ({ bench, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await bench.open();
  await bench.press("Program");
  await expect(bench.editor).toBeInViewport();
  await bench.run();
  await expect(bench.button("Run")).toBeInViewport();
  await bench.sees("sum 308400000");
  await bench.sees("One compiled frame became");
  expect((await bench.frames.boundingBox()).height).toBeGreaterThan(300);
});

test("a browser that is too old is told which ones will do", async ({ page }) => {
  await page.addInitScript(() => delete Map.groupBy);
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText(/Chrome or Edge \d+, Firefox \d+ or Safari/);
  await expect(page.getByRole("main")).toHaveCount(0);
});

for (const [colorScheme, width] of [
  ["light", 1024],
  ["dark", 390],
]) {
  test(`axe finds nothing serious in the ${colorScheme} theme, at ${width} px`, async ({ bench, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 768 });
    await bench.open();
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    await check();
    for (const tab of ["Profile", "Inlining", "Code", "Heap", "Loaders", "Threads"]) {
      await bench.tab(tab);
      await check();
    }
    await bench.press("Settings");
    await check();
  });
}
