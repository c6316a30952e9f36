// `siphon grade` on a class's worth of submissions, no two of which are the same.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { printHeading, printRow } from "./figures.ts";
import { folder, grade, root, runForMemory } from "./processes.ts";

const ASSIGNMENT = join(root, "lessons", "assignments", "inline-a-call");
const CLASS_SIZES = (process.env.SIPHON_SUBMISSIONS ?? "50 200").split(" ").map(Number);

/** Of every twenty students, twelve solve it, five get it wrong, and three hand in something unruly. */
function work(student: number): { source: string; result: string } {
  const read = (kind: string) => readFileSync(join(ASSIGNMENT, kind, "Hex.java"), "utf8");
  const withBody = (body: string) => `class Hex { static int digit(char c, int position) { ${body} } }`;
  const place = student % 20;
  if (place === 5) return { source: withBody("return c"), result: "compile error" };
  if (place === 10) return { source: withBody("while (true) {}"), result: "limit reached" };
  if (place === 15) {
    const bomb = "var all = new java.util.ArrayList<>(); while (true) all.add(new long[999]);";
    return { source: withBody(bomb), result: "wrong" };
  }
  return place % 4 === 0
    ? { source: read("starter"), result: "wrong" }
    : { source: read("solution"), result: "passed" };
}

function handIn(student: number): string {
  const path = join("submissions", `student-${student}`);
  mkdirSync(join(folder, path), { recursive: true });
  writeFileSync(join(folder, path, "Hex.java"), work(student).source.replaceAll(/\bc\b/g, `c${student}`));
  return path;
}

export function measureGrading(): void {
  printHeading("Grading inline-a-call, on every core.", "Submissions", "Seconds", "Peak resident MB");
  rmSync(join(folder, "submissions"), { recursive: true, force: true });
  for (const size of CLASS_SIZES) {
    const submissions = Array.from({ length: size }, (_, student) => handIn(student));
    const { lines, milliseconds, megabytes } = runForMemory(grade("--format", "csv", ASSIGNMENT, ...submissions));
    const misgraded = submissions.find((_, student) => lines[student + 1]?.split(",")[1] !== work(student).result);
    if (misgraded) throw new Error(`${misgraded} got the wrong result:\n${lines.join("\n")}`);
    printRow(String(size), (milliseconds / 1000).toFixed(1), megabytes.toFixed(0));
  }
}
