import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./workbench.js";

test("a first visit shows a rebuild without waiting for javac", async ({ bench, page }) => {
  await bench.open();
  await expect(bench.frameNames()).toHaveText(["#2 Shapes.main", "#1 Shapes.total"]);
  await expect(page.locator(".call-refused")).toHaveText(["pick", "cost"]);
  await expect(page.locator(".call-inlined")).toContainText(["area", "total"]);
  await expect(page.locator(".mark-osr")).toHaveCount(1);
});

test("a rebuild can be scrubbed, asked about, exported and seen on both conventions", async ({ bench, page }) => {
  await bench.open();
  await page.getByRole("img", { name: /^half = / }).hover();
  await expect(page.locator(".detail")).toContainText(/came from .* It is local 3 of Shapes.main/);

  const stage = page.getByRole("slider", { name: "Stage" });
  await stage.press("ArrowLeft");
  await expect(bench.frameNames()).toHaveText(["#1 Shapes.main"]);
  await stage.press("Home");
  await expect(bench.frameNames()).toHaveText(["#1 Shapes.main › total"]);
  await bench.button("Play").click();
  await expect(page.locator(".token").first()).toBeVisible();
  await stage.press("End");

  const folded = await page.locator(".word").count();
  await page.getByLabel("Compact").uncheck();
  await expect.poll(() => page.locator(".word").count()).toBeGreaterThan(folded);
  await page.getByLabel("Compact").check();
  expect(String(await bench.download("SVG"))).toMatch(/^<svg .*Shapes\.total/s);

  await page.getByLabel("Both conventions").check();
  for (const arch of ["sparc", "ppc64"]) await expect(page.locator(`[data-arch=${arch}]`)).toContainText("i 250000");
  await expect(page.locator(".window")).toHaveCount(8);
});

test("one selection lights the tree, the loaders, the code and the editor", async ({ bench, page }) => {
  await bench.open("./?lesson=receivers");
  const facts = page.getByRole("complementary");
  await expect(facts).toContainText("A guard checks that the receiver is a Hen");
  await expect(facts.locator(".bar")).toContainText(["Dog", "Hen"]);
  await expect(facts).toContainText("Everywhere Hen.legs was considered");
  await expect(page.locator(".current-line")).toContainText("two(");
  expect(String(await bench.download("SVG"))).toContain("Hen.legs");

  await bench.tab("Loaders");
  await expect(page.locator(".chip[aria-current=true]")).toHaveText("Receivers$Hen");

  await bench.tab("Code");
  await expect(page.getByRole("group", { name: "Bytecode" }).locator(".exact")).toContainText("invokeinterface");
  for (const name of ["IR", "WebAssembly"]) {
    await expect(page.getByRole("group", { name }).locator(".exact").first()).toBeVisible();
  }
  const ir = page.getByRole("group", { name: "IR" });
  const last = await ir.textContent();
  await page.getByLabel("Pass").selectOption({ index: 0 });
  await expect(ir).not.toHaveText(last);
});

test("the timeline is walked with the keyboard, and hides the JDK until asked", async ({ bench, page }) => {
  await bench.open();
  const timeline = page.getByRole("slider", { name: "Event" });
  await timeline.press("Home");
  await expect(bench.headline).toContainText("The app loader defined Shapes.");
  await timeline.press("ArrowRight");
  await expect(timeline).toHaveAttribute("aria-valuenow", "2");
  const own = Number(await timeline.getAttribute("aria-valuemax"));
  await page.getByLabel("JDK", { exact: true }).check();
  await expect.poll(async () => Number(await timeline.getAttribute("aria-valuemax"))).toBeGreaterThan(own);
});

test("steps go both ways in both tiers, and looking changes nothing", async ({ bench, page }) => {
  await bench.open("./?lesson=osr");
  const [cost, printed] = [await bench.status.textContent(), await bench.output.textContent()];
  const press = async (name) => {
    const before = await page.locator(".inspector").textContent();
    await bench.button(name).click();
    await expect(page.locator(".inspector")).not.toHaveText(before);
    return bench.headline.textContent();
  };
  const there = await press("Next line");
  expect(there).toContain("in the code of compilation");
  await press("Next line");
  expect(await press("Previous line")).toBe(there);

  await page.locator(".cm-lineNumbers").getByText("4", { exact: true }).click();
  await bench.run(undefined, "paused");
  await expect(bench.headline).toContainText(/at line 4\..*in the interpreter/);
  const atBreakpoint = await bench.headline.textContent();
  await press("Next bytecode");
  expect(await press("Previous bytecode")).toBe(atBreakpoint);
  await bench.button("Continue").click();
  await expect(bench.status).toHaveText(cost);
  await expect(bench.output).toHaveText(printed);
});

test("a bug is switched off in the settings, and Compare says what it changed", async ({ bench, page }) => {
  await bench.open("./?lesson=bug-deopt-locals");
  await expect(page.locator(".word.overlap").first()).toBeVisible();
  await bench.button("Compare").click();
  await expect(page.getByRole("row", { name: /^Line 1/ })).toContainText("1042");

  await bench.button("Settings").click();
  await page.getByLabel("JDK-7009361").uncheck();
  await bench.button("Apply and run").click();
  await expect(bench.output).toHaveText("1042");
  await page.getByLabel("Compare with").selectOption("Interpreter only");
  await expect(page.getByRole("row", { name: /^Compilations/ })).toContainText(/[1-9]\d*0 × 0.00$/);
  await expect(page.getByText("Output: the same")).toBeVisible();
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
    for (const [tab, content] of Object.entries({ Inlining: ".tree", Code: ".listing", Loaders: ".loader" })) {
      await bench.tab(tab);
      await expect(page.locator(content).first()).toBeVisible();
      await check();
    }
    await bench.button("Settings").click();
    await check();
  });
}
