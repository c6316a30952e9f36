import { expect, program, test } from "./workbench.js";

test.use({ javac: true });

test("a slow program opens on its hot line, and an edit shows its gain", async ({ bench, page }) => {
  const [name, text] = program("Rosters");
  await page.setViewportSize({ width: 1093, height: 614 });
  await bench.start([name, text]);
  const lines = page.getByRole("region", { name: "The costliest lines" }).getByRole("button");
  const flames = page.getByRole("region", { name: "Flame graph" });
  await expect(lines.first()).toContainText(/^9\d%line 9, in Rosters.total/);
  await bench.sees("Line 9 takes 9");
  await expect(bench.facts).toContainText(/spends 9\d% in LinkedList.get. The busiest method below is LinkedList.node/);
  await expect(page.locator(".current-line")).toContainText("marks.get(i)");
  await expect(page.locator(".cm-lineNumbers .heat-3")).toHaveText("9");
  await expect(page.locator(".heat-figures .heat-3")).toHaveText(/^9\d%$/);
  // `total` is never compiled, so no event would have given it a lane.
  await expect(page.locator(".lane")).toContainText(["Rosters.total", "LinkedList.node"]);

  const cost = (await bench.status.textContent()).match(/[\d,]+ steps/)[0];
  await expect(flames).toContainText(`The whole run: ${cost}`);
  expect((await bench.download("SVG")).toString()).toContain("LinkedList.node");

  await page.locator(".cm-line", { hasText: "static int depth" }).click();
  await expect(bench.facts).toContainText("Line 4 takes");
  await flames.getByRole("button", { name: /^LinkedList.node/ }).click();
  await expect(bench.facts).toContainText("Line 9 takes");

  await bench.tab("Allocation");
  await expect(lines.first()).toContainText("line 17, in Rosters.main");
  await lines.first().click();
  await expect(bench.facts).toContainText("It allocates 2,000,0");
  await bench.tab("Steps");

  await bench.run(text.replace("LinkedList", "ArrayList"));
  await expect(lines.first()).not.toContainText(/^9\d%/);
  await page.getByRole("button", { name: /^\d+ times fewer steps than before your edit$/ }).click();
  await bench.settled();
  await expect(page.getByRole("row", { name: /^Cost, in steps/ })).toContainText(cost.replace(" steps", ""));
  await expect(page.getByRole("row", { name: /^Rosters.total/ })).toContainText(/× \d\d/);
  await expect(bench.pane).toContainText("Output: the same");
  await expect(bench.pane.locator("svg.drawing")).toContainText(`The other: ${cost}`);
});

test("a run that waits for input has a profile so far, which catches up", async ({ bench, page }) => {
  const text = `void main() {
    int n = Integer.parseInt(IO.readln());
    long sum = 0;
    for (int i = 0; i < n; i++) sum += i % 7;
    IO.println(sum);
  }`;
  await bench.start(["Main.java", text]);
  await bench.phase("waiting");
  await bench.tab("Profile");
  const flames = page.getByRole("region", { name: "Flame graph" });
  await expect(flames).toContainText("The run so far:");
  await bench.input.fill("2000000");
  await bench.input.press("Enter");
  await bench.phase("ended");
  await expect(flames).toContainText(`The whole run: ${(await bench.status.textContent()).match(/[\d,]+ steps/)[0]}`);
  await expect(page.getByRole("region", { name: "The costliest lines" }).getByRole("button").first()).toContainText(
    "line 4",
  );
  await expect(bench.output).toHaveText(/^2000000\s+5999995\s*$/);
});
