import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./workbench.js";

test.use({ javac: true });

const FILES = {
  "twice/assignment.toml": `version = 2
title = "Twice"
locked = ["Main.java"]
[[check]]
name = "It is inlined on SPARC"
hidden = true
settings = { arch = "sparc", arguments = ["100000"] }
inline = { callee = "Twice::of" }
`,
  "twice/starter/Main.java": `void main(String[] args) {
    long sum = 0;
    for (int i = 0, end = Integer.parseInt(args[0]); i < end; i++) sum += Twice.of(i);
    IO.println(sum);
}`,
  "twice/starter/Twice.java": "class Twice { static int of(int i) { return i; } }",
  // The student has left a main method of their own behind.
  "class/ada_700_900_Twice-1.java": `class Twice {
    @org.vmmagic.pragma.NoInline static int of(int i) { return 2 * i; }
    public static void main(String[] args) {}
}`,
};

test("a failure in a grader's report opens at its moment", async ({ bench, page, baseURL }, info) => {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(info.outputPath(name, ".."), { recursive: true });
    writeFileSync(info.outputPath(name), text);
  }
  const [twice, folder, report] = ["twice", "class", "report.html"].map((name) => info.outputPath(name));
  execFileSync("node", [
    "pkg/js/bin.js",
    "grade",
    twice,
    "--class",
    folder,
    "--site",
    baseURL,
    "--format",
    "html",
    "--out",
    report,
  ]);
  expect(readFileSync(report, "utf8")).not.toMatch(/<script|src=/);

  await page.goto(pathToFileURL(report).href);
  await expect(page.getByRole("heading", { name: "ada: 0/1, wrong" })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations.map(({ id }) => id)).toEqual([]);
  await bench.open(await page.getByRole("link", { name: "Show the moment" }).getAttribute("href"));
  await expect(bench.headline).toContainText("Twice.of was not inlined");
  await expect(bench.output).toContainText("9999900000");
  await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
  await expect(bench.notice).toHaveCount(0);
});
