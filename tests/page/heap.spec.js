import { expect, program, test } from "./workbench.js";

const link = (bench, name) => bench.pane.getByRole("button", { name });

async function open(bench, name) {
  await link(bench, name).first().click();
  await bench.settled();
}

test("a removed object opens on its recipe, and leads to the object that was made", async ({ bench }) => {
  await bench.open("./?lesson=vanishing");
  await bench.frames
    .getByRole("img", { name: /^p = Point@/ })
    .last()
    .press("Enter");
  await expect(bench.pane).toContainText("p: a removed Point");
  await expect(bench.pane.locator(".line")).toHaveText([/\+8ylong.*450000/, /\+16xint.*150000/]);
  await bench.press("Open the object that was made");
  await expect(bench.pane).toContainText('thin lock, held by "main"');
  await expect(bench.pane).toContainText("000249f0150000");
  await bench.press("Back");
  await bench.press("Back");
  await expect(bench.frames).toBeVisible();
});

test.describe("with javac", () => {
  test.use({ javac: true });

  test("objects and collections can be explored, and looking changes nothing", async ({ bench, page }) => {
    await bench.start(program("Orchard"));
    await bench.press("Settings");
    await page.getByLabel("More flags").fill("-Xmn256k");
    await bench.press("Apply and run");
    await bench.phase("ended");
    const cost = await bench.status.textContent();

    await test.step("a collection, from the timeline", async () => {
      await bench.pickEvent("Collection");
      await expect(bench.pane).toContainText(
        "This minor collection ran because the young generation (the nursery) was full, with 256 KB",
      );
      expect(String(await bench.download("SVG"))).toContain("Bytes in the old generation");
      await bench.press("Next collection");
      await bench.tab("Remembered set");
      await expect(bench.pane.locator(".line", { hasText: "Apple[]@" })).toContainText("99 more");
      await bench.tab("Survivors");
      await open(bench, "Open a dead int[]");
      await bench.press("Why is this alive?");
      await expect(bench.pane).toContainText("it is garbage");
      await bench.press("Follow it");
      await expect(bench.pane).toContainText("died in this collection");
    });

    await test.step("the word that names an object is updated as it moves", async () => {
      await bench.tab("Generations");
      await page.getByRole("slider", { name: "Collection" }).press("End");
      await expect(bench.pane).toContainText("major collection ran because the program called System.gc()");
      await bench.tab("Roots");
      const first = bench.pane.locator(".line", { hasText: "first" });
      const [, now, was] = /Apple@([0-9a-f]+?)Follow Apple@(\w+)/.exec(await first.textContent());
      await first.getByRole("button", { name: /^Follow/ }).click();
      await expect(bench.pane.locator(".stage")).toContainText([
        `first = 0x${was}`,
        `forwarded to 0x${now}`,
        `first = 0x${now}`,
      ]);
      expect(String(await bench.download("SVG"))).toContain("forwarding pointer");
    });

    await test.step("an array is paged, and leads on to a string", async () => {
      await bench.tab("Roots");
      await open(bench, /^Apple\[\]@/);
      await page.getByLabel("From index").fill("98");
      await page.keyboard.press("Enter");
      await expect(bench.pane).toContainText("98 elements not shown");
      await open(bench, /^Apple@/);
      await expect(bench.pane).toContainText("39998");
      await bench.press("Why is this alive?");
      await expect(bench.pane).toContainText(/Root: static Orchard.basket.*whose \[98\] is/);
      await bench.press("Why is this alive?");
      await open(bench, /^String@/);
      await expect(bench.pane).toContainText('Its text is "<b>Cox</b>".');
      await bench.press("Back");
      await expect(bench.pane).toContainText("39998");
    });

    await test.step("an object is watched while stepping, until a collection moves it", async () => {
      await bench.toggleBreakpoint(13);
      await bench.run(undefined, "paused");
      await bench.tab("Frames");
      await bench.frames
        .getByRole("img", { name: /\(apple\)/ })
        .first()
        .click();
      const before = await bench.pane.locator(".frame-heading").textContent();
      await bench.press("Next line");
      await expect(bench.pane.locator(".frame-heading")).toHaveText(before);
      await bench.toggleBreakpoint(13);
      await bench.tab("Threads");
      await open(bench, /^Apple@\w+$/);
      await expect(bench.pane).toContainText('thin lock, held by "main"');
      await bench.press("Continue");
      await expect(bench.status).toHaveText(cost);
      await bench.pickEvent("Collection");
      await expect(bench.pane).toContainText("does not name it at the selected moment");
      await bench.press("Go back to the moment at which it was opened");
      await expect(bench.pane).toContainText('thin lock, held by "main"');
    });
  });
});
