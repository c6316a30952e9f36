// A lecturer's own course, with nothing but the installed package.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { bin, checkout, folderWith, read, run, start, succeed } from "./installed.mjs";

const PROGRAM = `public class Main {
    static int twice(int n) {
        return 2 * n;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 50_000; i++) sum += twice(i);
        System.out.println(sum);
    }
}
`;
const lesson = (steps = '[[step]]\ntext = "Look."', title = "A lesson") =>
  `version = 1\ntitle = "${title}"\n${steps}\n`;
const lessonAt = (folder, toml = lesson()) => ({ [`${folder}/lesson.toml`]: toml, [`${folder}/Main.java`]: PROGRAM });
const check = (folder, course = "c") => run(folder, [bin, "check", course]);

function started() {
  const folder = folderWith();
  succeed(folder, [bin, "new", "c"]);
  return folder;
}

function change(folder, name, from, to) {
  const text = read(folder, name);
  assert.ok(text.includes(from), `${name} has ${from}`);
  writeFileSync(join(folder, name), text.replace(from, to));
}

function published(folder, course = "c") {
  succeed(folder, [bin, "site", "public", "--course", course]);
  return JSON.parse(read(folder, "public/course.json"));
}

/** Each case is some keys of a step, the last of which is wrong, and what is to be said of that line. */
function assertMistakes(cases) {
  let toml = lesson("");
  const wanted = cases.map(([keys, message]) => {
    toml += `[[step]]\ntext = "Look."\n${keys}\n`;
    return [`c/one/lesson.toml:${toml.split("\n").length - 1}: `, message];
  });
  const { status, stdout } = check(folderWith(lessonAt("c/one", toml)));
  const found = stdout.split("\n").filter((line) => line.startsWith("c/"));
  assert.equal(found.length, wanted.length, stdout);
  for (const [index, [place, message]] of wanted.entries()) {
    assert.ok(found[index].startsWith(place) && found[index].includes(message), `${place}${message}\n${found[index]}`);
  }
  assert.equal(status, 1);
}

test("the shipped course has no mistake, and each assignment has shortcuts that earn less than half", () => {
  const lines = succeed(checkout, [bin, "check", "lessons"]).split("\n");
  assert.deepEqual(
    lines.filter((line) => line.startsWith("warning")),
    [],
  );
  const assignments = lines.filter((line) => line.includes(" assignment "));
  assert.equal(assignments.length, readdirSync(join(checkout, "lessons/assignments")).length);
  for (const line of assignments) {
    const [starter, solution, ...shortcuts] = [...line.matchAll(/([\d.]+)\/([\d.]+)/g)].map(
      ([, got, all]) => got / all,
    );
    assert.ok(solution === 1 && shortcuts.length >= 2 && [starter, ...shortcuts].every((share) => share < 0.5), line);
  }
  const { units } = JSON.parse(read(checkout, "pkg/site/course.json"));
  assert.equal(units.filter((unit) => unit.lessons.length > 1 && unit.assignments.length > 0).length, 12);
});

test("a claim that is false is a mistake on its line", () => {
  const inlined = 'event = { kind = "inline", callee = "Main::twice" }';
  assertMistakes([
    ['event = { kind = "inline", callee = "Main::twice", inlined = false }', "the nearest has inlined = true"],
    ['event = { kind = "violation" }', "no event of that kind"],
    [`within = { method = "Main::twice" }\n${inlined}`, "not within such a compilation"],
    ['never = [{ kind = "osr", method = "Main::main" }]', "this does happen"],
    ['never = [{ kind = "compile", method = "Main::twise" }]', 'did you mean "twice"?'],
    ['never = [{ kind = "deopt", frames = [{ method = "Main.twice" }] }]', "spelt Class::name"],
    ['happens = [{ kind = "collection", major = true }]', "does not happen"],
    ['output = "42"', 'does not print "42"'],
    ["exit = 1", "ends with status 0"],
    ["line = 5", "no code to pause at"],
    ["visit = 2\nline = 9", "not reached 2 times"],
    ['line = 3\nvariable = "m"', 'no "m" at this moment'],
    ['line = 3\nthread = "worker"', 'no "worker" at this moment'],
    [`${inlined}\npass = "magic"`, '"value numbering"'],
    ['method = "Mian::twice"', 'did you mean "Main"?'],
    [`${inlined}\nview = "survivors"`, "collection"],
  ]);
});

