import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import { expect, main, test, zip } from "./workbench.js";

test.use({ javac: true });

const TOML = `version = 1
title = "Greet"
text = "Say hello."
locked = ["Main.java"]
[[check]]
name = "It greets"
output = "hello"
[[check]]
name = "SECRET check"
hidden = true
output = "hello"
`;
const word = (text) => `class Word { static String get() { return "${text}"; } }`;
const FOLDER = {
  "greet/assignment.toml": TOML,
  "greet/starter/Main.java": main("System.out.println(Word.get());"),
  "greet/starter/Word.java": word("todo"),
  "greet/solution/Word.java": `${word("hello")} // SECRET solution`,
};

/** All the text that a link carries, its handout unpacked. */
function textIn(link) {
  const shared = JSON.parse(inflateSync(Buffer.from(link.split("#v2.")[1], "base64url")));
  const handout = Object.values(unzipSync(Buffer.from(shared.assignment.base64, "base64url"))).map((it) =>
    strFromU8(it),
  );
  return JSON.stringify([shared, handout]);
}

test("an assignment is failed, looked into, passed and saved", async ({ bench, page }) => {
  await bench.open("./?assignment=inline-a-call");
  await bench.press("Run the checks");
  await page.locator(".failed").getByRole("button", { name: "Show the moment" }).first().click();
  await expect(bench.headline).toContainText("was not inlined");

  await bench.tab("Hex.java");
  const solution = readFileSync("lessons/assignments/inline-a-call/solution/Hex.java", "utf8");
  await bench.type(solution);
  await bench.tab("Checks");
  // Neither of these may end the other.
  await bench.button("Run the checks").click();
  await bench.run();
  await bench.tab("Checks");
  await expect(page.locator(".checks h2")).toHaveText(/^(\d+) of \1 points/);
  await bench.typeAtTop(" ");
  await bench.button("Run").click();
  await bench.press("Run the checks");
  await bench.phase("ended");
  await expect(page.locator(".checks h2")).toHaveText(/^(\d+) of \1 points $/);
  expect(strFromU8(unzipSync(await bench.download("Save the submission"))["Hex.java"])).toBe(` ${solution}`);
});

test("the moment of a SPARC check is shown with SPARC pressed", async ({ bench, page }) => {
  await page.goto("./?assignment=predict-a-frame");
  await giveId(bench, "ada");
  await bench.press("Run the checks");
  await page.locator(".checks li", { hasText: "SPARC: fee" }).getByRole("button").click();
  await expect(page.locator("[data-arch=sparc]").first()).toBeVisible();
  await expect(bench.button("SPARC")).toHaveAttribute("aria-pressed", "true");
});

test("only a handout reaches a link, whatever was dropped", async ({ bench, page }) => {
  await bench.open();
  const loose = [
    ["assignment.toml", TOML],
    ...["Main", "Word"].map((name) => [`${name}.java`, FOLDER[`greet/starter/${name}.java`]]),
  ];
  for (const files of [[["greet.zip", zip(FOLDER)]], loose]) {
    await bench.bring(...files);
    await bench.type(word("my try"));
    await bench.press("Share");
    await expect(page.getByLabel("Link")).toHaveCount(0);
    await bench.button("Close").click();
    const [starter, work] = [
      textIn(await bench.link("The starter, as students get it")),
      textIn(await bench.link("My present work")),
    ];
    expect(starter + work).toContain("It greets");
    expect(starter + work).not.toContain("SECRET");
    expect([starter, work].map((text) => text.includes("my try"))).toEqual([false, true]);
  }

  await bench.pick("new");
  await bench.button("New file").click();
  await page.getByLabel("Name", { exact: true }).fill("notes.toml");
  await page.keyboard.press("Enter");
  await expect(bench.editor).toBeEmpty();
  await bench.type(TOML);
  await bench.press("Share");
  await expect(bench.dialog).toContainText("notes.toml may hold hidden checks");
  await expect(page.getByLabel("Link")).toHaveCount(0);
});

test("a course link leads back to the student's work, and a revised handout updates all but that", async ({
  bench,
  receiver,
}) => {
  await bench.start(["greet.zip", zip(FOLDER)]);
  const link = await bench.link("The starter, as students get it");
  await receiver.open(link);
  await receiver.run(word("mine"));
  await receiver.pick("osr");
  await receiver.open(link);
  await expect(receiver.output).toHaveText("mine");

  const revised = {
    ...FOLDER,
    "greet/starter/Main.java": main('System.out.println(Word.get() + "!");'),
    "greet/starter/hint.txt": "",
  };
  await receiver.bring(["greet.zip", zip(revised)]);
  await expect(receiver.notice).toContainText("Your work in Word.java is kept");
  await receiver.reload();
  await expect(receiver.output).toHaveText("mine!");
  await expect(receiver.files).toHaveText(["Main.java", "Word.java", "hint.txt"]);
  await expect(receiver.ownPrograms).toHaveText(["Greet"]);

  await receiver.open(link);
  await expect(receiver.notice).toContainText("an earlier handout");
  await expect(receiver.output).toHaveText("mine!");

  await receiver.bring([
    "other.zip",
    zip({ "assignment.toml": TOML.replace("Main.java", "Else.java"), "starter/Else.java": "void main() {}" }),
  ]);
  await expect(receiver.ownPrograms).toHaveText(["Greet", "Greet 2"]);
});

