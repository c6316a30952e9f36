import AxeBuilder from "@axe-core/playwright";
import { readTerms } from "../../www/build/glossary.ts";
import { namesIn, termFinder } from "../../www/glossary/terms.ts";
import { expect, main, test } from "./workbench.js";

const terms = readTerms(".");
const found = (text) => termFinder(terms)(text).map((match) => `${match.text}: ${match.term.anchor}`);

/** The middle of some words of an element. */
function middleOf(locator, words) {
  return locator.evaluate((element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(words));
    const [range, start] = [new Range(), walker.currentNode.data.indexOf(words)];
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + words.length);
    const [{ x, y, width, height }] = range.getClientRects();
    return [x + width / 2, y + height / 2];
  }, words);
}

const pointAt = async (locator, words) => locator.page().mouse.move(...(await middleOf(locator, words)));
const cardOf = (page) => page.getByRole("dialog", { name: "Definition" });
const underlined = (page) => page.evaluate(() => [...(CSS.highlights.get("term") ?? [])].map(String));

/** Goes round the tour that is open, and returns the terms that it stopped at. */
async function goRound(page) {
  const count = cardOf(page).locator("small");
  const [total, stops] = [Number((await count.textContent()).split(" of ")[1]), []];
  for (let number = 1; number <= total; number++) {
    await expect(count).toHaveText(`${number} of ${total}`);
    stops.push(await cardOf(page).locator("b").textContent());
    await page.keyboard.press("ArrowRight");
  }
  return stops;
}

test("a term is found in its longest spelling, and a name is never taken for one", () => {
  expect(found("Inline caches help. It inlined two range checks, at bci 4 (OSR).")).toEqual([
    "Inline caches: inline-cache",
    "inlined: inlining",
    "range checks: range-check-bounds-check",
    "bci: bci-bytecode-index",
    "OSR: on-stack-replacement-osr",
  ]);
  expect(
    found('Tree.root, Main::guard, f › lock, Main$Frame, root(), Guard@1f, @Inline, class Lock, `phi`, "a trap", sp'),
  ).toEqual([]);
  expect(namesIn('int root = \'"\'; // a guard\n/* a trap */ f("tier");')).toEqual(["int", "root", "f", "tier"]);
});

test("pointing at a term explains it, in a headline, a lesson, a drawing, a list and the settings", async ({
  bench,
  page,
}) => {
  await bench.open();
  const tip = page.getByRole("tooltip");
  const before = await page.locator(".inspector").innerText();
  await pointAt(bench.headline, "Deoptimisation");
  await expect(tip).toContainText("Leaving compiled code in the middle of a method");
  expect(await page.locator(".inspector").innerText()).toBe(before);
  await pointAt(bench.frames.locator(".label", { hasText: "operand 0" }).last(), "operand");
  await expect(tip).toContainText("Operand 0 is the one at the bottom");
  await page.mouse.move(0, 0);
  await expect(tip).toHaveCount(0);
  await bench.press("Step 2");
  await pointAt(page.locator(".guide"), "JVM");
  await expect(tip).toContainText("The program that runs your program");

  await bench.tab("Code");
  await page.getByLabel("Pass", { exact: true }).hover();
  await expect(tip).toContainText("The last pass");

  await bench.press("Settings");
  await pointAt(bench.dialog, "Young generation");
  await expect(tip).toContainText("Where new objects are made");
  await expect(tip).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("Escape");
  await expect(tip).toHaveCount(0);
  await expect(bench.dialog).toBeVisible();
});

test("only the rarer terms are underlined, once each, and a click leads to the glossary", async ({ bench, page }) => {
  await bench.open("./?lesson=receivers&step=3");
  await expect.poll(() => underlined(page)).toEqual(expect.arrayContaining(["megamorphic", "guard", "dispatch"]));
  const words = await underlined(page);
  expect(words).toEqual([...new Set(words)]);
  expect(words).not.toContain("inlined");

  await page.mouse.click(...(await middleOf(page.locator(".guide"), "megamorphic")));
  await expect(cardOf(page)).toContainText("three or more classes of receiver");
  const [glossary] = await Promise.all([page.waitForEvent("popup"), cardOf(page).getByRole("link").click()]);
  await expect(glossary.locator(":target")).toHaveText("megamorphic");
  await expect(glossary.locator(":target")).toBeInViewport();
});

test("the keyboard goes through the words in view, from where it is, and comes back", async ({ bench, page }) => {
  await bench.open();
  await bench.frames.press("F1");
  await expect(cardOf(page)).toBeFocused();
  const { violations } = await new AxeBuilder({ page }).include(".glossary").analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
  const stops = await goRound(page);
  expect(stops[0]).toBe("register");
  expect(stops).toEqual(expect.arrayContaining(["operand stack, operand", "deoptimisation, deopt", "SPARC"]));
  await page.keyboard.press("Escape");
  await expect(cardOf(page)).toHaveCount(0);
  await expect(bench.frames).toBeFocused();

  await bench.press("Settings");
  await page.getByLabel("Inlining policy").press("?");
  await expect(cardOf(page).locator("b")).toHaveText("inlining policy");
  expect(await goRound(page)).not.toContain("operand stack, operand");
});

test.describe(() => {
  test.use({ javac: true });

  test("the user's source, output and names are left alone", async ({ bench, page }) => {
    const body = `// a deadlock
      long phi = 0;
      for (int i = 0; i < 100_000; i++) phi += vtable(i);
      System.out.println("a data race " + phi);`;
    const members = "static int vtable(int safepoint) { return safepoint; }";
    await bench.start(["Main.java", main(body, members)]);
    await bench.pickEvent("OSR");
    await bench.frames.locator(".card", { hasText: "phi" }).focus();
    for (const text of ["a deadlock", "a data race", "phi = ", "Main.vtable"]) await bench.sees(text);
    await page.keyboard.press("F1");
    const stops = await goRound(page);
    expect(stops).toContain("on-stack replacement, OSR");
    expect(stops.filter((title) => /deadlock|race|phi|vtable|safepoint/.test(title))).toEqual([]);
  });
});

test.describe(() => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 780 } });

  test("a finger taps a term, holds a control, or asks from Help", async ({ bench, page, context }) => {
    await bench.open();
    await expect.poll(() => underlined(page)).toContain("Deoptimisation");
    await page.touchscreen.tap(...(await middleOf(bench.headline, "Deoptimisation")));
    await expect(cardOf(page)).toContainText("Leaving compiled code in the middle of a method");
    await expect(cardOf(page)).toBeInViewport({ ratio: 1 });
    await bench.button("Close the definition").tap();
    await expect(cardOf(page)).toHaveCount(0);

    const [[x, y], browser] = [await middleOf(bench.button("SPARC"), "SPARC"), await context.newCDPSession(page)];
    await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await expect(page.getByRole("tooltip")).toContainText("A processor with register windows");
    await browser.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });

    await bench.button("Help").tap();
    await bench.button("Explain the words in view").tap();
    await expect(cardOf(page).locator("b")).toHaveText("deoptimisation, deopt");
    await bench.button("Next word").tap();
    await expect(cardOf(page).locator("small")).toContainText("2 of");
  });
});
