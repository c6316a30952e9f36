import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { writeLink } from "../../www/store/link.ts";
import { expect, main, test } from "./workbench.js";

async function compareWith(bench, preset) {
  await bench.page.getByLabel("Compare with").selectOption(preset);
  await bench.settled();
}

test("a bug is switched off in the settings, and Compare says what it changed", async ({ bench, page }) => {
  await bench.open("./?lesson=bug-deopt-locals");
  await expect(page.locator(".word.overlap").first()).toBeVisible();
  await bench.press("Compare");
  await expect(page.getByRole("row", { name: /^Line 1/ })).toContainText("1042");

  await bench.button("Settings").click();
  await page.getByLabel("JDK-7009361").uncheck();
  await bench.press("Apply and run");
  await expect(bench.output).toHaveText("1042");
  await compareWith(bench, "Interpreter only");
  await expect(page.getByRole("row", { name: /^Compilations/ })).toContainText(/[1-9]\d*0 × 0.00$/);
  await expect(page.getByText("Output: the same", { exact: true })).toBeVisible();
  await compareWith(bench, "The other convention");
  await expect(page.getByRole("columnheader")).toContainText(["SPARC", "PPC64"]);
});

/** Runs the first lesson on real HotSpot with these flags, as a shell would, and returns its log. */
function logOfShapes(flags, folder) {
  execFileSync("javac", ["-d", folder, "-sourcepath", "java/api", "lessons/whole-story/Shapes.java"]);
  execFileSync("sh", ["-c", `java ${flags} -cp . Shapes`], { cwd: folder });
  return readFileSync(`${folder}/hotspot.xml`, "utf8");
}

test("a log of real HotSpot, dropped or picked, is set beside the run", async ({ bench, page }, { outputDir }) => {
  await bench.open("./?lesson=whole-story");
  await bench.press("Compare");
  await compareWith(bench, "A log of real HotSpot");
  const flags = await bench.pane.locator("pre").last().textContent();
  const log = logOfShapes(`${flags} -XX:CompileCommand=dontinline,Shapes::total`, outputDir);
  const pick = async (name, text) => {
    await page.getByLabel("HotSpot's log").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
    await expect(bench.pane).toContainText(name);
    await bench.settled();
  };
  await pick("notes.txt", "not a log");
  await expect(bench.pane).toContainText("notes.txt: this is not HotSpot's XML log");
  await pick("cut.xml", log.slice(0, log.indexOf("</tty>")));
  await expect(bench.pane).toContainText("The log is cut short");
  const drop = (name, text) =>
    page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, text],
    );
  await drop("printed.log", "  51  1  3  java.lang.Object::<init> (1 bytes)");
  await expect(bench.pane).toContainText("printed.log: this is not HotSpot's XML log");

  await bench.tab("Frames");
  await drop("hotspot.xml", log);
  const row = (name) => page.getByRole("row", { name }).first();
  await expect(row(/^The same Shapes::cost at bci 12/)).toContainText("@NoInline✕ disallowed by CompileCommand");
  await expect(row(/^The same Shapes::pick @ 3/)).toContainText("unstable_if, reinterpretunstable_if, reinterpret");
  await expect(bench.files).toHaveText(["Shapes.java", "Policy"]);
  await page.getByLabel("Only where they differ").check();
  await expect(row(/Shapes::cost line/)).toHaveCount(0);
  await expect(row(/^Different Shapes::total at bci 17/)).toContainText("✓ inline (hot)✕ disallowed by CompileCommand");
  await row(/^Different Shapes::total at bci 17/)
    .getByRole("button")
    .click();
  await expect(bench.headline).toContainText("Shapes.total was inlined into Shapes.main");
});

test.describe(() => {
  test.use({ javac: true });

  test("a link to the rebuild of Shapes with an interface, as the first release had it, opens there", async ({
    bench,
  }) => {
    const text = readFileSync("tests/page/programs/Shapes.java", "utf8");
    const subject = "Shapes::main([Ljava/lang/String;)V Shapes::total(I)J";
    const program = { files: [{ name: "Shapes.java", text }], settings: {} };
    await bench.open(`./${writeLink({ program, moment: { event: { kind: "deopt", subject, occurrence: 1 } } })}`);
    await expect(bench.frameNames()).toHaveText(["frame 2: Shapes.main", "frame 1: Shapes.total"]);
    await expect(bench.notice).toHaveCount(0);
  });

  test("settings of one's own follow the first run's arguments and policy", async ({ bench, page }) => {
    await bench.start(["Main.java", main('System.out.println(String.join(",", args));')]);
    await bench.press("Compare");
    await compareWith(bench, "Settings of your own…");
    await page.getByLabel("Calls before compiling").fill("77");
    await bench.press("Apply and run");

    await bench.button("Settings").click();
    await page.getByLabel("Arguments").fill("new");
    await page.getByLabel("Inlining policy").selectOption("jikes");
    await bench.press("Apply and run");
    await expect(bench.output).toHaveText("new");
    await expect(page.getByRole("columnheader").last()).toContainText("Jikes RVM's policy · CompileThreshold=77");
    await expect(page.getByText("Output: the same", { exact: true })).toBeVisible();
  });

  test("Compare says what it has cut, and leaves alone runs that have not ended", async ({ bench, page }) => {
    const prints = (line) =>
      main(
        `for (int i = 0; i < 12_000; i++) System.out.println(${line});`,
        "static int f(int i) { return siphon.Vm.inCompiledCode() ? i : -i; }",
      );
    await bench.start(["Main.java", prints('"x".repeat(99)')]);
    await bench.press("Compare");
    await compareWith(bench, "Interpreter only");
    await expect(bench.pane).toContainText("Output: the same in the first 10,000 lines; the rest was not kept");
    await bench.run(prints("f(i)"));
    await expect(bench.pane).toContainText(/Output: [\d,]+ differ The first 200 are listed/);

    await bench.button("Settings").click();
    await page.getByLabel("Most steps").fill("3000000");
    await bench.press("Apply and run");
    await bench.run(prints("i"));
    await expect(bench.pane).toContainText(/Output: the same in the first [\d,]+ lines; a run was halted/);

    await bench.toggleBreakpoint(2);
    await bench.run(undefined, "paused");
    await bench.press("Compare");
    await expect(bench.pane).toContainText("This run has not ended");

    await bench.run(main("System.out.println();").replace("\n", " "));
    await compareWith(bench, "Settings of your own…");
    await page.getByLabel("More flags").fill("-XX:+NoSuchFlag");
    await bench.press("Apply and run");
    await expect(bench.pane).toContainText(/nothing is compared.*NoSuchFlag/);
    await expect(bench.pane).not.toContainText("the same");
  });
});
