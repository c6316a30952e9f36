import { printed, source } from "./edited-shapes.js";
import { expect, test } from "./workbench.js";

test.use({ javac: true });

test("an edited Shapes shows its refused call and its rebuilt frames", async ({ bench, page }) => {
  await bench.open();
  await bench.run(source);
  await expect(bench.output).toHaveText(printed);

  await expect(bench.headline).toContainText("2 interpreter frames: Shapes.main, Shapes.fare");
  await expect(bench.frameNames()).toHaveText(["frame 2: Shapes.main", "frame 1: Shapes.fare"]);
  await expect(bench.frames.locator(".picture").last()).toContainText("i 250000");

  await bench.tab("Inlining");
  await page.getByRole("treeitem", { name: /Shapes\.toll.*Stays a call/ }).click();
  await expect(bench.headline).toContainText("Shapes.toll was not inlined into Shapes.fare");
  await expect(page.getByRole("complementary")).toContainText("@NoInline: honoured");

  await bench.reload();
  await expect(bench.output).toHaveText(printed);
});
