import { expect, test } from "./workbench.js";

test.use({ javac: true });

const counter = (modifier) => `public class Main {
    static int count;
    static ${modifier} void add() {
        count++;
    }
    public static void main(String[] args) throws Exception {
        Runnable work = () -> { for (int i = 0; i < 1000; i++) add(); };
        Thread a = new Thread(work, "Ann"), b = new Thread(work, "Bob");
        a.start(); b.start(); a.join(); b.join();
        System.out.println("count " + count);
    }
}`;

test("a seed shows a race at its line, and a lock mends it", async ({ bench, page }) => {
  await bench.start(["Main.java", counter("")]);
  await expect(bench.output).toContainText("count 2000");
  await bench.tab("Threads");
  await expect(bench.pane).toContainText("Default schedule");

  await bench.press("Look for races");
  await expect(page.locator(".verdict")).toHaveText("Yes: there is a data race on count at line 4.");
  await expect(bench.output).toContainText(/count 1\d\d\d/);
  expect(String(await bench.download("SVG"))).toContain("line 4: write of count");

  const [, thread, written] = /(Ann|Bob) comes back and writes (\d+)/.exec(await page.locator(".story").textContent());
  await bench.press("Go to this switch");
  await expect(bench.headline).toContainText(new RegExp(`line 4.*Thread ${thread}`));
  await expect(bench.frames.locator(".word.java").last()).toContainText(written);

  const first = await bench.output.textContent();
  await bench.press("Try another seed");
  await expect(bench.pane).toContainText("Schedule with seed 2");
  await expect(bench.output).not.toHaveText(first);

  await bench.run(counter("synchronized"));
  await expect(bench.output).toContainText("count 2000");
  await bench.tab("Threads");
  await expect(page.locator(".verdict")).toContainText("No data race was seen");
});
