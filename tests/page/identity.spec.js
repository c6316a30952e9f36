import { expect, program, test } from "./workbench.js";

test.use({ javac: true, deviceScaleFactor: 1.25 });

test("two loaders of one class are told apart everywhere", async ({ bench, page }) => {
  await bench.start(program("Twins"));
  for (const [loader, other] of [
    ["Island 1", "Island 2"],
    ["Island 2", "Island 1"],
  ]) {
    await bench.pickCompilation(`Job.getAsLong [${loader}]`);
    await page.getByRole("treeitem", { name: `Job.apart [${loader}]` }).click();
    await expect(bench.facts).toContainText(`Method defined by${loader}`);
    await expect(bench.facts).toContainText(`Everywhere Job.apart [${loader}] was considered`);
    await expect(bench.pane.locator(".split")).not.toContainText(other);
    await expect(bench.timeline.locator(".lane.selected")).toHaveText(`Job.getAsLong [${loader}]`);

    await bench.tab("Loaders");
    await expect(page.locator(".loader:has(.chip[aria-current=true]) h3")).toHaveText([new RegExp(`^${loader} `)]);
    await bench.press("Next event");
    await expect(bench.frameNames().last()).toHaveText(`frame 1: Job.getAsLong [${loader}]`);
  }
});

test("overloads, receivers, lambdas and library lines each keep their own identity", async ({ bench, page }) => {
  await bench.start(program("Namesakes"));
  const line = (text) => page.locator(".cm-line", { hasText: text });
  const marksOn = (text) =>
    line(text)
      .locator(".call")
      .evaluateAll((all) => all.map((call) => call.className));

  await test.step("each of two calls on a line has its own mark", async () => {
    await expect.poll(() => marksOn("int pair(")).toEqual(["call call-inlined", "call call-refused"]);
    await line("int pair(").locator(".mark-refused").click();
    await expect(bench.headline).toContainText("Namesakes.twice(long) was not inlined");
    await expect(bench.facts.locator(".everywhere li")).toHaveText([/^✕ Namesakes.pair \(compilation \d+\)/]);
    await line("int pair(").locator(".mark-inlined").click();
    await expect(bench.facts).toContainText("Everywhere Namesakes.twice(int) was considered");
    await expect(bench.facts.locator(".everywhere li")).toHaveText([/^✓/]);
    await expect(page.getByLabel("Compilation", { exact: true })).toContainText("Namesakes.twice(long)");
  });

  await test.step("the Code pane lights one overload's bytecode", async () => {
    await bench.tab("Code");
    await expect(page.getByRole("group", { name: "Bytecode" }).locator(".method")).toHaveText([
      "Namesakes.pair",
      "Namesakes.twice(int)",
    ]);
    await expect(page.getByRole("group", { name: "Bytecode" }).locator(".exact")).toHaveText([/twice\(int\)/]);
  });

  await test.step("a verdict that differs by receiver is mixed, and gives the share that decided", async () => {
    await bench.tab("Inlining");
    expect(await marksOn("int seldom(")).toEqual(["call call-mixed"]);
    await line("int seldom(").locator(".mark-mixed").click();
    await expect(bench.headline).toContainText("Pin.use was inlined");
    await line("int seldom(").locator(".mark-mixed").click();
    await expect(bench.headline).toContainText(/Saw.use was not inlined.*500 of 5,000 calls, against 25%/);
    await line("int third(").locator(".mark-refused").click();
    await expect(bench.headline).toContainText("4,998 calls");
    await expect(bench.headline).not.toContainText("dominates");
  });

  await test.step("two lambdas have two names", async () => {
    await bench.pickCompilation("Namesakes.either");
    for (const number of [1, 2])
      await expect(page.getByRole("tree")).toContainText(`Namesakes$$Lambda$${number}.applyAsInt`);
  });

  await test.step("a line of the library has its file", async () => {
    await bench.pickCompilation("Namesakes.first");
    await expect(page.getByRole("tree")).toContainText(/Inlined at ArrayList\.java:\d+/);
  });

  await test.step("an if and a return lead to their IR and wasm", async () => {
    await bench.pickCompilation("Namesakes.fold");
    await bench.tab("Code");
    for (const [text, ir] of [
      ["if (d % 5", /if v/],
      ["return d - 1", /return v/],
    ]) {
      await line(text).click();
      await expect(page.getByRole("group", { name: "IR" }).locator(".near").last()).toHaveText(ir);
      await expect(page.getByRole("group", { name: "WebAssembly" }).locator(".near").first()).toBeVisible();
    }
  });
});

