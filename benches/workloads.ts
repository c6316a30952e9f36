// Steady speed, and the first round: each workload on each VM in turn.

import { meanOfLosses, printHeading, printRow, ratio, time } from "./figures.ts";
import { arches, type Command, hotSpot, isAvailable, run, siphonOnClasses } from "./processes.ts";

/** Each keeps its time in a few methods. */
export const smallWorkloads = [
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
];
/** Other people's programs, and the seconds that each is given to warm up. */
const largeWorkloads: Record<string, number> = { Lexer: 3, Rhino: 8, Clojure: 8, Ecj: 12, Javac: 12 };
export const workloads = [...smallWorkloads, ...Object.keys(largeWorkloads)];

/** The harness's arguments: milliseconds of warming up, and rounds to time. */
export function warmingUp(workload: string): string[] {
  return [workload, String(1000 * (largeWorkloads[workload] ?? 1.5)), "11"];
}

/** Milliseconds. */
export interface Rounds {
  first: number;
  median: number;
}

const checksums = new Map<string, string>();

/** Reads what the harness has printed. Every VM must get the same result. */
export function rounds(workload: string, [checksum = "", first, median]: readonly string[]): Rounds {
  const expected = checksums.get(workload) ?? checksum;
  if (checksum !== expected) throw new Error(`${workload} gave ${checksum} on one VM, and ${expected} on another`);
  checksums.set(workload, checksum);
  return { first: Number(first) / 1e6, median: Number(median) / 1e6 };
}

/**
 * HotSpot's rounds, and then Siphon's on each convention with each of its own sets of flags. The processes take so many
 * turns, and the quickest counts, since a busy machine can only slow one down.
 */
function measure(args: string[], turns: number, flags: Command, ownFlags: Command[] = [[]]): Rounds[] {
  const ours = ownFlags.flatMap((own) =>
    arches.map((arch) => siphonOnClasses(arch, [...flags, ...own], "Harness", ...args)),
  );
  const commands = [hotSpot(flags, "Harness", ...args), ...ours];
  const all = Array.from({ length: turns }, () => commands.map((each) => rounds(args[0] ?? "", run(each).lines)));
  const least = (index: number, round: keyof Rounds) => Math.min(...all.map((turn) => turn[index]?.[round] ?? 0));
  return commands.map((_, index) => ({ first: least(index, "first"), median: least(index, "median") }));
}

/** A table of times, of which the first in each row is the one that the others are set against. */
export function printTable(title: string, columns: string[], rows: Map<string, number[]>): void {
  printHeading(title, "Workload", ...columns);
  for (const [name, [base = Number.NaN, ...times]] of rows) {
    printRow(name, time(base), ...times.map((each) => `${time(each)} (${ratio(each / base)})`));
  }
  const printMean = (label: string, chosen: number[][]) => {
    const mean = (index: number) => meanOfLosses(chosen.map((row) => (row[index + 1] ?? 0) / (row[0] ?? 0)));
    printRow(`**${label}**`, "", ...columns.slice(1).map((_, index) => ratio(mean(index))));
  };
  const small = smallWorkloads.map((name) => rows.get(name)).filter((row) => row !== undefined);
  if (small.length > 0 && small.length < rows.size) printMean("Mean of the small", small);
  printMean("Mean", [...rows.values()]);
}

export function compareWarm(names: readonly string[]): void {
  const measured = names.filter(isAvailable).map((name) => [name, measure(warmingUp(name), 3, [])] as const);
  for (const [title, round] of [
    ["Milliseconds a round, warmed up.", "median"],
    ["Milliseconds for the first round.", "first"],
  ] as const) {
    const rows = measured.map(([name, all]) => [name, all.map((each) => each[round])] as const);
    printTable(title, ["HotSpot", ...arches], new Map(rows));
  }
}

export function compareInterpreted(names: readonly string[]): void {
  const medians = (name: string) =>
    measure([name, "0", "3"], 1, ["-Xint"], [[], ["--backend", "stepper"]]).map(({ median }) => median);
  printTable(
    "Milliseconds a round, with -Xint. With `--backend stepper` nothing is emitted.",
    ["HotSpot", ...arches, ...arches.map((arch) => `${arch}, stepper`)],
    new Map(names.filter(isAvailable).map((name) => [name, medians(name)])),
  );
}
