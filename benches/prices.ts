// Whether steps teach what HotSpot's clock would: the price of single operations, and the gain from whole rewrites.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { printHeading, printRow, ratio } from "./figures.ts";
import { hotSpot, run, siphonOnClasses } from "./processes.ts";

/** `Pair.N`. */
const TURNS = 500;
const OPAQUE = "-XX:CompileCommand=dontinline,*::opaque*";
/** Siphon does not vectorise, and its collector is most like the serial one with a small young generation. */
const C2 = ["-XX:-TieredCompilation", "-Xbatch", "-XX:-UseSuperWord", "-XX:+UseSerialGC", "-Xmn4m"];

interface Times {
  before: number;
  after: number;
}

function timesFrom(lines: string[]): Times {
  const [, before, after] = (lines.at(-1) ?? "").split(" ");
  return { before: Number(before), after: Number(after) };
}

/** Each pair of a file with its description, and what a call of each half takes on both VMs. */
function* measurePairs(file: string): Generator<{ what: string; nanoseconds: Times; steps: Times }> {
  const source = readFileSync(join(import.meta.dirname, "prices", `${file}.java`), "utf8");
  for (const [, what = "", name] of source.matchAll(/\/\*\* (.*)\. \*\/\s*static final class (\w+) extends Pair/g)) {
    const pair = `${file}$${name}`;
    const onC2 = hotSpot([...C2, OPAQUE], "Pair", "12000", "600", "20", pair);
    // Steps do not vary, but they must be taken over enough calls to include collections.
    const onSiphon = siphonOnClasses("ppc64", ["--clock", "virtual", OPAQUE], "Pair", "12000", "1", "4000", pair);
    yield { what, nanoseconds: timesFrom(run(onC2).lines), steps: timesFrom(run(onSiphon).lines) };
  }
}

export function comparePrices(): void {
  printHeading("One more operation on each turn of a loop.", "Operation", "C2, in tenths of a nanosecond", "Steps");
  const each = ({ before, after }: Times) => (before - after) / TURNS;
  for (const { what, nanoseconds, steps } of measurePairs("Operations")) {
    printRow(what, (10 * each(nanoseconds)).toFixed(0), each(steps).toFixed(0));
  }

  printHeading("What each rewrite gains.", "Rewrite", "On C2", "In steps");
  const misleading = [];
  for (const { what, nanoseconds, steps } of measurePairs("Rewrites")) {
    const [real, told] = [nanoseconds.before / nanoseconds.after, steps.before / steps.after];
    printRow(what, ratio(real), ratio(told));
    if (real > 1 !== told > 1 || (real >= 4 && told < 2)) misleading.push(what);
  }
  console.log(`\nSteps point the wrong way, or show under 2x for a gain of 4x: ${misleading.join("; ") || "none"}.`);
  if (misleading.length > 0) process.exitCode = 1;
}
