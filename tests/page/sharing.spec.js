import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { expect, main, program, test } from "./workbench.js";

const contentsOf = (link) => JSON.parse(inflateSync(Buffer.from(link.split("#v2.")[1], "base64url")));
const linkTo = (shared) => `./#v2.${deflateSync(JSON.stringify(shared)).toString("base64url")}`;

test("a link brings back the program, its settings and a pause, embedded too", async ({ bench, receiver }) => {
  await bench.open("./?lesson=call-sparc");
  await bench.press("Next line");
  const [moment, picture] = [await bench.headline.textContent(), await bench.frames.locator(".ring").textContent()];
  const link = await bench.link();
  expect(contentsOf(link).moment).toMatchObject({
    event: { kind: "class-load", subject: "Windows" },
    pause: { line: 6 },
  });

  for (const address of [link.replace("#", "?embed#"), link]) {
    await receiver.open(address);
    await expect(receiver.headline).toHaveText(moment);
    await expect(receiver.frames.locator(".ring")).toHaveText(picture);
    await expect(receiver.button("Share")).toHaveCount(address === link ? 1 : 0);
  }
});

test("a link names its event by what happened, with the stage, and says if that does not happen", async ({
  bench,
  receiver,
}) => {
  await bench.open();
  await bench.page.getByRole("slider", { name: "Stage" }).press("ArrowLeft");
  const link = await bench.link();
  await receiver.open(link);
  await expect(receiver.page.locator(".caption")).toContainText("3/4");
  await expect(receiver.headline).toHaveText(await bench.headline.textContent());

  const shared = contentsOf(link);
  expect(shared.moment.event).toMatchObject({
    kind: "deopt",
    subject: expect.stringContaining("Shapes::total(I)J"),
    occurrence: 1,
  });
  await receiver.open(linkTo({ ...shared, moment: { event: { ...shared.moment.event, occurrence: 9 } } }));
  await expect(receiver.notice).toContainText("does not happen in this run");
});

test.describe(() => {
  test.use({ javac: true });

  test("a link keeps its moment after an edit, and leads back to the receiver's own work", async ({
    bench,
    receiver,
  }) => {
    await bench.start(program("Tally"));
    await bench.toggleBreakpoint(7);
    await bench.run(undefined, "paused");
    await bench.press("Continue");
    await bench.typeAtTop("// a new line\n");
    const link = await bench.link();
    await receiver.open(link);
    await expect(receiver.headline).toContainText("In Tally.main at line 8.");
    await receiver.sees("i 4");

    await receiver.typeAtTop("// mine\n");
    await receiver.open(link);
    await expect(receiver.editor).toContainText("// mine");
    await receiver.press("Open the link's own version");
    await expect(receiver.editor).not.toContainText("// mine");
    await expect(receiver.ownPrograms).toHaveText(["Shared: Tally", "Shared: Tally 2"]);
  });

  test("a long link has a warning, and one too long is refused", async ({ bench, page }) => {
    const noise = (outputLength) => createHash("shake256", { outputLength }).update("seed").digest();
    await bench.start(["Main.java", main("")], ["some.bin", noise(20_000)]);
    await bench.press("Share");
    await expect(bench.dialog).toContainText(/This link has [\d,]+ characters/);
    await bench.button("Close").click();
    await bench.bring(["much.bin", noise(1_000_000)]);
    await bench.press("Share");
    await expect(bench.dialog).toContainText("too large for a link");
    await expect(page.getByLabel("Link")).toHaveCount(0);
  });

  test("an embed's edits go along to Siphon", async ({ bench, context, watch }) => {
    await bench.open("./?embed&lesson=osr");
    await bench.type(main("System.out.println(41 + 1);"));
    const [tab] = await Promise.all([context.waitForEvent("page"), bench.button("Open in Siphon").click()]);
    await expect((await watch(tab)).output).toHaveText("42");
  });
});
