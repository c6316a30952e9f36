import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { bin, checkout, env, folderWith, installed, oldestNode, read, succeed } from "./installed.mjs";

const assignment = join(checkout, "lessons", "assignments", "inline-a-call");
const solution = read(assignment, "solution", "Hex.java");
const withBody = (body) => `class Hex { static int digit(char c, int position) { ${body} } }`;

test("a class of unruly submissions gets the same gradebook however it is shared out", () => {
  const latin = Buffer.from(`// café\n${solution}`, "latin1");
  const submissions = {
    "=good.zip": [zipSync({ "lab/Hex (1).java": Buffer.from(solution), "__MACOSX/lab/._Hex.java": latin }), "passed"],
    "bomb.java": [withBody("var l = new java.util.ArrayList<>(); for (;;) l.add(new long[999]);"), "wrong"],
    "broken.java": [withBody("return;"), "compile error"],
    "cut.zip": ["PK", "unusable files"],
    "endless.java": [withBody("for (;;) {}"), "limit reached"],
    "exit.java": [withBody("System.exit(0); return 0;"), "wrong"],
    "latin.java": [latin, "unusable files"],
    "awt.java": [withBody("return new java.awt.Point(0, 0).hashCode();"), "outside the subset"],
    "smith_12_Hex.java": [solution, "passed"],
  };
  const entries = Object.entries(submissions);
  const folder = folderWith(Object.fromEntries(entries.map(([name, [contents]]) => [name, contents])));
  const grade = (...words) => succeed(folder, [...words, assignment, ...Object.keys(submissions)]);

  const rows = grade(bin, "grade", "--format", "csv").trimEnd().split("\r\n").slice(1);
  assert.deepEqual(
    rows.map((row) => row.split(",").slice(0, 3)),
    entries.map(([name, [, result]]) => [`"${name.replace("=", "'=")}"`, result, result === "passed" ? "10" : "0"]),
  );
  assert.equal(grade(bin, "grade", "--format", "junit"), grade(oldestNode, bin, "grade", "--format=junit", "--jobs=1"));
  assert.match(
    succeed(folder, [bin, "grade", "--encoding", "windows-1252", assignment, "latin.java"]),
    /10\/10, passed/,
  );
});

test("names are read in Latin-1, and decomposed, as they are natively", () => {
  const folder = folderWith({
    "class/Jose\u0301 Mu\u0308ller/notes.txt": "",
    "roster.csv": "name;id\r\nJos\u00e9 M\u00fcller;1\r\nM\u00f6ller;2\r\n",
  });
  const latin = (name) => Buffer.concat([Buffer.from(folder), Buffer.from(`/class/M\u00f6ller/${name}`, "latin1")]);
  mkdirSync(latin(""));
  writeFileSync(latin("Hex.java"), solution);
  writeFileSync(latin("\u00dcbung.txt"), "");
  for (const node of [process.execPath, oldestNode]) {
    const command = '"$0" "$1" grade "$2" class/* --roster roster.csv --format gradebook --out grades.csv';
    succeed(folder, ["bash", "-c", command, node, bin, assignment]);
    const [headings, first, second] = read(folder, "grades.csv").split("\r\n");
    assert.ok(headings.startsWith("\ufeffstudent,id,email,submission,result,score,"), headings);
    assert.ok(first.startsWith('"Jos\u00e9 M\u00fcller","1",,"class/Jos\u00e9 M\u00fcller",wrong,'), first);
    assert.ok(second.startsWith('"M\u00f6ller","2",,"class/M\u00f6ller",passed,10,'), second);
  }
});

test("the package, the site and the autograder each say where OpenJDK's source is, and what is changed", () => {
  const root = folderWith();
  succeed(root, [bin, "gradescope", assignment]);
  succeed(root, [bin, "site", "public"]);
  const autograder = folderWith(unzipSync(readFileSync(join(root, "autograder.zip"))));
  for (const path of read(autograder, "LICENCES.txt").match(/siphon\/[\w./-]*[\w/]/g)) {
    assert.ok(existsSync(join(autograder, path)), path);
  }
  const [, version] = read(checkout, "environment.yml").match(/openjdk=(.*)/);
  const patched = [...read(checkout, "java/tools/Patches.java").matchAll(/^ +"([\w/]+)", List/gm)];
  const changed = [...patched.map(([, name]) => name.replaceAll("/", ".")), "jdk.internal.module.SystemModuleFinders"];
  assert.ok(patched.length > 0);
  for (const [folder, notice] of [
    [join(installed, "pkg/licences"), "OPENJDK.txt"],
    [join(autograder, "siphon/pkg/licences"), "OPENJDK.txt"],
    [join(root, "public/licences"), "index.html"],
  ]) {
    for (const part of [`/tags/jdk-${version}`, `as openjdk-${version}-`, ...changed]) {
      assert.ok(read(folder, notice).includes(part), `${folder}: ${part}`);
    }
    const source = unzipSync(readFileSync(join(folder, "openjdk-changes.zip")))["java/tools/Patches.java"];
    assert.equal(Buffer.from(source).toString(), read(checkout, "java/tools/Patches.java"));
  }
  assert.match(JSON.parse(read(installed, "package.json")).license, /GPL-2.0-only WITH Classpath-exception-2.0/);
});