test("a step that cannot mean anything is a mistake on its line", () => {
  assertMistakes([
    ['never = [{ kind = "inlined" }]', 'did you mean "inline"?'],
    ['never = [{ kind = "inline", calee = "Main::twice" }]', 'did you mean "callee"?'],
    ["line = 99", "Main.java has no line 99"],
    ['line = 3\nfile = "main.java"', 'did you mean "Main.java"?'],
    ["visit = 2", "needs a line"],
    ['pane = "heap"\nview = "graph"', 'in the pane "code"'],
    ['settings = { arch = "x86" }', "x86"],
    ['flags = "-XX:+PrintInlinig"', "PrintInlining"],
    ['compare = { flags = "-Xnonsense" }', "-Xnonsense"],
    ['predict = { choices = ["a", "b"], answer = "c", reveal = "" }', "one of the choices"],
  ]);
});

test("every folder's mistake is told at once, and none is published", () => {
  const folder = folderWith({
    "c/course.toml": '[[unit]]\ntitle = "One"\nlessons = [\n  "good",\n  "goof",\n  "good",\n]\n',
    ...lessonAt("c/1-good"),
    ...lessonAt("c/2-good"),
    ...lessonAt("c/key", lesson('[[step]]\ntext = "Look."\nevnet = {}')),
    ...lessonAt("c/later", "title = 'T'\nversion = 2\nnovelty = 1"),
    ...lessonAt("c/quotes", "version = 1\ntitle = “T”"),
    ...lessonAt("c/javac"),
    "c/javac/util/Broken.java": "package util;\n\nclass Broken { int x = y; }",
    "c/notepad/lesson.toml.txt": lesson(),
    "c/bare/Main.java": PROGRAM,
    "c/slides/week1.pdf": "",
  });
  const places = [
    "c/2-good/lesson.toml:1: rename",
    "c/bare: this folder has no lesson.toml",
    "c/course.toml:5: there is no lesson called",
    "c/course.toml:6: ",
    "c/javac/util/Broken.java:3: cannot find symbol",
    "c/key/lesson.toml:5: unknown field `evnet`",
    "c/later/lesson.toml:2: this file has version 2",
    "c/notepad/lesson.toml.txt:1: this file has to be called lesson.toml",
    "c/quotes/lesson.toml:2: a text has to be in straight quotes",
  ];
  const [checked, refused] = [check(folder), run(folder, [bin, "site", "public", "--course", "c"])];
  for (const printed of [checked.stdout, refused.stderr]) {
    const found = printed.split("\n").filter((line) => line.startsWith("c/"));
    assert.deepEqual(
      found.sort().map((line, index) => line.slice(0, places[index]?.length)),
      places,
    );
  }
  assert.deepEqual([checked.status, refused.status, existsSync(join(folder, "public/index.html"))], [1, 2, false]);
});

test("an assignment that cannot be done, or need not be, is a mistake", () => {
  const at = "c/assignments/first-assignment";
  const cases = [
    [(folder) => change(folder, `${at}/solution/Twice.java`, "2 * i", "2 * j"), `${at}/solution/Twice.java:3: error`],
    [
      (folder) => change(folder, `${at}/assignment.toml`, "-14 0", "14 0"),
      `${at}/assignment.toml:11: the solution fails`,
    ],
    [
      (folder) => change(folder, `${at}/starter/Twice.java`, "@org.vmmagic.pragma.NoInline", ""),
      "starter passes every check",
    ],
    [(folder) => change(folder, `${at}/shortcuts/hard-coded/Twice.java`, "99_999", "i + i"), "hard-coded earns 6/6"],
    [(folder) => rmSync(join(folder, at, "solution"), { recursive: true }), "there is no solution/"],
    [(folder) => renameSync(join(folder, at, "shortcuts"), join(folder, at, "Shortcut")), 'did you mean "shortcuts"?'],
    [(folder) => writeFileSync(join(folder, at, "starter/Twice.java.orig"), "x"), "a backup, and would be handed out"],
    [
      (folder) => writeFileSync(join(folder, at, "starter/Driver.java"), read(folder, at, "hidden/Driver.java")),
      "the same as hidden/Driver.java",
    ],
  ];
  for (const [spoil, message] of cases) {
    const folder = started();
    spoil(folder);
    const { status, stdout } = check(folder, at);
    assert.ok(status === 1 && stdout.includes(message), `${message}\n${stdout}`);
  }
});

