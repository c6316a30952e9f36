// What was written against a release, and by it, on today's package. See tests/released/README.md.

import assert from "node:assert/strict";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bin, checkout, folderWith, read, run, succeed, typeCheck } from "./installed.mjs";
import { follow } from "./transcript.mjs";

const release = join(checkout, "tests/released/5ce9c7e");

function copyOfRelease() {
  const folder = folderWith();
  cpSync(release, folder, { recursive: true });
  writeFileSync(join(folder, "handout.zip"), read(release, "handout.zip.base64"), "base64");
  return folder;
}

test("the release's commands print what they printed, and end as they ended", (t) =>
  follow(t, copyOfRelease(), read(release, "commands.md")));

test("TypeScript that was written against the release compiles", () => {
  typeCheck(copyOfRelease(), "javascript/types.ts");
});

/** The fields that say which event this is, and those whose meaning the release's manual gave. */
const KEPT_VALUES = {
  header: ["format", "version", "arch", "truncated"],
  compile: ["id", "method", "osr_bci"],
  inline: ["compile", "caller", "callee", "callee_loader", "bci", "inlined", "reason"],
  osr: ["method", "bci"],
  deopt: ["reason", "materialized"],
  violation: ["rule"],
  truncated: ["limit"],
  invalidate: ["compile", "method", "class"],
  "not-compiled": ["method"],
  "class-load": ["class", "loader"],
  loader: ["name"],
  collection: ["major"],
  warning: ["subject"],
  "handle-call": ["linker", "site_slots", "parameter_slots"],
};

function keptValues(event) {
  // A hidden class is numbered by how many were made before it.
  const frames = event.frames?.map(({ method, bci }) => [method.replace(/\/0x\w+/, ""), bci]);
  return JSON.stringify([event.kind, KEPT_VALUES[event.kind]?.map((field) => event[field]), frames]);
}

/** Every field at every depth, as in `.frames[].line`, and again with its type unless it is null. */
function fieldsOf(value, path = "") {
  if (value === null) return [path];
  if (Array.isArray(value)) return [path, ...value.flatMap((each) => fieldsOf(each, `${path}[]`))];
  if (typeof value !== "object") return [path, `${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, `${path}.${key}`));
}

const linesOf = (...path) =>
  read(...path)
    .trimEnd()
    .split("\n");

for (const name of readdirSync(join(release, "traces")).filter((name) => name.endsWith(".jsonl"))) {
  test(`today's trace has each event of the release's ${name}, with all its fields`, () => {
    const folder = copyOfRelease();
    const [options] = linesOf(release, "traces", name.replace(".jsonl", ".options"));
    const { stderr } = run(folder, [bin, "run", "--trace", name, ...options.split(" ")]);
    const today = linesOf(folder, name).map((line) => JSON.parse(line));
    for (const event of linesOf(release, "traces", name).map((line) => JSON.parse(line))) {
      const same = today.filter((each) => keptValues(each) === keptValues(event));
      assert.ok(same.length > 0, `no event is ${keptValues(event)}\n${stderr}`);
      const missing = new Set(fieldsOf(event)).difference(new Set(same.flatMap((each) => fieldsOf(each))));
      assert.deepEqual([...missing], [], keptValues(event));
    }
  });
}

test("a lesson that was written for the release is read, and its claims hold", () => {
  const folder = folderWith({
    "story/lesson.toml": read(release, "lesson/lesson.toml"),
    "story/Story.java": read(release, "java/Story.java"),
  });
  assert.match(succeed(folder, [bin, "check", "story"]), /^ok +lesson story: 4 steps$/m);
});
