import { readFileSync } from "node:fs";

/** The first lesson, with other names and another constant, so that only javac can have made what runs. */
export const source = readFileSync("lessons/whole-story/Shapes.java", "utf8")
  .replaceAll("cost", "toll")
  .replaceAll("total", "fare")
  .replace("1_000L", "2_000L");

let sum = 0;
for (let i = 0; i < 300_000; i++) sum += 2000 + (i < 250_000 ? (i % 10) ** 2 : i % 10) + (i & 7);
export const printed = `sum ${sum}, half 150000.0`;