test("a link that leads nowhere is a mistake", () => {
  const text = "[a](?lesson=one&step=1) [b](manual/heap.html#objects)\n[c](?lesson=onw)\n[d](manual/nope.html)";
  const { status, stdout } = check(folderWith(lessonAt("c/one", lesson(`[[step]]\ntext = """${text}"""`))));
  assert.deepEqual([status, stdout.match(/^c\S+/gm)], [1, ["c/one/lesson.toml:5:", "c/one/lesson.toml:6:"]]);
});

test("a variant that goes by the id cannot be chosen by giving another name, and the first failure is the cause", () => {
  const folder = folderWith({
    "n/assignment.toml": `version = 2\ntitle = "N"\nvariant = { seed = "s", by = "id", n = { from = 1, to = 1000000 } }
check = [{ name = "Seen", exit = 0, needs = ["Unseen"] }, { name = "Unseen", hidden = true, output = "{{n}}" }]`,
    "n/starter/Main.java": "void main() { IO.println({{n}}); }",
    "roster.csv": "name,id\nada,1\nbob,2\n",
  });
  for (const [name, id] of Object.entries({ ada: "1", bob: "bob" })) {
    succeed(folder, [bin, "handout", "n", "--student", id]);
    const work = join(folderWith(unzipSync(readFileSync(join(folder, "handout.zip")))), "starter");
    writeFileSync(join(work, "Main.java"), `${read(work, "Main.java")} // mine`);
    renameSync(work, join(folder, name));
  }
  const sheet = succeed(folder, [bin, "grade", "n", "ada", "bob", "--roster", "roster.csv", "--format", "gradebook"]);
  assert.match(sheet, /"ada",passed,2,2,.*\r\n.*"bob",wrong,0,2,.*"Unseen: The output differs/);
});

test("a solution is tried on every row of the variants, and a misspelt name is noticed", () => {
  const rows = Array.from({ length: 9 }, (_, n) => `{ n = ${n}, twice = ${n === 7 ? 0 : 2 * n} }`);
  const folder = folderWith({
    "c/assignment.toml": `version = 2\ntitle = "T"\ntext = "Double {{n}}, not {{m}}."
variant = { seed = "s", row = [${rows}] }\n\n[[check]]\nname = "It is doubled"\noutput = "{{twice}}"`,
    "c/starter/Main.java": "void main() { IO.println(-1); }",
    "c/solution/Main.java": "void main() { IO.println(2 * {{n}}); }",
  });
  const { status, stdout } = check(folder);
  assert.equal(status, 1);
  assert.match(stdout, /^c\/assignment.toml:6: the solution fails.*\n.*\n +expected: 0\n +found: 14/m);
  assert.match(stdout, /^warning: c\/assignment.toml:4: \{\{m\}\} is left as it is/m);
});

test("students who grade their own work are taken at their word, and a lecturer's students are not", () => {
  const folder = folderWith({
    "n/assignment.toml": `version = 2\ntitle = "N"\nvariant = { seed = "s", n = { from = 1, to = 1000000 } }
check = [{ name = "It prints its number", output = "{{n}}" }]`,
    "n/starter/Main.java": "void main() { IO.println({{n}}); }",
  });
  succeed(folder, [bin, "handout", "n", "--student", "ada", "--out", "ada.zip"]);
  succeed(folder, [bin, "handout", "n"]);
  const work = join(folderWith(unzipSync(readFileSync(join(folder, "ada.zip")))), "starter");
  writeFileSync(join(work, "Main.java"), `${read(work, "Main.java")} // mine`);
  assert.match(succeed(folder, [bin, "grade", "handout.zip", work]), /1\/1, passed/);
  assert.match(succeed(folder, [bin, "grade", "n", work]), /0\/1, wrong/);
});

test("a published course has nothing that students may not see, and nothing that has been withdrawn", () => {
  const folder = started();
  const { lessons, assignments } = published(folder);
  const files = readdirSync(join(folder, "public/assets/course")).map((name) => `assets/course/${name}`);
  assert.deepEqual(files.sort(), [...lessons, ...assignments].map(({ url }) => url).sort());
  const handout = unzipSync(readFileSync(join(folder, "public", assignments[0].url)));
  assert.deepEqual(Object.keys(handout).sort(), ["assignment.toml", "starter/Main.java", "starter/Twice.java"]);
  assert.doesNotMatch(Buffer.from(handout["assignment.toml"]).toString(), /Driver|-14|doubles/);

  change(folder, "c/course.toml", "keep = []", 'leave_out = ["first-assignment"]');
  assert.deepEqual(published(folder).assignments, []);
  assert.equal(existsSync(join(folder, "public", assignments[0].url)), false);

  const around = run(folder, [bin, "site", ".", "--course", "c"]);
  assert.deepEqual([around.status, /solutions would be published/.test(around.stderr)], [2, true]);
  succeed(join(folder, "c"), [bin, "site", "public", "--course", "."]);
  succeed(join(folder, "c"), [bin, "check"]);
});

test("the outline orders a course, and keeps shipped lessons", () => {
  const folder = folderWith({
    ...lessonAt("c/10-ten"),
    ...lessonAt("c/9-nine"),
    ...lessonAt("c/osr", lesson(undefined, "Mine")),
  });
  const units = (contents) =>
    contents.units.map(({ title, lessons, assignments }) => [title, ...lessons, ...assignments]);
  assert.deepEqual(units(published(folder)), [["", "nine", "ten", "osr"]]);

  const unit = (title, id) => `[[unit]]\ntitle = "${title}"\nlessons = ["${id}"]\n`;
  const keep = 'keep = ["inline-a-call", "osr"]\n';
  writeFileSync(
    join(folder, "c/course.toml"),
    keep + unit("First", "whole-story") + unit("Inlining and pragmas", "ten"),
  );
  const contents = published(folder);
  assert.deepEqual(units(contents), [
    ["First", "whole-story"],
    ["More", "nine"],
    ["Inlining and pragmas", "ten", "inline-a-call"],
    ["On-stack replacement", "osr"],
  ]);
  assert.deepEqual([contents.lessons[3].title, contents.shipped], ["Mine", ["whole-story", "inline-a-call"]]);
  assert.ok([...contents.lessons, ...contents.assignments].every(({ url }) => existsSync(join(folder, "public", url))));

  writeFileSync(join(folder, "c/course.toml"), 'keep = "all"');
  assert.equal(published(folder).lessons.length, JSON.parse(read(checkout, "pkg/site/course.json")).lessons.length + 2);
});

test("a course as Windows saves it is the same course", () => {
  const folder = started();
  const clean = published(folder);
  const saved = (name, encode) =>
    writeFileSync(join(folder, name), encode(`\ufeff${read(folder, name).replaceAll("\n", "\r\n")}`));
  saved("c/course.toml", (text) => Buffer.from(text, "utf16le"));
  for (const name of ["lesson.toml", "Main.java", "Maths.java"]) saved(`c/first-lesson/${name}`, (text) => text);
  for (const name of ["Thumbs.db", "Main.java~", "lesson.toml.bak"])
    writeFileSync(join(folder, "c/first-lesson", name), "x");
  renameSync(join(folder, "c/first-lesson"), join(folder, "c/01-first-lesson"));
  assert.deepEqual(published(folder), clean);
});

test("`new` overwrites nothing, and copies what is shipped", () => {
  const folder = started();
  change(folder, "c/course.toml", "My course", "Compilers");
  const again = run(folder, [bin, "new", "c"]);
  assert.deepEqual([again.status, read(folder, "c/course.toml").includes("Compilers")], [2, true]);
  succeed(folder, [bin, "new", "c", "--copy", "osr", "--copy", "inline-a-call"]);
  assert.equal(read(folder, "c/osr/lesson.toml"), read(checkout, "lessons/osr/lesson.toml"));
  const solution = join(checkout, "lessons/assignments/inline-a-call/solution");
  assert.match(succeed(folder, [bin, "grade", "c/assignments/inline-a-call", solution]), /10\/10/);
  assert.match(run(folder, [bin, "new", "c", "--copy", "nothing"]).stderr, /whole-story/);
});

test("`serve --course` follows edits, and keeps a lesson that is broken as it last was", async (t) => {
  const folder = started();
  const [address] = (await start(t, folder, "serve", "--course", "c", "--port", "0").line()).match(/http:\S+/);
  const get = async (name) => (await fetch(address + name)).json();
  const before = await get("course.json");
  change(folder, "c/first-lesson/Maths.java", "x * x", "x * x * x");
  const after = await get("course.json");
  assert.match((await get(after.lessons[0].url)).files[1].text, /x \* x \* x/);
  assert.deepEqual([before.mistakes, after.mistakes], [[], []]);

  change(folder, "c/first-lesson/Maths.java", "return", "retrun");
  const broken = await get("course.json");
  assert.deepEqual(broken.lessons, after.lessons);
  assert.match(broken.mistakes[0], /^c\/first-lesson\/Maths\.java:3: /);
  assert.equal((await fetch(`${address}assignments/first-assignment/solution/Twice.java`)).status, 404);
});
