// Steady speed: each workload on each VM in turn, interpreted and warmed up.

import { existsSync } from "node:fs";
import { geometricMean, printHeading, printRow, ratio, time } from "./figures.ts";
import { arches, type Command, hotSpot, jlex, run, siphonOnClasses } from "./processes.ts";

export const workloads = [
  "Recursion",
  "ArrayLoops",
  "FloatingPoint",
  "Dispatch",
  "Allocation",
  "Boxed",
  "Strings",
  "Streams",
  "Exceptions",
  "Locks",
  "Lexer",
  "Javac",
];

/** The harness's arguments: milliseconds of warming up, and rounds to time. Large programs need longer. */
function harness(workload: string, compiled: boolean): string[] {
  const warmUp = workload === "Javac" ? 12_000 : workload === "Lexer" ? 3000 : 1500;
  return compiled ? [workload, String(warmUp), "11"] : [workload, "0", "3"];
}

const checksums = new Map<string, string>();

/** The median milliseconds of a round. Every VM must get the same result. */
function measure(workload: string, command: Command): number {
  const [checksum = "", nanoseconds] = run(command).lines;
  const expected = checksums.get(workload) ?? checksum;
  if (checksum !== expected) throw new Error(`${command.join(" ")} gave ${checksum}, another VM ${expected}`);
  checksums.set(workload, checksum);
  return Number(nanoseconds) / 1e6;
}

function onHotSpot(workload: string, ...flags: string[]): number {
  return measure(workload, hotSpot(flags, "Harness", ...harness(workload, !flags.includes("-Xint"))));
}

function onSiphon(workload: string, ...flags: string[]): number[] {
  const args = harness(workload, !flags.includes("-Xint"));
  return arches.map((arch) => measure(workload, siphonOnClasses(arch, flags, "Harness", ...args)));
}

export function compareWorkloads(names: readonly string[]): void {
  const columns = (mode: string) => arches.map((arch) => `${arch} ${mode}`);
  printHeading(
    "Milliseconds a round. Siphon's ratios are to HotSpot's -Xint and to its default.",
    "Workload",
    ...["HotSpot -Xint", ...columns("-Xint"), "HotSpot C1", "HotSpot", ...columns("warm")],
  );
  const ratios: number[][] = [];
  const slowerThanInterpreter = [];
  for (const name of names) {
    if (name === "Lexer" && !existsSync(jlex)) {
      console.error(`Skipping JLex: there is no ${jlex}. Debian's package is jlex.`);
      continue;
    }
    const [interpreter, interpreted] = [onHotSpot(name, "-Xint"), onSiphon(name, "-Xint")];
    const [c1, best, warm] = [onHotSpot(name, "-XX:TieredStopAtLevel=1"), onHotSpot(name), onSiphon(name)];
    const cells = (times: number[], base: number) => times.map((each) => `${time(each)} (${ratio(each / base)})`);
    printRow(name, time(interpreter), ...cells(interpreted, interpreter), time(c1), time(best), ...cells(warm, best));
    ratios.push([...interpreted.map((each) => each / interpreter), ...warm.map((each) => each / best)]);
    if (warm.some((each) => each > interpreter)) slowerThanInterpreter.push(name);
  }
  const means = (ratios[0] ?? []).map((_, column) => ratio(geometricMean(ratios.map((row) => row[column] ?? 1))));
  printRow("**Geometric mean**", "", ...means.slice(0, arches.length), "", "", ...means.slice(arches.length));
  console.log(`\nSlower when warm than HotSpot -Xint: ${slowerThanInterpreter.join(", ") || "none"}.`);
}
