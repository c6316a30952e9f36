// A lecturer's own course, from a real `siphon serve --course`.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import AxeBuilder from "@axe-core/playwright";
import { startHost } from "./host.js";
import { test as base, expect } from "./workbench.js";

const SIPHON = "pkg/js/bin.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  serve: async ({}, use) => {
    const servers = [];
    await use(async (...words) => {
      const server = spawn(process.execPath, [SIPHON, "serve", ...words], { stdio: ["ignore", "pipe", "ignore"] });
      servers.push(server);
      const [line] = await once(createInterface(server.stdout), "line");
      const address = /http:\S+/.exec(line)[0];
      return { address, port: new URL(address).port, stop: () => server.kill() && once(server, "exit") };
    });
    for (const server of servers) server.kill();
  },
});

test.use({ viewport: { width: 1093, height: 614 }, deviceScaleFactor: 1.25 });

/** A folder with these files, which a test may go on to change. */
function folderWith(files, name = "course") {
  const path = test.info().outputPath(name);
  const write = (changed) => {
    for (const [file, text] of Object.entries(changed)) {
      mkdirSync(join(path, file, ".."), { recursive: true });
      writeFileSync(join(path, file), text);
    }
  };
  mkdirSync(path, { recursive: true });
  write(files);
  return { path, write };
}

/** A lesson `intro` that prints a word. */
const intro = (word, steps = '[[step]]\ntext = "One."\n[[step]]\ntext = "Two."') => ({
  "intro/Main.java": `class Main {\n  public static void main(String[] a) {\n    System.out.print("${word}");\n  }\n}\n`,
  "intro/lesson.toml": `version = 1\ntitle = "On ${word}"\n${steps}\n`,
});

function siphon(...words) {
  return spawnSync(process.execPath, [SIPHON, ...words], { encoding: "utf8" });
}

const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const isSelected = (page, name) => expect(tab(page, name)).toHaveAttribute("aria-selected", "true");
const guideOf = (page) => page.getByRole("region", { name: "Lesson text" });

/** Expects an outline round an element, or within it. */
async function expectOutlineOn(page, locator) {
  const [box, outline] = [await locator.boundingBox(), await page.locator(".outlines span").first().boundingBox()];
  const [x, y] = [outline.x + outline.width / 2, outline.y + outline.height / 2];
  expect([x > box.x, x < box.x + box.width, y > box.y, y < box.y + box.height]).toEqual([true, true, true, true]);
}

