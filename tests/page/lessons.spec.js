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

/** The lines of the editor that take more than one row. */
const wrappedLines = (page) =>
  page.locator(".cm-line").evaluateAll((lines) => {
    const row = Math.min(...lines.map((line) => line.offsetHeight));
    return lines.filter((line) => line.offsetHeight > 1.5 * row).map((line) => line.textContent);
  });

// One page for them all, as a reader would have it: the VM then boots only once for each convention.
test("each lesson shows what it names and claims, without scrolling, at 1366x768", async ({ bench, page }) => {
  await bench.open();
  for (const lesson of readLessons()) {
    await bench.pick(lesson.id);
    for (const [number, step] of lesson.step.entries()) {
      await test.step(`${lesson.title}, step ${number + 1}`, async () => {
        await bench.press(step.try ? "Try it" : `Step ${number + 1}`);
        await expect(page.getByText("this no longer happens")).toHaveCount(0);
        expect(await page.locator(".guide-text").evaluate((text) => text.scrollHeight - text.clientHeight)).toBe(0);
        expect(await wrappedLines(page)).toEqual([]);
        if (step.line) await expect(bench.headline).toContainText(`at line ${step.line}.`);
        // What a step to try names is mostly what the reader has yet to write.
        const named = step.try ? [] : [...step.text.matchAll(/`([^`]+)`/g)].map(([, name]) => name);
        for (const text of [...named, ...step.shows, step.output ?? []].flat()) await bench.sees(text);
        if (step.never.length === 0) return;
        const events = await traceOf(bench);
        expect(events.filter((event) => step.never.some((pattern) => matches(event, pattern)))).toEqual([]);
      });
    }
  }
});

test("Run in a step to try stays with its question", async ({ bench }) => {
  await bench.open("./?lesson=inlining&step=4");
  await bench.run(
    readLessons()
      .find(({ id }) => id === "inlining")
      .files[0].text.replace("x % 200", "x % 1"),
  );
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

  test("the deoptimisation of lesson 13 is on the timeline, though its code is the JDK's", async ({ bench }) => {
    await bench.open("./?lesson=bug-deopt-locals");
    const moment = await bench.headline.textContent();
    await bench.press("Previous event");
    await bench.press("Next event");
    await expect(bench.headline).toHaveText(moment);
    await expect(bench.timeline.locator(".lane.selected")).toContainText("invokeExact_MT");
  });
});
