// Why was this not optimised, and how does a call find its method?
import { expect, program, test } from "./workbench.js";

test.use({ javac: true });

const markOn = (bench, text) => bench.page.locator(".cm-line", { hasText: text }).locator(".mark-kept");

test("a mark in the editor leads to its remark, the place to blame and the inlining", async ({ bench, page }) => {
  await bench.start(program("Sluggish"));
  await markOn(bench, "new Point(i, sum)").click();
  await bench.settled();
  await expect(bench.headline).toContainText("The allocation of Point at line 14 was kept.");
  await expect(bench.headline).toContainText("stored in the static field Sluggish.last at line 15");
  await expect(bench.facts).toContainText("Keep it in a local variable");
  await bench.press("Sluggish.walk at line 15");
  await expect(page.locator(".current-line")).toContainText("last = p;");
  expect(String(await bench.download("SVG"))).toContain("The range check of steps at line 16 was kept.");

  await page.getByRole("option", { selected: true, name: /allocation/ }).press("ArrowDown");
  await expect(bench.headline).toContainText("it depends on an element of an array");
  await bench.open(await bench.link());
  await expect(bench.headline).toContainText("it depends on an element of an array");

  // Remarks are no stops of the timeline.
  await bench.press("Next event");
  await expect(page.locator(".badge")).not.toContainText(/optimised/i);

  await bench.pickCompilation("Sluggish.total");
  await markOn(bench, "shape.area()").click();
  await bench.press("Why was Shape.area not inlined?");
  await expect(bench.headline).toContainText("megamorphic");
});

test("an interface call is drawn from its receiver to its code", async ({ bench, page }) => {
  await bench.start(program("Sluggish"));
  await bench.pickCompilation("Sluggish.total");
  await page.getByRole("treeitem", { name: /Shape\.area/ }).click();
  await bench.settled();
  const titles = page.locator(".look-up .frame-heading .name");
  await page.getByLabel("Receiver").selectOption({ label: "Receiver: Dot" });
  await expect(titles).toHaveText([
    "Object: Dot",
    "Class record: Dot",
    "Itable: Dot",
    "Table: Shape",
    "Method record: Dot.area",
    "Bytecode, interpreted",
  ]);
  await titles.nth(4).click();
  await expect(page.locator(".current-line")).toContainText("record Dot()");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    bench.facts.getByRole("button", { name: "SVG" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("dispatch.svg");
});

test("a pause in the interpreter shows the counters of that moment", async ({ bench, page }) => {
  await bench.start(program("Sluggish"));
  await bench.toggleBreakpoint(38);
  await bench.run(undefined, "paused");
  await bench.tab("Code");
  await bench.tab("Remarks");
  const counters = page.getByRole("region", { name: "Counters and profile" });
  await expect(counters).toContainText("1 of the 5,000 calls that it needs to be compiled, and 100 of the 40,000");
  await expect(counters.getByRole("img")).toHaveAccessibleName(/goes on to line 37: 25/);
});

test("a profiled line says why it is slow, and leads to the detail", async ({ bench, page }) => {
  await bench.start(program("Sluggish"));
  await bench.tab("Profile");
  const about = page.locator(".about-line");
  const pick = async (text) => {
    await page.locator(".cm-line", { hasText: text }).click({ position: { x: 4, y: 4 } });
    await bench.settled();
  };
  await pick("list.get(i)");
  await expect(about.getByRole("listitem").first()).toContainText(/runs a loop in LinkedList.node.*need not loop/);
  await pick("odd++");
  await expect(about).toContainText("Sluggish.seldom was never compiled. It had 1 of the 5,000 calls");
  await pick("shape.area()");
  await expect(about.getByRole("listitem").first()).toContainText(/Shape.area was not inlined.*at most two classes/);
  await pick("new Point(i, sum)");
  await bench.press("The allocation of Point at line 14 was kept.");
  await expect(page.getByRole("option", { selected: true, name: /allocation/ })).toContainText("Sluggish.last");
});