test("a revision of a file that the student has changed is merged in, or else shown beside it", async ({ bench }) => {
  const lines = (first, last) => `${first}\n\n\n\n${word("todo")}\n\n\n\n${last}\n`;
  const handout = (text) => ["greet.zip", zip({ ...FOLDER, "greet/starter/Word.java": text })];
  await bench.start(handout(lines("// start", "// end")));
  await bench.type(lines("// my start", "// end"));
  await bench.bring(handout(lines("// start", "// a new end")));
  await expect(bench.editor).toContainText(/my start.*a new end/);
  await bench.bring(handout(lines("// a new start", "// a new end")));
  await expect(bench.editor).toContainText("my start");
  await expect(bench.notice).toContainText('see "Greet (new starter)"');

  await bench.bring(["Main.java", main("System.out.println(1);")]);
  await expect(bench.output).toHaveText("1");
});

const VARIED = {
  "assignment.toml": `version = 2
title = "Varied"
text = "Print {{n}}."
locked = ["Main.java"]
[variant]
seed = "autumn"
n = { from = 100000, to = 999999 }
probe = ["SECRET1", "SECRET2"]
[[question]]
key = "size"
text = "How many **bytes**?"
[[question]]
key = "kind"
text = "Which kind?"
choices = ["Young", "Old"]
[[question]]
key = "holders"
text = "What may hold a local?"
choices = ["The heap", "A register, if one is free", "A word"]
several = true
[[check]]
name = "It prints"
needs = ["SECRET check"]
output = "{{n}}"
[[check]]
name = "Size"
answer = { question = "size", is = 4096 }
[[check]]
name = "Holders"
answer = { question = "holders", is = ["b", "c"] }
[[check]]
name = "Frame"
frame = { answer = "value", file = "Main.java", line = 4, visit = 3, variable = "i" }
[[check]]
name = "SECRET check"
hidden = true
answer = { question = "kind", is = "Old" }
`,
  "starter/Main.java": main("int n = {{n}} - 10;\nfor (int i = 0; i < 5; i++)\nn += i;\nSystem.out.println(n);"),
  "hidden/Driver.java": "// SECRET {{probe}}",
  "shortcuts/a/Main.java": "// SECRET",
};

async function giveId(bench, id) {
  await bench.dialog.getByLabel("Your student id").fill(id);
  await bench.page.keyboard.press("Enter");
  await expect(bench.pane).toContainText(`This is the variant for ${id}.`);
  await bench.settled();
  await bench.phase("ended");
}

test("a student is asked for their id once, and a link to the starter asks the next", async ({ bench, receiver }) => {
  await bench.open();
  await bench.offer(["varied.zip", zip(VARIED)]);
  await giveId(bench, "ada");
  const own = await bench.output.textContent();
  await expect(bench.page.getByRole("region", { name: "Assignment" })).toContainText(`Print ${own.trim()}.`);
  await expect(bench.pane).toContainText("Its points also depend on a hidden check.");
  const [starter, work] = [await bench.link("The starter, as students get it"), await bench.link("My present work")];
  expect(textIn(starter) + textIn(work)).not.toContain("SECRET");
  expect(textIn(starter)).not.toContain(own.trim());

  await bench.open(starter);
  await bench.reload();
  await expect(bench.output).toHaveText(own);
  await bench.bring(["varied.zip", zip({ ...VARIED, "starter/hint.txt": "{{n}}" })]);
  const submission = unzipSync(await bench.download("Save the submission"));
  expect(["student-id.txt", "hint.txt"].map((name) => strFromU8(submission[name]))).toEqual(["ada\n", own.trim()]);

  await receiver.page.goto(starter);
  await giveId(receiver, "grace");
  await expect(receiver.output).not.toHaveText(own);
  await expect(receiver.notice).toHaveCount(0);
  await receiver.button("Change the id").click();
  await giveId(receiver, "ADA");
  await receiver.reload();
  await expect(receiver.output).toHaveText(own);
  await receiver.open(work);
  await receiver.tab("Checks");
  await expect(receiver.pane).toContainText("This is the variant for ada.");
});

test("the questions are a form for answers.toml, and a frame question leads to its line", async ({ bench, page }) => {
  await bench.open();
  await bench.offer(["varied.zip", zip(VARIED)]);
  await giveId(bench, "ada");
  const size = page.getByRole("textbox", { name: "How many bytes?" });
  await size.pressSequentially("4,096");
  for (const choice of ["Young", "Old", "A word", "A register, if one is free"]) {
    await bench.pane.getByLabel(choice, { exact: true }).check();
  }
  await bench.tab("answers.toml");
  await expect(bench.editor).toContainText(
    /size = "4,096".*kind = "Old".*holders = \["A register, if one is free","A word"]/,
  );
  await bench.press("Run the checks");
  await expect(page.locator(".checks .passed h3")).toHaveText([/It prints/, /Size/, /Holders/]);
  await bench.sees("3 of 4 points");
  await expect(bench.button("Show the moment")).toHaveCount(2);

  await bench.type("holders = [a, c] # a guess\nkind = middle\nsize = 12");
  await expect(size).toHaveValue("12");
  await expect(bench.pane.getByRole("checkbox", { checked: true })).toHaveCount(2);
  await expect(bench.pane).toContainText('Your file has "middle"');
  await bench.pane.getByLabel("The heap").uncheck();
  await expect(bench.editor).toContainText('holders = ["A word"] # a guess');
  await bench.type('size = "12');
  await expect(bench.pane).toContainText("answers.toml:1:");

  await page.locator(".failed").getByRole("button").click();
  await bench.settled();
  await expect(bench.headline).toContainText(/(line |Main\.java:)4\b/);
  await expect(bench.frames).toContainText(/local 2\s*i\s*2/);
});
