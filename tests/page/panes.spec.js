import { expect, test } from "./workbench.js";

test("a first visit shows a rebuild without waiting for javac", async ({ bench, page }) => {
  await bench.open();
  await expect(bench.frameNames()).toHaveText(["frame 2: Shapes.main", "frame 1: Shapes.total"]);
  await expect(page.locator(".call-refused")).toHaveText(["pick", "cost"]);
  await expect(page.locator(".call-inlined")).toContainText(["area", "total"]);
  await expect(page.locator(".mark-osr")).toHaveCount(1);
});

test("a rebuild can be scrubbed, asked about, exported and seen on both conventions", async ({ bench, page }) => {
  await bench.open();
  await page.getByRole("img", { name: /^half = / }).hover();
  await expect(page.locator(".pointed")).toContainText(/came from .* It is local 3 of Shapes.main/);

  const stage = page.getByRole("slider", { name: "Stage" });
  await stage.press("ArrowLeft");
  await expect(bench.frameNames()).toHaveText(["frame 1: Shapes.main"]);
  await stage.press("Home");
  await expect(bench.frameNames()).toHaveText(["frame 1: Shapes.main › total"]);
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
  await expect(facts).toContainText("A guard checks that the receiver is of class Hen");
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
  await page.getByLabel("JDK code", { exact: true }).check();
  await expect.poll(async () => Number(await timeline.getAttribute("aria-valuemax"))).toBeGreaterThan(own);
});