test("the Gradescope zip sets itself up and grades a submission", () => {
  const root = folderWith({ "submission/Hex.java": solution.replace("comes after", "is after") });
  succeed(root, [bin, "gradescope", assignment, "--visibility", "after_published"]);
  const files = unzipSync(readFileSync(join(root, "autograder.zip")));
  assert.ok(!Object.keys(files).some((name) => name.includes("solution")));
  // As on Gradescope, the zip is unpacked into source/ and run_autograder is copied to the root.
  cpSync(folderWith(files), join(root, "source"), { recursive: true });
  cpSync(join(root, "source", "run_autograder"), join(root, "run_autograder"));
  symlinkSync(join(root, "source/assignment/assignment.toml"), join(root, "submission", "Peek.java"));

  const image = { AUTOGRADER_ROOT: root, PATH: "/usr/bin:/bin" };
  succeed(root, ["bash", "source/setup.sh"], { env: { ...image, PATH: `${join(oldestNode, "..")}:${image.PATH}` } });
  succeed(root, ["bash", "run_autograder"], { env: image });

  const results = JSON.parse(read(root, "results", "results.json"));
  assert.deepEqual([results.score, results.output_format, results.test_output_format], [4, "text", "text"]);
  assert.deepEqual(
    results.tests.map((it) => [it.score, it.max_score, it.status, it.visibility]),
    [...Array(4).fill([1, 1, "passed", "visible"]), ...Array(2).fill([0, 3, "failed", "after_published"])],
  );
  assert.match(results.output, /^Visible checks: passed.\nPeek.java is a link/);

  writeFileSync(join(root, "source/siphon/pkg/js/bin.js"), 'process.kill(process.pid, "SIGKILL");');
  succeed(root, ["bash", "run_autograder"], { env: image });
  assert.match(JSON.parse(read(root, "results", "results.json")).output, /memory/);
});

test("the autograder grades the variant of the student whom Gradescope names", () => {
  const root = folderWith({
    "n/assignment.toml": `version = 2
title = "N"
variant = { seed = "autumn", n = { from = 1, to = 1000000 } }
check = [{ name = "It prints the student's number", output = "{{n}}" }]`,
    "n/starter/Main.java": "void main() { IO.println({{n}}); }",
  });
  succeed(root, [bin, "handout", "n", "--student", "ada"]);
  succeed(root, [bin, "gradescope", "n"]);
  const unpacked = (zip) => folderWith(unzipSync(readFileSync(join(root, zip))));
  cpSync(unpacked("autograder.zip"), join(root, "source"), { recursive: true });
  cpSync(join(unpacked("handout.zip"), "starter"), join(root, "submission"), { recursive: true });
  const handedInBy = (email) => {
    writeFileSync(join(root, "submission_metadata.json"), JSON.stringify({ users: [{ id: 1, name: "X", email }] }));
    succeed(root, ["bash", "source/run_autograder"], { env: { ...env, AUTOGRADER_ROOT: root } });
    return JSON.parse(read(root, "results", "results.json"));
  };
  assert.equal(handedInBy("ada@example.org").score, 1);
  const copied = handedInBy("bob@example.org");
  assert.equal(copied.score, 0);
  assert.match(copied.output, /graded as the variant of bob@example.org, but .* done for ada/);
});

test("a student's names and text stay text in the report", () => {
  const folder = folderWith({ "<i>ada/Hex.java": withBody("return <b>;") });
  const html = succeed(folder, [bin, "grade", assignment, "<i>ada", "--format=html", "--site=https://example.org/jvm"]);
  assert.doesNotMatch(html, /<i>|<b>;/);
  assert.match(html, /&lt;i&gt;ada.*return &lt;b&gt;;.*href="https:\/\/example.org\/jvm\/#v2\./s);
});