test.describe(() => {
  test.use({ javac: true });

  test("a step may point at anything, and leaves nothing to the next", async ({ bench, page, serve }) => {
    const { address } = await serve("--course", "tests/page/course", "--port", "0");
    const guide = guideOf(page);
    const step = async (number) => {
      await bench.press(`Step ${number}`);
      await expect(guide.locator(".lacking")).toBeEmpty();
    };
    await bench.open(address);
    await expect(page).toHaveTitle("Shops and tills · Siphon");
    await expect(bench.output).toHaveText("tea Monday 1916648 open");
    await isSelected(page, "Till.java");
    await expectOutlineOn(page, page.locator(".word", { hasText: "pence 35" }));
    await bench.press("Next bytecode");
    await expect(page.locator(".outlines span")).toHaveCount(0);

    await step(3);
    await expect(bench.pane.locator(".caption")).toContainText(/^1\//);
    await expect(bench.frames.locator(".picture")).toHaveCount(2);
    await expect(page.getByLabel("Compact")).not.toBeChecked();
    await expect(page.getByLabel("JDK", { exact: true })).toBeChecked();
    await expect(bench.editor).toBeHidden();

    await step(4);
    await expect(page.locator(".unusual")).toHaveText("-XX:-Inline");
    await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
    await expect(bench.pane).toContainText("int[]");
    await expect(bench.editor).toBeVisible();
    await bench.press("Back");
    await expect(page.getByLabel("Compact")).toBeChecked();
    await expect(bench.frames.locator(".picture")).toHaveCount(1);

    await step(5);
    await expect(page.locator(".unusual")).toBeEmpty();
    await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "false");
    await expectOutlineOn(page, bench.pane.locator("[data-line]", { hasText: "i2l" }));
    await expect(bench.pane).toContainText("length");

    await step(6);
    await expect(page.getByLabel("Pass", { exact: true }).locator(":checked")).toContainText("strength reduction");
    await expect(page.getByLabel("Dominators")).toBeChecked();
    await expect(bench.pane).toContainText("Line 14 has");
    await step(7);
    await expect(bench.pane.locator(".range.picked").first()).toContainText("total");
    await step(8);
    await expect(bench.pane).toContainText("The stack of clerk");
    await bench.press("Step 9");
    await page.getByLabel("Your guess").fill("the INTERPRETED one");
    await bench.press("Check");
    await expect(guide).toContainText("✓ Right");
    await expect(bench.pane.getByRole("columnheader").last()).toContainText("-Xint");

    await step(10);
    await isSelected(page, "Allocation");
    await expectOutlineOn(page, bench.output);
    await expect(guide.locator("td del")).toHaveText("dear");
    await expect(guide.locator("td").last()).toHaveText("~1 or ~2");
    await expect(guide.locator("blockquote")).toContainText("[no link](javascript:alert(1)) <b>x</b> ![y](y.png)");
    await expect(guide.getByRole("link", { name: "a page" })).toHaveAttribute("href", "manual/heap.html");
    await expect(guide.locator("li br, li li, hr")).toHaveCount(3);
    await guide.getByRole("link", { name: "link", exact: true }).click();
    await expect(bench.pane).toContainText("never on a Sunday");
    await expect(bench.output).toHaveText("50000 flagged");

    await bench.press("Previous assignment");
    await expect(bench.menu).toHaveValue("inline-a-call");
    await bench.press("Previous lesson");
    await bench.press("Step 8");
    await bench.tab("Main.java");
    await bench.run(readFileSync("tests/page/course/every-key/Main.java", "utf8").replace('"clerk"', '"cook"'));
    await expect(guide).toContainText('There is no thread "clerk" at this moment.');
  });

  test("a prediction is covered until it is answered, and the contents remember", async ({ bench, page, serve }) => {
    const { address } = await serve("--course", "tests/page/course", "--port", "0");
    const guide = guideOf(page);
    const expectAccessible = async () => expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await bench.open(`${address}?lesson=every-key&step=2`);
    expect(await page.locator("body").textContent()).not.toMatch(/inlined|Monday 19|Finished after/i);
    const marks = page.locator(".editor .mark");
    await expect(marks).toHaveCount(0);
    expect(await guide.locator(".guide-text").evaluate((text) => text.scrollHeight - text.clientHeight)).toBe(0);
    expect((await page.locator(".editor").boundingBox()).height).toBeGreaterThan(240);
    expect((await page.locator(".dots").boundingBox()).height).toBeLessThan(30);
    await expectAccessible();

    await page.getByRole("button", { name: "It leaves the call" }).press("Enter");
    await expect(guide).toContainText("✕ Not quite");
    await expect(guide.locator(".guide-text")).toBeFocused();
    await expect(bench.headline).toContainText("Till.price(int) was inlined");
    await expect(marks).not.toHaveCount(0);
    await bench.reload();
    await expect(guide).toContainText("✕ Not quite");

    await bench.press("Step 10");
    await bench.press("Next assignment");
    await bench.press("Run the checks");
    const [score] = /\d+ of \d+ points/.exec(await page.locator(".checks h2").textContent());
    await bench.press("Next lesson");
    await expect(bench.menu.locator("optgroup[label='Week 2'] option")).toHaveText([/^2. A policy/, /^3\. /]);

    await bench.open(`${address}?contents`);
    const entries = bench.dialog.getByRole("listitem");
    await expect(entries).toContainText(["2 of 10 steps seen", score, "✓ Finished", "3. "]);
    await expect(bench.dialog).toContainText("The first week.");
    await expectAccessible();
    await bench.dialog.getByRole("button", { name: "Go on with" }).click();
    await expect(bench.menu).toHaveValue("osr");
    await bench.press("Contents");
    await bench.press("Reset my progress…");
    await bench.press("Yes, reset it");
    await expect(bench.dialog).toContainText("0 of 4 done");
    await bench.open(`${address}?lesson=every-key&step=2`);
    await expect(bench.button("Show me")).toBeVisible();
  });

  test("two courses on one host keep their work apart, and a lesson that cannot be fetched says so", async ({
    bench,
    page,
    baseURL,
  }) => {
    const site = test.info().outputPath("site");
    for (const word of ["tea", "milk"]) {
      const course = folderWith({ ...intro(word), "course.toml": 'version = 1\nkeep = ["osr"]' }, word);
      expect(siphon("site", join(site, word), "--course", course.path).status).toBe(0);
    }
    const host = Object.assign(await startHost(), { folder: site });
    const [tea, milk] = ["tea", "milk"].map((word) => `${host.address}${word}/index.html`);
    await bench.open(`${tea}?lesson=osr`);
    await bench.typeAtTop("// shared\n");
    await bench.pick("intro");
    await bench.press("Next");
    await bench.typeAtTop("// about tea\n");

    await bench.open(milk);
    await expect(bench.editor).toContainText("milk");
    await expect(bench.editor).not.toContainText("// about tea");
    await bench.pick("osr");
    await expect(bench.editor).toContainText("// shared");
    await bench.pick("intro");
    await expect(bench.output).toHaveText("milk");
    await expect(guideOf(page)).toContainText("One.");
    await expect(bench.ownPrograms).toHaveText(["On tea"]);
    await bench.menu.selectOption({ label: "On tea" });
    await expect(bench.editor).toContainText("// about tea");

    // The other course's lesson has only been looked at, and is not listed.
    await bench.open(tea);
    await expect(bench.menu).toHaveValue("intro");
    await expect(bench.editor).toContainText("// about tea");
    await expect(bench.ownPrograms).toHaveCount(0);
    host.stop();

    for (const [files, message] of [
      ["**/assets/course/*", "Could not load the lesson"],
      ["**/course.json", "Could not load the course"],
    ]) {
      await page.route(files, (request) => request.abort());
      await page.goto(`${baseURL}?lesson=osr`);
      await expect(bench.notice).toContainText(message);
      await page.unroute(files);
    }
    await bench.reload();
    await expect(bench.menu).toHaveValue("osr");
    await expect(bench.ownPrograms).toHaveCount(0);
  });
});

