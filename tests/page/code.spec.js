import AxeBuilder from "@axe-core/playwright";
import { expect, main, program, test } from "./workbench.js";

test.use({ javac: true });

const parts = (page) => ({
  column: (name) => page.getByRole("group", { name, exact: true }),
  explanation: page.getByRole("region", { name: "Explanation" }),
  fate: page.getByRole("region", { name: "What became of it" }),
  pass: page.getByLabel("Pass", { exact: true }),
  blocks: page.locator(".basic-block"),
  pickLine: (text) => page.locator(".cm-line", { hasText: text }).click({ position: { x: 4, y: 4 } }),
});

async function isAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).include(".pane").analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

test("the IR explains itself, as a listing and as a graph", async ({ bench, page }) => {
  const { column, explanation, fate, pass, blocks, pickLine } = parts(page);
  const ir = column("IR");
  await bench.start(program("Ledger"));
  await bench.pickCompilation("Ledger.total", -1);
  await bench.tab("Code");

  await test.step("a line leads to the pass that removed its work", async () => {
    await pickLine("new Entry");
    await fate.getByRole("button", { name: /^escape analysis/ }).click();
    await expect(pass.locator("option:checked")).toHaveText(/escape analysis.*−\d/);
    const allocation = ir.locator(".removed.near", { hasText: "new Ledger$Entry" });
    await expect(allocation).toBeInViewport();
    await allocation.hover({ position: { x: 2, y: 2 } });
    await expect(explanation).toHaveText(/Allocates an object.*Price: 12 steps.*This pass removed it/);
    expect(String(await bench.download("SVG"))).toMatch(/line-through[^>]*>− +v\d+ = new Ledger\$Entry/);
    await isAccessible(page);
  });

  await test.step("a value lights its definition and its uses, also by keyboard", async () => {
    await pass.selectOption({ index: 0 });
    await ir.locator(".block", { hasText: "loop" }).locator("[data-value]").last().hover();
    await expect(explanation).toContainText("a value of the variable i, is a block parameter");
    await expect(ir.locator(".defined[data-lit]")).toHaveCount(1);
    await expect(ir.locator("div:has([data-value][data-lit])", { hasText: "load.int" })).toHaveCount(1);
    await page.mouse.move(0, 0);
    await ir.press("Home");
    await expect(explanation).toContainText("The block where this code starts");
    await ir.press("ArrowRight");
    await expect(explanation).toContainText("v0, a value of the variable amounts,");
    await column("Bytecode").getByText("idiv").hover();
    await expect(explanation).toHaveText(/Pops two ints.*ArithmeticException.*18 steps/);
  });

  await test.step("the graph shares the pass, and has loops, counts, exits and dominators", async () => {
    await bench.tab("Graph");
    await expect(pass.locator("option:checked")).toHaveText(/parsing/);
    await expect(page.locator(".arrow.back").first()).toBeAttached();
    await expect(page.locator(".exits").first()).toHaveText(/▽\d/);
    const labels = await page.locator(".edge-label").allTextContents();
    const [ends, rare, usual, turns] = labels.map((it) => Number(it.replace(/\D/g, ""))).sort((a, b) => a - b);
    expect([turns / ends, usual / rare].map(Math.round)).toEqual([40, 3]);
    await pickLine("sum -= entry");
    await expect(column("Block")).toContainText("sub.int");
    await page.getByLabel("Dominators").check();
    await expect(page.locator(".arrow.dominates")).toHaveCount((await blocks.count()) - 1);
    await expect(page.locator(".dominator")).toContainText(["b0 entry", "loop", "line 11"]);
    expect(String(await bench.download("SVG"))).toContain("b0 entry");
    await isAccessible(page);
  });

  await test.step("no block moves from pass to pass", async () => {
    const [seen, passes] = [new Map(), await pass.locator("option").count()];
    for (let index = 0; index < passes; index++) {
      await pass.selectOption({ index });
      for (const [id, place] of await blocks.evaluateAll((all) =>
        all.map((it) => [it.id, it.getAttribute("transform")]),
      )) {
        expect(place).toBe(seen.get(id) ?? place);
        seen.set(id, place);
      }
    }
    expect(new Set(seen.values()).size).toBe(seen.size);
    expect(seen.size).toBeGreaterThan(await blocks.count());
  });
});

test("any method's bytecode is shown, with its frame, though nothing was compiled", async ({ bench, page }) => {
  const { column, explanation, pickLine } = parts(page);
  const [name, text] = program("Ledger");
  await bench.start([name, text.replace("6000", "1")]);
  await bench.tab("Code");
  await bench.tab("Bytecode");
  await pickLine('"hello"');
  await expect(page.getByLabel("Class", { exact: true }).locator("option:checked")).toHaveText(/Unused \(not loaded\)/);
  await pickLine("new Entry");
  await column("Bytecode").getByText("getstatic").hover();
  await expect(column("Constant pool").locator(".exact")).toHaveText(/Fieldref Ledger\.scale:I/);
  await expect(bench.pane).toContainText("Ledger.total is not on the running thread's stack");

  await page.getByLabel("Class", { exact: true }).selectOption({ label: "Object (java.lang)" });
  await page.getByLabel("Method", { exact: true }).selectOption({ label: "hashCode()" });
  await expect(column("Bytecode")).toContainText("This method is native");

  await bench.toggleBreakpoint(23);
  await bench.run(undefined, "paused");
  await bench.tab("Code");
  for (const stack of ["empty", "40 long", "2 long40 long", "42 long"]) {
    await expect(column("Frame")).toContainText(`top first${stack}Locals`);
    await bench.press("Next bytecode");
  }
  await expect(column("Frame")).toContainText("3 second = 42");
  await expect(explanation).toContainText("Next (▸): Pushes the int 40");
  expect(String(await bench.download("SVG"))).toMatch(/bipush 40.*second = 42.*Methodref/s);
  await isAccessible(page);
});

test("a graph of hundreds of blocks leads to the block of a line", async ({ bench, page }) => {
  const { column, blocks, pickLine } = parts(page);
  const tests = Array.from({ length: 150 }, (_, k) => `if ((i + ${k}) % 3 == 0) a += ${k + 1}; else b ^= ${k + 1000};`);
  const members = `static int a, b; static void big(int i) {\n${tests.join("\n")}\n}`;
  await bench.start(["Main.java", main("for (int i = 0; i < 6000; i++) big(i);", members)]);
  await bench.pickCompilation("Main.big");
  await bench.tab("Code");
  await bench.tab("Graph");
  expect(await blocks.count()).toBeGreaterThan(450);
  await pickLine("b ^= 1009");
  await expect(page.locator(".basic-block[aria-selected=true]")).toBeInViewport();
  await expect(column("Block")).toContainText(/add.int v0\S*, 9/);
  await page.getByRole("navigation", { name: "Neighbouring blocks" }).getByRole("button").last().click();
  await expect(column("Block")).toContainText(/xor.int v\S*, 1009/);
});
