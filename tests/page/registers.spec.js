import { expect, program, test } from "./workbench.js";

test.use({ javac: true });

test("the chart accounts for each variable, follows a pause, and spills when registers are taken away", async ({
  bench,
  page,
  receiver,
}) => {
  await bench.start(program("Mixer"));
  const printed = await bench.output.textContent();
  await bench.pickCompilation("Mixer.mix");
  await bench.tab("Code");
  await bench.tab("Registers");
  const variable = (name) => bench.facts.getByRole("button", { name: new RegExp(`^${name} `) }).last();
  const explanation = page.locator(".explanation");
  await expect(variable("scale")).toContainText("constant 12");
  await expect(variable("unread")).toContainText("dead");
  await expect(variable("p")).toContainText("removed object");

  await variable("kept").click();
  await expect(explanation).toContainText(/kept is in spill slot.*live across:Mixer.opaque at line 14/);
  await expect(page.locator(".is-call.blamed")).toHaveCount(1);
  await expect(page.locator(".ranges .line.lit text")).toHaveText("12");
  expect(String(await bench.download("SVG"))).toContain(">kept</text>");

  await expect(page.locator(".range.no-register")).toHaveCount(0);
  await page.getByLabel("Registers of each kind").selectOption("2");
  await expect(page.locator(".range.no-register").first()).toBeAttached();
  await expect(bench.output).toHaveText(printed);
  await variable("v").click();
  await expect(explanation).toContainText(/no general register was free.*result in \w+u in \w+/);

  for (let steps = 0; steps < 3; steps++) await bench.press("Next bytecode");
  await expect(page.locator(".ranges .next")).toBeAttached();
  await expect(explanation).toContainText(/Live now.*b in /);

  await receiver.open(await bench.link());
  await receiver.press("Settings");
  await expect(receiver.dialog.getByLabel("Registers of each kind")).toHaveValue("2");
});