test("the page follows a course from its empty folder on", async ({ bench, page, serve }) => {
  const course = folderWith({ "course.toml": "version = 1" });
  const server = await serve("--course", course.path, "--port", "0");
  const [guide, mistakes] = [guideOf(page), page.getByRole("region", { name: "Mistakes in the course" })];
  await page.goto(`${server.address}?contents`);
  await expect(bench.dialog).toContainText("no lessons or assignments yet");
  await bench.button("Close").click();

  course.write(intro("tea"));
  await expect(bench.output).toHaveText("tea");
  await expect(bench.ownPrograms).toHaveCount(0);
  await bench.press("Next");
  course.write(intro("milk", 'input = "x"\n[[step]]\ntext = "One."\n[[step]]\ntext = "Second."\nflags = "-Xint"'));
  await expect(guide).toContainText("Second.");
  await expect(bench.output).toHaveText("milk");
  await expect(page.locator(".unusual")).toHaveText("-Xint");

  course.write({ "intro/Main.java": "class Main {\n  int x = missing;\n}\n" });
  await expect(mistakes).toContainText(/Main\.java:2: /);
  await expect(bench.output).toHaveText("milk");
  course.write(intro("water"));
  await expect(mistakes).toBeHidden();
  await expect(bench.output).toHaveText("water");
  await expect(page.locator(".unusual")).toBeEmpty();

  await bench.typeAtTop("// mine\n");
  course.write(intro("juice"));
  await expect(bench.notice).toContainText("those edits hide the files in its folder");
  await bench.press("Show the folder's files");
  await expect(bench.output).toHaveText("juice");
  await server.stop();
  await expect(mistakes).toContainText("not answering");
});