test("a recursive call that is inlined at one depth only is mixed", async ({ bench, page }) => {
  await bench.start(program("Stairs"));
  await expect(page.locator(".call-mixed")).toHaveText(["ways", "ways"]);
});

test("marks and breakpoints outlive renaming the class and the file", async ({ bench, page }) => {
  await bench.open();
  await bench.pick("new");
  await bench.run(program("Tally")[1]);
  await expect(bench.files.first()).toHaveText("Main.java");
  await expect(page.locator(".mark-osr").first()).toBeVisible();
  await bench.toggleBreakpoint(10);
  await bench.run(undefined, "paused");
  await expect(bench.headline).toContainText("In Tally.main at line 10.");

  await bench.button("Rename Main.java").click();
  await page.getByLabel("Name", { exact: true }).fill("Counting");
  await page.keyboard.press("Enter");
  await expect(bench.files.first()).toHaveText("Counting.java");
  await bench.run(undefined, "paused");
  await expect(page.locator(".current-line")).toContainText("int spins = 0");
});

test("threads are named, each stack can be seen, and locks have owners and waiters", async ({ bench, page }) => {
  await bench.start(program("Crossed"));
  await expect(bench.headline).toContainText("Deadlock");
  await expect(page.locator(".locks li", { hasText: "Fork@" })).toContainText("held by leftwanted by right");
  await expect(page.locator(".locks li", { hasText: "Knife@" })).toContainText("held by rightwanted by left");
  for (const [thread, seat] of [
    ["left", "seat 41"],
    ["right", "seat 42"],
  ]) {
    await page
      .locator(".threads")
      .getByRole("button", { name: new RegExp(`^${thread} `) })
      .click();
    await expect(bench.frames).toContainText(`The stack of ${thread}`);
    await expect(bench.frames).toContainText(seat);
  }

  await bench.tab("Frames");
  await bench.pickEvent("OSR");
  const thread = await bench.headline.locator(".thread-name").textContent();
  expect(["left", "right"]).toContain(thread);
  await expect(bench.timeline.locator(".thread-row .lane-name")).toHaveText(`thread: ${thread}`);
  const tones = await bench.timeline
    .locator(".thread-row g")
    .evaluateAll((all) => all.map((each) => each.className.baseVal));
  expect(new Set(tones).size).toBe(3);
  await bench.press("Next line");
  await expect(bench.headline.locator(".thread-name")).toHaveText(thread);
});

test("variables keep their names in compiled code, and a char and a boolean look like such", async ({ bench }) => {
  await bench.start(program("Tally"));
  await bench.pickEvent("OSR");
  for (let step = 0; step < 12; step++) {
    await bench.press("Next bytecode");
    await expect(bench.headline).toContainText("in the code of compilation");
    await expect(bench.frames.locator(".variable", { hasText: "tally" })).toHaveCount(1);
  }
  await bench.bring(program("Stairs"));
  await bench.toggleBreakpoint(15);
  await bench.run(undefined, "paused");
  for (const text of ["mark 'q'", "isTall true"]) await bench.sees(text);
});

test.describe(() => {
  test.use({ javac: false });

  test("a local that a rebuild had no value for is dead, and not zero", async ({ bench }) => {
    await bench.open();
    await bench.tab("Threads");
    await expect(bench.frames).toContainText("args (dead)");
    await expect(bench.frames).not.toContainText("args null");
  });

  test("every frame in SPARC's ring is in the picture", async ({ bench, page }) => {
    await bench.open("./?lesson=call-sparc&step=2");
    const inRing = (await page.locator(".window text").allTextContents()).filter(Boolean).sort();
    expect(inRing).toEqual(["1", "2", "3", "VM"]);
    for (const text of [
      "4 in use: frames 1–3, VM",
      "VM: its own code",
      "frame 3: call from the VM",
      "frame 2: Windows.main",
    ])
      await bench.sees(text);
  });

  test("a rebuild within a call shows no value for the arguments that were passed", async ({ bench }) => {
    await bench.open();
    const operands = bench.frames.locator(".picture").last().locator(".word", { hasText: "operand" });
    await expect(operands).toHaveText([/operand 0258000000$/, /operand 01000$/]);
    await bench.sees("passed arguments");
  });

  test("the spare half of a long is not taken for a local without a value", async ({ bench }) => {
    await bench.open("./?lesson=call-ppc64");
    await bench.press("SPARC");
    await expect(bench.frames.locator(".word", { hasText: "frame 1's local 1" })).toHaveText([/b 1099511627776$/]);
  });

  test("the fields of a removed object have names", async ({ bench }) => {
    await bench.open("./?lesson=vanishing");
    await bench.sees("p.y 450000");
  });
});
