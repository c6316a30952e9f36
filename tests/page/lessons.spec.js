import { readFileSync } from "node:fs";
import { expect, test } from "./workbench.js";

// The lesson on RVM-613 reads annotations by reflection, and some of those classes come in javac's pack.
test.use({ javac: true });

const { lessons } = JSON.parse(readFileSync("pkg/site/course.json", "utf8"));
/** Each shard has one page for all its lessons, as a reader would: the VM then boots only once for each convention. */
const SHARDS = 6;

for (let shard = 0; shard < SHARDS; shard++) {
  test(`each lesson shows what it names and claims, without scrolling: shard ${shard + 1}`, async ({ bench, page }) => {
    const ids = lessons.filter((_, index) => index % SHARDS === shard).map(({ id }) => id);
    test.setTimeout(600_000);
    await page.goto(`./check.html?${new URLSearchParams(ids.map((id) => ["lesson", id]))}`);
    await expect(bench.status).toHaveAttribute("data-done", { timeout: 0 });
    expect(await page.getByRole("listitem").allTextContents()).toEqual([]);
    await expect(bench.status).toContainText(
      new RegExp(`steps of ${ids.length} lessons?: 0 mistakes and 0 warnings.$`),
    );
  });
}

test("Run in a step to try stays with its question", async ({ bench }) => {
  await bench.open("./?lesson=inlining&step=5");
  await bench.run(readFileSync("lessons/inlining/Inlining.java", "utf8").replace("x % 200", "x % 1"));
  await expect(bench.headline).toContainText("Inlining.large was inlined into Inlining.work");
  await bench.sees("FreqInlineSize");
});

test("a step's line follows an edit, and a line that has gone is said to have", async ({ bench, page }) => {
  await bench.open("./?lesson=call-ppc64");
  await bench.typeAtTop("// one\n// two\n");
  await bench.press("Step 2");
  await expect(bench.headline).toContainText("In Calls.main at line 12.");
  await bench.type("public class Calls { public static void main(String[] args) {} }");
  await bench.press("Step 1");
  await expect(page.getByText("this no longer happens")).toBeVisible();
});

test.describe(() => {
  test.use({ javac: false });

  test("the deoptimisation of JDK-7009361 is on the timeline, though its code is the JDK's", async ({ bench }) => {
    await bench.open("./?lesson=bug-deopt-locals");
    const moment = await bench.headline.textContent();
    await bench.press("Previous event");
    await bench.press("Next event");
    await expect(bench.headline).toHaveText(moment);
    await expect(bench.timeline.locator(".lane.selected")).toContainText("invokeExact_MT");
  });
});
