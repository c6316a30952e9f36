import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, main, test, zip } from "./workbench.js";

test.use({ javac: true });

const prints = (text) => main(`System.out.println(${text});`);

/** The class file of one class, from the JDK's own javac. */
function compiled(name, source) {
  const folder = test.info().outputPath(name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/${name}.java`, source);
  execFileSync("javac", [`${folder}/${name}.java`]);
  return readFileSync(`${folder}/${name}.class`);
}

const runnable = (name, members = "") =>
  compiled(name, prints(`"${name} runs"`).replace("Main {", `${name} { ${members}`));
const jar = (name, bytes) => zip({ "META-INF/MANIFEST.MF": `Main-Class: ${name}\n`, [`${name}.class`]: bytes });

test("a class or a second jar is a new program, and a library joins the one that uses it", async ({ bench }) => {
  const util = jar("Util", runnable("Util", "public static int seven() { return 7; }"));
  await bench.start(["Main.java", prints('"source runs"')]);
  await bench.bring(["Lone.class", runnable("Lone")]);
  await expect(bench.output).toHaveText("Lone runs");
  await bench.bring(["first.jar", jar("First", runnable("First"))]);
  await bench.bring(["util.jar", util]);
  await expect(bench.output).toHaveText("Util runs");

  await bench.bring(["Main.java", prints("Util.seven()")]);
  await bench.bring(["util.jar", util]);
  await expect(bench.output).toHaveText("7");
  await expect(bench.notice).toContainText("Added util.jar");

  await bench.bring([
    "lab.zip",
    zip({ "lib/util.jar": util, "src/App.java": prints("Util.seven() + 1").replace("Main", "App") }),
  ]);
  await expect(bench.output).toHaveText("8");
});

test("a Maven zip opens on its main class, finds its resources, and keeps data byte for byte", async ({
  bench,
  page,
}) => {
  const hex = (stream) => `System.out.println(java.util.HexFormat.of().formatHex(${stream}.readAllBytes()));`;
  const reads = ["/items.csv", "/wide.txt", "words.txt"].map((name) =>
    hex(`Main.class.getResourceAsStream("${name}")`),
  );
  await bench.start([
    "shop.zip",
    zip({
      "shop/pom.xml": "<project/>",
      "shop/src/main/java/shop/Cart.java": "package shop; class Cart {}",
      "shop/src/main/java/shop/Main.java": `package shop; ${main(reads.join("\n"))}`,
      "shop/src/main/java/shop/words.txt": "w",
      "shop/src/main/resources/items.csv": "\ufeffa\r\nb\r\n",
      "shop/src/main/resources/wide.txt": new Uint8Array([0xff, 0xfe, 0x68, 0]),
    }),
  ]);
  await expect(bench.output).toHaveText("efbbbf610d0a620d0a fffe6800 77");
  await expect(bench.files).toContainText(["Main.java", "Cart.java"]);
  await expect(bench.files.filter({ hasText: "/" })).toHaveCount(0);
  await expect(bench.files.first()).toHaveAttribute("aria-selected", "true");
  await expect(bench.ownPrograms).toHaveText(["shop"]);

  await bench.tab("items.csv");
  await bench.editor.focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("c");
  await bench.run();
  await expect(bench.output).toContainText("efbbbf610d0a620d0a63");
});

test("a newer file is offered in place of the one of its name", async ({ bench }) => {
  const helper = ["Helper.java", 'class Helper { static String word() { return "café"; } }'];
  await bench.start(["Main.java", prints("Helper.word()")], helper);
  await bench.offer(["Main.java", prints("Helper.word() + 2")]);
  await bench.press("Cancel");
  await expect(bench.editor).not.toContainText("+ 2");
  await bench.offer(["Main (1).java", prints("Helper.word() + 2")]);
  await expect(bench.dialog).toContainText("Replace Main.java?");
  await bench.press("Replace");
  await expect(bench.output).toHaveText("café2");
  await bench.press("Undo");
  await expect(bench.output).toHaveText("café");
  await bench.offer(["Main.java", prints("3")]);
  await bench.press("Open as a new program");
  await expect(bench.files).toHaveText(["Main.java", "Policy"]);
  await expect(bench.ownPrograms).toHaveText(["Main", "Main 2"]);
});

test("undoing a drop keeps what has been typed since", async ({ bench }) => {
  const words = (name, word) => [`${name}.java`, `class ${name} { static String word() { return "${word}"; } }`];
  await bench.start(["Main.java", prints("A.word() + B.word()")], words("A", "a"), words("B", "b"));
  await bench.offer(words("A", "new"), words("B", "new"), words("C", "new"));
  await bench.press("Replace");
  await expect(bench.output).toHaveText("newnew");
  await bench.tab("Main.java");
  await bench.type(prints("A.word() + B.word() + 1"));
  await bench.tab("B.java");
  await bench.type(words("B", "typed")[1]);
  await bench.press("Undo");
  await expect(bench.output).toHaveText("atyped1");
  await expect(bench.files).toHaveText(["Main.java", "A.java", "B.java", "Policy"]);
  await expect(bench.notice).toContainText("Undo left B.java");
});

test("a zip from Windows opens, an unknown encoding is asked about, and a bad file is named", async ({ bench }) => {
  await bench.start([
    "lab.zip",
    zip({
      "lab/Main (1).java": `\ufeff${prints("Helper.word()").replaceAll("\n", "\r\n")}`,
      "lab/Helper.java": 'class Helper { static String word() { return "café"; } }',
      "__MACOSX/lab/._Helper.java": new Uint8Array([0, 5, 22]),
    }),
  ]);
  await expect(bench.output).toHaveText("café");
  await expect(bench.files).toHaveText(["Main.java", "Helper.java", "Policy"]);

  await bench.offer(["Old.java", Buffer.from(prints('"déjà"').replace("Main", "Old"), "latin1")]);
  await bench.press("windows-1252");
  await expect(bench.output).toHaveText("déjà");
  await bench.bring(["Broken.class", "not a class"]);
  await expect(bench.notice).toContainText("Broken.class");
});

test("projects that share only the name of a data file stay apart", async ({ bench }) => {
  const project = (name) => [
    `${name}.zip`,
    zip({ "pom.xml": name, [`src/main/java/${name}.java`]: prints(`"${name}"`).replace("Main", name) }),
  ];
  await bench.start(project("Shop"));
  await bench.bring(project("Zoo"));
  await expect(bench.output).toHaveText("Zoo");
  await expect(bench.ownPrograms).toHaveText(["Shop", "Zoo"]);
});

test("a policy comes back from the program's zip", async ({ bench, page }) => {
  await bench.open("./?lesson=inlining");
  await bench.tab("Policy");
  await page.getByLabel("Let this class decide").check();
  await bench.press("Share");
  const saved = await bench.download("The program, as a zip");
  await bench.button("Close").click();
  await bench.pick("osr");
  await bench.bring(["program.zip", saved]);
  await bench.press("Let it decide");
  await expect(bench.files).toHaveText(["Inlining.java", "Policy ✓"]);
  await bench.pickCompilation("Inlining.work");
  await expect(page.getByRole("tree")).toContainText("it is tiny");
});
