import { readFileSync } from "node:fs";
import { expect, main, test, zip } from "./workbench.js";

test.use({ javac: true });

const SUMS = main(`var in = new java.util.Scanner(System.in);
double sum = 0;
while (in.hasNextLine()) {
    sum += Double.parseDouble(in.nextLine());
    System.out.println("sum " + sum);
}
System.out.println("done");`);

test("javac's errors are shown in place", async ({ bench, page }) => {
  await bench.open();
  await bench.run(main("int x = missing;"), "failed");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");
  await bench.sees("cannot find symbol");
});

test("input that is typed ahead or pasted arrives whole, and the focus stays", async ({ bench, page }) => {
  await bench.start(["Main.java", SUMS]);
  await expect(bench.input).toBeFocused();
  await page.keyboard.type("70\n1.75\n0.25\n");
  await expect(bench.output).toContainText("sum 72.0");
  await bench.input.evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1\r\n2\n3");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(bench.output).toContainText("sum 75.0");
  await expect(bench.input).toHaveValue("3");
  await expect(bench.input).toBeFocused();
  await bench.press("End of input");
  await expect(bench.output).toContainText(/sum 78.0\s+done/);
  await expect(bench.output).toBeFocused();

  await bench.button("Settings").click();
  await page.getByLabel("Input, if not typed").fill("5");
  await bench.press("Apply and run");
  await expect(bench.button("Settings")).toBeFocused();
});

test("a link that is made while the program waits goes on waiting for its receiver", async ({
  bench,
  page,
  receiver,
}) => {
  await bench.start(["Main.java", SUMS]);
  await page.keyboard.type("4\n");
  await expect(bench.output).toContainText("sum 4.0");
  await bench.settled();
  await receiver.open(await bench.link());
  await receiver.phase("waiting");
  await receiver.page.keyboard.type("5\n");
  await expect(receiver.output).toContainText(/sum 4.0.*sum 9.0/s);
});

test("a flood on both streams is cut to size, stays text, and can be stopped", async ({ bench }) => {
  await bench.open();
  await bench.run(main('for (;;) { System.out.print("<img src=x>"); System.err.println("e"); }'), "running");
  await expect(bench.output).toContainText("not kept");
  await bench.press("Stop");
  await bench.phase("paused");
  await expect(bench.button("Stop")).toBeFocused();
  expect(await bench.output.locator("*").count()).toBeLessThan(1100);
  await expect(bench.output.locator("img")).toHaveCount(0);
});

test("a policy decides, its words stay text, and its failures are reported", async ({ bench, page }) => {
  const policy = readFileSync("lessons/MyPolicy.java", "utf8");
  await bench.open("./?lesson=inlining&step=2");
  await bench.tab("Policy");
  await page.getByLabel("Let this class decide").check();
  await bench.run(policy.replace("it is over 20 bytes", "<script>&</script>"));
  await expect(page.getByRole("tree")).toContainText("<script>&</script>");
  expect(String(await bench.download("SVG"))).toContain("&lt;script&gt;&amp;");

  for (const [fault, report] of [
    ['throw new IllegalStateException("no idea");', "no idea"],
    ["while (site.bci() >= 0) {}", "steps"],
  ]) {
    await bench.run(
      policy.replace("if (site.recursion() > 0)", `if (site.depth() >= 0) ${fault}\nif (site.recursion() > 0)`),
    );
    await expect(bench.status).toContainText("but your policy failed");
    await expect(bench.output.locator(".own.err")).toContainText(report);
  }
});

test("a warning is written out, and leads to its moment", async ({ bench }) => {
  await bench.start(["Main.java", main("f();", "@interface NoInline {} @NoInline static void f() {}")]);
  await bench.output.getByRole("button", { name: /^Warning: .*NoInline/ }).click();
  await expect(bench.headline).toContainText("Warning");
});

test("HotSpot's flags are obeyed or explained, and their logs are among the output", async ({ bench, page }) => {
  const body = 'System.out.println("before"); System.gc(); System.out.println("after " + f());';
  await bench.start([
    "project.zip",
    zip({ "Main.java": main(body, "static int f() { return 6; }"), "commands.txt": "compileonly Main::f" }),
  ]);
  await bench.press("Settings");
  const flags = `-server -XX:+UseG1GC '-Xlog:gc*' -Xcomp -XX:CompileCommandFile=commands.txt -XX:+PrintFlagsFinal`;
  await page.getByLabel("More flags").fill(`${flags} -XX:CompileCommand="print *::*"`);
  await bench.press("Apply and run");
  await expect(bench.output).toHaveText(
    /^Warning: -XX:\+UseG1GC is ignored.*MaxInlineSize.*before.*Pause Full \(System.gc\(\)\).*Main::f.*return.*after 6/s,
  );
  await expect(bench.output).not.toContainText("Main::main");
});
