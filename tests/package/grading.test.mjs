import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { bin, checkout, folderWith, oldestNode, read, succeed } from "./installed.mjs";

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

test("the Gradescope zip sets itself up and grades a submission", () => {
  const root = folderWith({ "submission/Hex.java": solution.replace("comes after", "is after") });
  succeed(root, [bin, "gradescope", assignment]);
  const files = unzipSync(readFileSync(join(root, "autograder.zip")));
  assert.ok(!Object.keys(files).some((name) => name.includes("solution")));
  // As on Gradescope, the zip is unpacked into source/ and run_autograder is copied to the root.
  cpSync(folderWith(files), join(root, "source"), { recursive: true });
  cpSync(join(root, "source", "run_autograder"), join(root, "run_autograder"));
  symlinkSync(join(root, "source/assignment/assignment.toml"), join(root, "submission", "Peek.java"));

  const env = { AUTOGRADER_ROOT: root, PATH: "/usr/bin:/bin" };
  succeed(root, ["bash", "source/setup.sh"], { env: { ...env, PATH: `${join(oldestNode, "..")}:${env.PATH}` } });
  succeed(root, ["bash", "run_autograder"], { env });

  const results = JSON.parse(read(root, "results", "results.json"));
  assert.deepEqual([results.score, results.output_format, results.test_output_format], [7, "text", "text"]);
  assert.deepEqual(
    results.tests.map((it) => [it.score, it.max_score, it.status, it.visibility]),
    [
      [1, 1, "passed", "visible"],
      [4, 4, "passed", "visible"],
      [2, 2, "passed", "visible"],
      [0, 3, "failed", "hidden"],
    ],
  );
  assert.equal(results.output, "Visible checks: passed.");

  writeFileSync(join(root, "source/siphon/pkg/js/bin.js"), 'process.kill(process.pid, "SIGKILL");');
  succeed(root, ["bash", "run_autograder"], { env });
  assert.match(JSON.parse(read(root, "results", "results.json")).output, /memory/);
});
