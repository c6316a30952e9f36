import { readFileSync } from "node:fs";
import { expect, test } from "./workbench.js";

test.use({ javac: true });

test("an edited Shapes shows its refused call and its rebuilt frames", async ({ bench, page }) => {
  await bench.open();
  const changed = readFileSync("lessons/01-whole-story/Shapes.java", "utf8")
    .replaceAll("cost", "toll")
    .replaceAll("total", "fare")
    .replace("1_000L", "2_000L");
  await bench.run(changed);

  let sum = 0;
  for (let i = 0; i < 300_000; i++) sum += 2000 + (i < 250_000 ? (i % 10) ** 2 : i % 10) + (i & 7);
  await expect(bench.output).toHaveText(`sum ${sum}, half 150000.0`);

  await expect(bench.headline).toContainText("2 interpreter frames: Shapes.main, Shapes.fare");
  await expect(bench.frameNames()).toHaveText(["#2 Shapes.main", "#1 Shapes.fare"]);
  await expect(bench.frames.locator(".picture").last()).toContainText("i 250000");

  await bench.tab("Inlining");
  await page.getByRole("treeitem", { name: /Shapes\.toll.*Stays a call/ }).click();
  await expect(bench.headline).toContainText("Shapes.toll was not inlined into Shapes.fare");
  await expect(page.getByRole("complementary")).toContainText("@NoInline: honoured");
});
