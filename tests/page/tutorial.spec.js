// Does what docs/student-tutorial.md says, with the names and the texts that it has.
import { readFileSync } from "node:fs";
import { expect, test } from "./workbench.js";

test.use({ javac: true, viewport: { width: 1093, height: 614 }, deviceScaleFactor: 1.25 });

const tutorial = readFileSync("docs/student-tutorial.md", "utf8");
const [, source] = tutorial.match(/```java\n(.*?)```/s);

test("the student's tutorial can be followed", async ({ bench, page }) => {
  const unused = new Set([...tutorial.matchAll(/\*\*(.+?)\*\*/g)].map(([, name]) => name));
  const named = (name) => {
    expect(tutorial).toContain(`**${name}**`);
    unused.delete(name);
    return name;
  };
  const quoted = (text) => {
    expect(tutorial).toContain(`\`${text}\``);
    return text;
  };
  const cost = async () => Number((await bench.status.textContent()).match(/([\d,]+) steps/)[1].replaceAll(",", ""));
  const mark = (glyph) => page.locator(".cm-line").nth(9).locator(`[data-glyph="${glyph}"]`);

  await bench.open();
  await bench.pick({ label: named("New program…") });
  await bench.type(source);
  await bench.press(named("Run"));
  await expect(bench.output).toHaveText(quoted("1641750000"));
  const before = await cost();

  await mark("✓").click();
  await expect(page.getByRole("tabpanel", { name: named("Inlining") })).toBeVisible();
  await expect(bench.headline).toContainText(quoted("Main.square was inlined into Main.main"));

  await bench.tab(named("Profile"));
  await bench.sees(quoted("Long.valueOf"));
  await mark("✕ allocation").click();
  await expect(bench.headline).toContainText(
    quoted("The allocation of Long in Long.valueOf, inlined at line 10, was kept"),
  );

  await bench.tab("Profile");
  await bench.run(source.replace(quoted("Long total"), quoted("long total")));
  expect(await cost()).toBeLessThan(before / 2);
  await bench.press(named("Compare"));
  await expect(bench.pane.locator("select option:checked")).toHaveText(quoted("The source before your edit"));

  await bench.toggleBreakpoint(5);
  await bench.run(undefined, "paused");
  await expect(page.getByRole("tabpanel", { name: named("Frames") })).toContainText(quoted("Main.square"));
  await bench.sees(quoted("Main.main"));
  await expect(bench.button(named("Share"))).toBeVisible();

  await bench.press(named("Contents"));
  await expect(bench.dialog).toContainText(named("What javac makes"));
  await bench.dialog.getByText(named("Make a call inline")).click();
  await bench.press(named("Run the checks"));
  await page
    .locator(".failed")
    .getByRole("button", { name: named("Show the moment") })
    .first()
    .click();
  await expect(bench.headline).toContainText("was not inlined");
  await bench.press("Read the task in the large pane");
  await expect(bench.pane).toContainText("make the compiler want to inline it");
  await bench.tab("Checks");
  expect((await bench.download(named("Save the submission"))).length).toBeGreaterThan(0);
  expect([...unused]).toEqual([]);
});
