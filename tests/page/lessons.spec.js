import { readLessons } from "../../www/build/lessons.ts";
import { matches } from "../../www/store/lesson.ts";
import { expect, test } from "./workbench.js";

// The lesson on RVM-613 reads annotations by reflection, and some of those classes come in javac's pack.
test.use({ javac: true });

async function traceOf(bench) {
  await bench.button("Share").click();
  const lines = String(await bench.download("The trace, as JSON Lines"))
    .trim()
    .split("\n");
  await bench.button("Close").click();
  return lines.slice(1).map((line) => JSON.parse(line));
}

// One page for them all, as a reader would have it: the VM then boots only once for each convention.
test("each lesson shows what it claims", async ({ bench, page }) => {
  await bench.open();
  for (const lesson of readLessons()) {
    await test.step(lesson.title, async () => {
      await bench.pick(lesson.id);
      for (const [number, step] of lesson.step.entries()) {
        if (step.try) continue;
        const before = await bench.headline.textContent();
        if (number > 0) {
          await bench.button(`Step ${number + 1}`).click();
          await expect(bench.headline).not.toHaveText(before);
          await bench.settled();
        }
        await expect(page.getByText("this no longer happens")).toHaveCount(0);
        if (step.line) await expect(bench.headline).toContainText(`at line ${step.line}.`);
        if (step.output) await expect(bench.output).toContainText(step.output);
        for (const text of step.shows) await expect(bench.pane).toContainText(text);
        if (step.never.length === 0) continue;
        const events = await traceOf(bench);
        expect(events.filter((event) => step.never.some((pattern) => matches(event, pattern)))).toEqual([]);
      }
    });
  }
});
