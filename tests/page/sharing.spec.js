import { expect, test } from "./workbench.js";

test("a link brings back the program, its settings and the moment, embedded too", async ({ bench, page }) => {
  await bench.open("./?lesson=call-sparc");
  await bench.button("Next line").click();
  await expect(bench.headline).toContainText("at line 6");
  const moment = await bench.headline.textContent();
  await bench.button("Share").click();
  const link = await page.getByLabel("Link").inputValue();
  expect(link).toContain("#v1.");
  await page.evaluate(() => localStorage.clear());

  for (const address of [link.replace("#", "?embed#"), link]) {
    await bench.open(address);
    await expect(bench.headline).toHaveText(moment);
    await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
    await expect(bench.button("Share")).toHaveCount(address === link ? 1 : 0);
  }
});

test.describe(() => {
  test.use({ serviceWorkers: "allow", javac: true });

  test("the site works offline after one visit", async ({ bench, page, context }) => {
    await bench.open();
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller !== null)).toBe(true);
    await context.setOffline(true);
    await bench.open("./?lesson=bug-pragma-loader");
    await expect(bench.headline).toContainText("Worker.kept was inlined");
  });
});
