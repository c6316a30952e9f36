import { expect, main, test } from "./workbench.js";

test("edits survive a reload, another lesson and a damaged link", async ({ bench, baseURL }) => {
  await bench.open();
  await bench.type("// mine");
  await bench.page.reload();
  await expect(bench.editor).toHaveText("// mine");
  await bench.pick("osr");
  await expect(bench.editor).toContainText("LongLoop");
  await bench.menu.selectOption("whole-story");
  await expect(bench.editor).toHaveText("// mine");
  await bench.page.goto(`${baseURL}#v1.eJyrVioo`);
  await expect(bench.notice).toContainText("This link is damaged");
  await expect(bench.editor).toHaveText("// mine");
  await bench.press("Restore the original");
  await expect(bench.editor).toContainText("abstract static class Shape");
  await expect(bench.ownPrograms).toHaveText(["The whole story (edited)"]);
});

test("a lesson's step and settings survive a reload", async ({ bench }) => {
  await bench.open("./?lesson=call-ppc64");
  await bench.press("Step 2");
  await bench.press("SPARC");
  await bench.reload();
  await expect(bench.button("Step 2")).toHaveAttribute("aria-current", "step");
  await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
  await expect(bench.frames).toContainText("SPARC stack");
});

test("a browser that keeps nothing says so, and the work lasts as long as the tab", async ({ bench, page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await bench.open();
  await bench.type("// mine");
  await expect(bench.notice).toContainText("is not keeping your edits");
  await bench.pick("osr");
  await bench.menu.selectOption("whole-story");
  await expect(bench.editor).toHaveText("// mine");
});

test.describe(() => {
  test.use({ javac: true });

  test("two tabs keep in step, and neither undoes the other", async ({ bench, newTab }) => {
    await bench.start(["Main.java", main("System.out.println(1);")]);
    const other = await newTab();
    await other.open();
    await bench.type(main("System.out.println(2);"));
    await expect(other.editor).toContainText("println(2)");
    await other.press("SPARC");
    await expect(other.output).toHaveText("2");
    await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");

    await other.pick("osr");
    await bench.reload();
    await expect(bench.output).toHaveText("2");
    await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
  });

  test("a tab that closes on a keystroke still passes it on", async ({ bench, newTab }) => {
    await bench.start(["Main.java", main("")]);
    const other = await newTab();
    await other.open();
    await other.editor.focus();
    await other.page.evaluate(() => {
      document.execCommand("insertText", false, "/* last */");
      setTimeout(() => location.replace("about:blank"));
    });
    await expect(bench.editor).toContainText("/* last */");
  });

  test("a tab that has missed the other's typing still does not undo it", async ({ bench, newTab }) => {
    await bench.start(["Main.java", main("System.out.println(1);")]);
    const deaf = await newTab();
    await deaf.page.addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
    await deaf.open();
    await bench.run(main("System.out.println(2);"));
    await deaf.press("SPARC");
    await deaf.reload();
    await expect(deaf.output).toHaveText("2");
  });

  test("a large data file is saved, and so are edits beside it", async ({ bench }) => {
    const size = (more) => main(`System.out.println(new java.io.File("big.bin").length() + ${more});`);
    await bench.start(["Main.java", size(0)], ["big.bin", Buffer.alloc(6_000_000, 0xfe)]);
    await bench.type(size(1));
    await bench.reload();
    await expect(bench.output).toHaveText("6000001");
  });

  test("programs go by their main classes until they are renamed, and can be deleted", async ({ bench, page }) => {
    await bench.open();
    await bench.pick("new");
    await bench.pick("new");
    await bench.run(main("").replace("Main", "Sieve"));
    await expect(bench.ownPrograms).toHaveText(["Main", "Sieve"]);
    await bench.button("Rename this program").click();
    await page.getByLabel("Name", { exact: true }).fill("<b>Week 3");
    await page.keyboard.press("Enter");
    await bench.reload();
    await expect(bench.ownPrograms).toHaveText(["<b>Week 3", "Main"]);
    await bench.press("Share");
    await bench.button("Delete from this browser").click();
    await bench.press("Delete");
    await bench.reload();
    await expect(bench.ownPrograms).toHaveText(["Main"]);
  });
});
