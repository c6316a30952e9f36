import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { readTerms } from "../../www/build/glossary.ts";
import { readPages } from "../../www/build/pages.ts";
import { expect, test } from "./workbench.js";

function repositoryWith(files) {
  const root = test.info().outputPath("repository");
  for (const [path, text] of Object.entries({ "README.md": "[B](docs/b.md)", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

test("a new page needs no list, and a broken link fails the build", () => {
  const read = (text) =>
    readPages(repositoryWith({ "docs/a.md": `# A\n\n${text}`, "docs/b.md": "# B\n\n## C's `d`, e" }), String);
  const pages = read("It has <init>. See [it](b.md#cs-d-e).\n\n| In |\n|---|\n| [a table](#a) |");
  expect(pages.map(({ file }) => file)).toEqual(["b.html", "a.html"]);
  for (const html of ['href="b.html#cs-d-e"', 'href="a.html#a"', "&#60;init&#62;"])
    expect(pages[1].html).toContain(html);
  expect(() => read("[it](c.md)")).toThrow("docs/a.md links to c.md, but the repository has no such file.");
  expect(() => read("![it](c.png)")).toThrow("no such file");
  expect(() => read("- [it](b.md#f)")).toThrow("no such heading");
});

test("a glossary that defines a term twice, or not at all, fails the build", () => {
  const root = repositoryWith({ "docs/glossary.md": "# G\n\n### phi\n\nOne.\n\n### bci\n<!-- phi -->\n" });
  expect(() => readTerms(root)).toThrow('"bci" has no definition; "phi" is defined twice');
});

test("Help leads to every page of the manual, in which every link and picture works", async ({ bench, page }) => {
  await bench.open();
  await bench.press("Help");
  const [manual] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Manual" }).click()]);
  await expect(manual.locator("main dt")).toHaveCount(
    readdirSync("docs").filter((name) => name.endsWith(".md")).length,
  );

  const [anchors, wanted] = [new Set(), new Set([manual.url()])];
  for (const address of wanted) {
    if (address.includes("#")) continue;
    expect((await manual.goto(address)).status(), address).toBe(200);
    const all = (selector, key) => manual.locator(selector).evaluateAll((all, key) => all.map((it) => it[key]), key);
    expect(await all("img", "naturalWidth"), address).not.toContain(0);
    for (const id of await all("[id]", "id")) anchors.add(`${address}#${id}`);
    for (const href of await all("a:not([href^=http], [href='../'])", "href")) wanted.add(href).add(href.split("#")[0]);
  }
  expect([...wanted].filter((address) => address.includes("#") && !anchors.has(address))).toEqual([]);
  expect(wanted.size).toBeGreaterThan(50);
  await manual.getByRole("link", { name: "Open the workbench" }).click();
  await expect(manual).toHaveURL(page.url());
});

for (const [colorScheme, width, other] of [
  ["light", 1093, "rgb(26, 29, 36)"],
  ["dark", 390, "rgb(255, 255, 255)"],
]) {
  test(`the manual is readable in the ${colorScheme} theme at ${width} px, and follows the theme button`, async ({
    bench,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 614 });
    for (const name of ["frames", "workbench"]) {
      await page.goto(`manual/${name}.html`);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id }) => id)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    await bench.open();
    await bench.press("Switch between light and dark");
    await page.goto("manual/");
    await expect(page.locator("body")).toHaveCSS("background-color", other);
  });
}
