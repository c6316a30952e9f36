import { readFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "./workbench.js";

test.use({ javac: true });

const main = (body) => `public class Main { public static void main(String[] args) throws Exception {\n${body}\n} }`;

// One page for all of these, since starting javac is most of their cost.
test("the editor takes errors, files, input, floods and markup in its stride", async ({ bench, page }) => {
  await bench.open();

  await test.step("javac's errors are shown in place", async () => {
    await bench.run(main("int x = missing;"), "failed");
    await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");
    await expect(bench.output).toContainText("cannot find symbol");
  });

  await test.step("input is typed as the program asks for it", async () => {
    await bench.run(main('System.out.println("twice " + 2 * new java.util.Scanner(System.in).nextInt());'), "waiting");
    await page.getByLabel("Input", { exact: true }).fill("21");
    await page.keyboard.press("Enter");
    await expect(bench.output).toContainText("twice 42");
  });

  await test.step("an endless flood can be stopped", async () => {
    await bench.run(main('for (;;) System.out.println("<img src=x> and more and more and more");'), "running");
    await expect(bench.output).toContainText("not kept");
    await bench.button("Stop").click();
    await bench.phase("paused");
    await expect(bench.output.locator("img")).toHaveCount(0);
  });

  await test.step("a zip from Windows opens as several files", async () => {
    const zip = zipSync({
      "lab/Main (1).java": strToU8(`\ufeff${main("System.out.println(Helper.word());").replaceAll("\n", "\r\n")}`),
      "lab/Helper.java": strToU8('class Helper { static String word() { return "café"; } }'),
      "__MACOSX/lab/._Helper.java": new Uint8Array([0, 5, 22]),
    });
    await bench.bring(["lab.zip", zip]);
    await expect(bench.output).toHaveText("café");
    await expect(page.getByRole("tablist", { name: "Files" }).getByRole("tab")).toHaveText([
      "Helper.java",
      "Main.java",
      "Policy",
    ]);
  });

  await test.step("an unknown encoding is asked about, and a bad file is named", async () => {
    await bench.bring(["Main.java", Buffer.from(main('System.out.println("déjà");'), "latin1")]);
    await bench.button("windows-1252").click();
    await expect(bench.output).toHaveText("déjà");
    await bench.bring(["Broken.class", "not a class"]);
    await expect(bench.notice).toContainText("Broken.class");
  });

  await test.step("a student's policy decides, and its words stay text", async () => {
    await bench.pick("inlining");
    await bench.tab("Policy");
    await page.getByLabel("Let this class decide").check();
    await bench.run(readFileSync("lessons/MyPolicy.java", "utf8").replace("it is over 20 bytes", "<script>&</script>"));
    await bench.tab("Inlining");
    await expect(page.getByRole("tree")).toContainText("<script>&</script>");
    expect(String(await bench.download("SVG"))).toContain("&lt;script&gt;&amp;");
  });
});

test("edits survive a reload, another lesson and a damaged link", async ({ bench, page, baseURL }) => {
  await bench.open();
  await bench.type("// mine");
  await page.reload();
  await expect(bench.editor).toHaveText("// mine");
  const { menu } = bench;
  await menu.selectOption("osr");
  await expect(bench.editor).toContainText("LongLoop");
  await menu.selectOption("whole-story");
  await page.goto(`${baseURL}#v1.eJyrVioo`);
  await expect(bench.notice).toContainText("This link is damaged");
  await expect(bench.editor).toHaveText("// mine");
  await bench.button("Restore the original").click();
  await expect(bench.editor).toContainText("class Shapes");
  await expect(menu).toContainText("The whole story (edited)");
});

test("an assignment is failed, looked into, passed and saved", async ({ bench, page }) => {
  const folder = "lessons/assignments/inline-a-call";
  await page.goto("./?assignment=inline-a-call");
  await bench.button("Run the checks").click();
  await page.locator(".failed").getByRole("button", { name: "Show the moment" }).first().click();
  await expect(bench.headline).toContainText("was not inlined");

  const name = "Hex.java";
  await bench.tab(name);
  const solution = readFileSync(`${folder}/solution/${name}`, "utf8");
  await bench.type(solution);
  await bench.tab("Checks");
  await bench.button("Run the checks").click();
  await expect(page.locator(".checks h2")).toHaveText(/^(\d+) of \1 points/);
  expect(Buffer.from(unzipSync(await bench.download("Save the submission"))[name]).toString()).toBe(solution);
});
