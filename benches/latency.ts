// What a student waits for: starting, compiling, recompiling. And what events and a lesson cost.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { geometricMean, median, printHeading, printRow, ratio, time } from "./figures.ts";
import {
  type Arch,
  arches,
  type Command,
  folder,
  hotSpot,
  root,
  run,
  runForMemory,
  siphon,
  siphonOnClasses,
} from "./processes.ts";

const COLD = ["-Xint", "-Xshare:off"];
const SOURCE = "Inventory.java";
const EDITS = 12;
/** The first compilations of a process are not warm ones. */
const WARMING_EDITS = 5;

/** The median milliseconds of each whole process. They take turns, so that a busy moment falls on all alike. */
function inTurn(times: number, commands: readonly Command[]): number[] {
  const rounds = Array.from({ length: times }, () => commands.map((command) => run(command).milliseconds));
  return commands.map((_, index) => median(rounds.map((round) => round[index] ?? Number.NaN)));
}

function printComparison(measure: string, [base = Number.NaN, ...times]: number[]): void {
  printRow(measure, time(base), ...times.map((each) => `${time(each)} (${ratio(each / base)})`));
}

/** Siphon's times include running the program, and starting a VM for it. */
async function recompile(arch: Arch): Promise<number> {
  const library = await import(pathToFileURL(join(root, "pkg", "js", "index.js")).href);
  const [source, times] = [readFileSync(join(folder, SOURCE), "utf8"), [] as number[]];
  for (let edit = 0; edit < EDITS; edit++) {
    const files = { [SOURCE]: source.replace("REORDER_LEVEL = 5", `REORDER_LEVEL = ${edit}`) };
    const start = performance.now();
    const result = await library.run({ files, settings: { arch } });
    times.push(performance.now() - start);
    if (result.status !== 0) throw new Error(`${SOURCE} ended with ${JSON.stringify(result.status)}`);
  }
  return median(times.slice(WARMING_EDITS));
}

export async function compareLatency(): Promise<void> {
  printHeading(
    "Milliseconds. Siphon's compilations include running the program.",
    "Measure",
    "HotSpot -Xint",
    ...arches,
  );
  const hello = arches.map((arch) => siphon(arch, "classes/Hello.class"));
  printComparison("Hello, whole process", inTurn(9, [hotSpot(COLD, "Hello"), ...hello]));
  const javac = ["javac", ...COLD.map((flag) => `-J${flag}`), "-g", "-d", "out", SOURCE];
  printComparison("First compile, whole process", inTurn(5, [javac, ...arches.map((arch) => siphon(arch, SOURCE))]));
  const warm = run(hotSpot(COLD, "Recompile", SOURCE, String(EDITS))).lines.map((line) => Number(line) / 1e6);
  const times = [median(warm.slice(WARMING_EDITS))];
  for (const arch of arches) times.push(await recompile(arch));
  printComparison("Recompile", times);
}

/** Times whole runs of four workloads with some flags, against the same with others. */
function compareFlags(title: string, flags: [string[], string[]], times: number): void {
  printHeading(title, "Program", ...arches);
  const ratios = ["Dispatch", "Boxed", "Strings", "Streams"].map((name) => {
    const row = arches.map((arch) => {
      const commands = flags.map((each) => siphonOnClasses(arch, each, "Harness", name, "0", "5"));
      const [first = Number.NaN, second = Number.NaN] = inTurn(times, commands);
      return first / second;
    });
    printRow(name, ...row.map(ratio));
    return row;
  });
  printRow(
    "**Geometric mean**",
    ...arches.map((_, index) => ratio(geometricMean(ratios.map((row) => row[index] ?? 1)))),
  );
}

/** Events are made while code is being compiled, so these runs are short ones. */
export function compareRecording(): void {
  compareFlags("Recording events, against the same run without.", [[], ["--max-events", "0"]], 5);
}

export function compareProfiling(): void {
  compareFlags("Making a profile, against the same run without.", [["--profile", "profile.txt"], []], 3);
}

export function measureMemory(): void {
  printHeading("Peak resident memory, in MB.", "Measure", ...arches);
  const lesson = join(root, "lessons", "whole-story", "Shapes.java");
  const peaks = arches.map((arch) => runForMemory(siphon(arch, lesson)).megabytes);
  printRow("Compile and run Shapes.java", ...peaks.map((peak) => peak.toFixed(0)));
}
