// What users stored with a release, on today's page. See tests/released/README.md.
import { readFileSync } from "node:fs";
import { expect, test } from "./workbench.js";

test.use({ javac: true });

const released = (name) => readFileSync(`tests/released/5ce9c7e/${name}`, "utf8");
const stored = (name) => JSON.parse(released(`page/${name}.json`));

/** Opens the page in a browser whose local storage the release has filled, and again once that has been taken over. */
async function openWithStorage(bench, name) {
  await bench.page.addInitScript((entries) => {
    if (!localStorage.seeded) Object.assign(localStorage, entries, { seeded: "yes" });
  }, stored(name));
  await bench.open();
  await bench.reload();
}

/** The output shows the source's encoding, the main class, an argument, a flag, the input and a binary file. */
async function expectEveryField(bench) {
  await expect(bench.output).toHaveText("é two words set x 200 9999900000");
  await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
  await bench.tab("Inlining");
  await expect(bench.page.getByRole("tree")).toContainText("my own reason");
}

test("links that the release made open whole, at their moments", async ({ bench }) => {
  for (const { fragment, headline } of [...stored("links"), stored("link-with-every-field")]) {
    await bench.open(`./${fragment}`);
    await expect(bench.headline).toContainText(headline);
  }
  await expectEveryField(bench);
});

test("edits that the release saved open whole", async ({ bench, page }) => {
  await openWithStorage(bench, "edits");
  await expect(bench.output).toHaveText("kept from before");
  await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
  await bench.pick("osr");
  await expect(bench.editor).toContainText("// my note");
  await bench.pick("inline-a-call");
  await expect(bench.editor).toContainText("// my attempt");
  expect(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("edits")))).toEqual([]);
});

test("saved edits keep every field, and their handout, which opens by itself too", async ({ bench }) => {
  await openWithStorage(bench, "edits-with-every-field");
  await expectEveryField(bench);

  await bench.pick({ label: "Count the coins" });
  await bench.bring(["handout.zip", Buffer.from(released("handout.zip.base64"), "base64")]);
  await bench.tab("Rate.java");
  await expect(bench.editor).toContainText("// my answer");
  await bench.tab("Checks");
  await bench.press("Run the checks");
  // All but the question on frames, which the student has not answered.
  await expect(bench.page.locator(".checks h2")).toContainText("6.5 of 7.5 points");
});

test.describe(() => {
  test.use({ javac: false });

  test("the release's lessons and assignments keep their addresses", async ({ bench }) => {
    const { lesson, assignment } = stored("addresses");
    await bench.open(`./?lesson=${lesson.at(4)}`);
    await expect(bench.menu).toHaveValue(lesson.at(4));
    const offered = await bench.menu.locator("option").evaluateAll((options) => options.map(({ value }) => value));
    expect(offered).toEqual(expect.arrayContaining([...lesson, ...assignment]));
  });
});
