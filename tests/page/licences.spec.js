import { expect, test } from "./workbench.js";

test("Help leads to every licence", async ({ bench, page }) => {
  await bench.open();
  await bench.press("Help");
  const [tab] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Licences" }).click()]);
  await expect(tab.getByRole("main")).toContainText(/Tag +jdk-\d+.*sun\.misc\.Unsafe/s);
  const source = await tab.getByRole("link", { name: "openjdk-changes.zip" }).evaluate((link) => link.href);
  expect((await (await tab.request.get(source)).body()).includes("java/tools/Patches.java")).toBe(true);
  for (const [name, words] of [
    ["Siphon's licences", ["Permission is hereby granted", "Apache License"]],
    ["OpenJDK's licences", ['"CLASSPATH" EXCEPTION', "Unicode"]],
    ["The JavaScript libraries' licences", ["preact", "@dagrejs/graphlib", "workbox-core", "comlink"]],
    ["The Rust libraries' licences", ["encoding_rs"]],
  ]) {
    await tab.getByRole("link", { name }).click();
    for (const word of words) await expect(tab.getByRole("main")).toContainText(word);
    await tab.getByRole("link", { name: "All the licences" }).click();
  }
});
