// Whole runs of programs that each lean on one thing that is easy to make slow.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { median } from "./figures.ts";
import { arches, hotSpot, run, siphonOnClasses } from "./processes.ts";
import { printTable } from "./workloads.ts";

export const cliffs = readdirSync(join(import.meta.dirname, "cliffs")).map((name) => name.replace(".java", ""));

function wholeRuns(name: string): number[] {
  const commands = [hotSpot([], name), ...arches.map((arch) => siphonOnClasses(arch, [], name))];
  const turns = Array.from({ length: 3 }, () => commands.map(run));
  const outputs = new Set(turns.flat().map(({ lines }) => lines.join("\n")));
  if (outputs.size > 1) throw new Error(`${name} has several results: ${[...outputs].join(", ")}`);
  return commands.map((_, index) => median(turns.map((turn) => turn[index]?.milliseconds ?? Number.NaN)));
}

export function compareCliffs(names: readonly string[]): void {
  const rows = new Map(names.map((name) => [name, wholeRuns(name)]));
  printTable("Milliseconds for a whole process.", ["HotSpot", ...arches], rows);
}
