// `./x bench`: Siphon against the pinned HotSpot, as tables in Markdown.

import { cpus } from "node:os";
import { compareBrowsers } from "./browsers.ts";
import { cliffs, compareCliffs } from "./cliffs.ts";
import { measureGrading } from "./grading.ts";
import { compareLatency, compareProfiling, compareRecording, measureMemory } from "./latency.ts";
import { comparePrices } from "./prices.ts";
import { prepare } from "./processes.ts";
import { measureWorkbench } from "./workbench.ts";
import { compareInterpreted, compareWarm, smallWorkloads, workloads } from "./workloads.ts";

const asked = process.argv.slice(2);

/** Those of these programs that were asked for, or else all. */
function chosen(programs: readonly string[]): readonly string[] {
  return programs.some((name) => asked.includes(name)) ? programs.filter((name) => asked.includes(name)) : programs;
}

const parts: Record<string, () => void | Promise<void>> = {
  workloads: () => compareWarm(chosen(workloads)),
  interpreted: () => compareInterpreted(chosen(workloads)),
  cliffs: () => compareCliffs(chosen(cliffs)),
  browsers: () => compareBrowsers(chosen(smallWorkloads)),
  prices: comparePrices,
  latency: compareLatency,
  events: compareRecording,
  profile: compareProfiling,
  memory: measureMemory,
  workbench: measureWorkbench,
  grading: measureGrading,
};

if (asked.some((name) => !Object.hasOwn(parts, name) && ![...workloads, ...cliffs].includes(name))) {
  console.error(`Usage: ./x bench [NAME...]

With no name, runs everything, which takes about half an hour.
Parts:     ${Object.keys(parts).join(" ")}
Workloads: ${workloads.join(" ")}
Cliffs:    ${cliffs.join(" ")}`);
  process.exit(asked.includes("--help") ? 0 : 2);
}

// A program brings the parts that it is in, unless one of those has been named.
const wanted = new Set(asked);
if (
  workloads.some((name) => wanted.has(name)) &&
  !["workloads", "interpreted", "browsers"].some((part) => wanted.has(part))
) {
  wanted.add("workloads").add("interpreted");
}
if (cliffs.some((name) => wanted.has(name))) wanted.add("cliffs");

prepare();
console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const [name, part] of Object.entries(parts)) {
  if (wanted.size === 0 || wanted.has(name)) await part();
}