test("an assignment follows its folder, also when an edit is undone", async ({ page, serve }) => {
  const course = folderWith({});
  cpSync("templates/course/assignments", join(course.path, "assignments"), { recursive: true });
  const file = "assignments/first-assignment/assignment.toml";
  const text = readFileSync(join(course.path, file), "utf8");
  await page.goto((await serve("--course", course.path, "--port", "0")).address);
  const title = page.getByRole("region", { name: "Assignment" }).getByRole("heading").first();
  const first = await title.textContent();
  course.write({ [file]: text.replace(first, "Another title") });
  await expect(title).toHaveText("Another title");
  course.write({ [file]: text });
  await expect(title).toHaveText(first);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  const keptLessons = (page) =>
    page.evaluate(async () => {
      const files = await (await caches.open((await caches.keys())[0])).keys();
      return files.flatMap(({ url }) => /assets\/course\/(\w+)/.exec(url)?.[1] ?? []).sort();
    });

  test("a course that is published again arrives at the next visit, and works offline", async ({ bench, page }) => {
    const course = folderWith({ ...intro("tea"), "course.toml": 'version = 1\nkeep = ["osr"]' });
    const host = Object.assign(await startHost(), { folder: test.info().outputPath("site") });
    const publish = () => expect(siphon("site", host.folder, "--course", course.path).status).toBe(0);
    publish();
    await bench.open(`${host.address}?lesson=intro`);
    await isKept(page);
    expect(await keptLessons(page)).toEqual(["intro", "osr"]);

    course.write(intro("milk"));
    rmSync(join(course.path, "course.toml"));
    publish();
    await bench.reload();
    await expect(bench.output).toHaveText("milk");
    await expect.poll(() => keptLessons(page)).toEqual(["intro"]);
    host.stop();
    await bench.reload();
    await expect(bench.output).toHaveText("milk");
  });

  test("a worker that an earlier server left does not hide a live course", async ({ bench, page, serve }) => {
    const plain = await serve("--port", "0");
    await bench.open(plain.address);
    await isKept(page);
    await plain.stop();
    await serve("--course", folderWith(intro("tea")).path, "--port", plain.port);
    await page.reload();
    await expect(bench.output).toHaveText("tea");
    await expect
      .poll(() => page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length))
      .toBe(0);
  });
});

test("siphon check --browser tells what a step does not show, with its line", () => {
  const steps = `[[step]]
text = "It prints \`nowhere\`.${"\\n\\nAnd more.".repeat(20)}"
shows = ["tea", "coffee"]
point = ["println"]`;
  const course = folderWith(intro("tea", steps));
  course.write({ "intro/Main.java": `// ${"long ".repeat(20)}\n${intro("tea")["intro/Main.java"]}` });
  const { status, stdout } = siphon("check", course.path, "--browser", `${process.env.CHROMIUM} --no-sandbox`);
  expect(stdout).toContain('lesson.toml:5: "coffee" is not in the pictures or the output');
  expect(stdout).toContain('lesson.toml:6: This step points at "println"');
  expect(stdout).toMatch(/warning: .*lesson.toml:4: the text has to be scrolled/);
  expect(stdout).toMatch(/warning: .*the text names `nowhere`/);
  expect(stdout).toMatch(/warning: .*wraps: \/\/ long/);
  expect(stdout).toContain("2 mistakes");
  expect(status).toBe(1);
});
