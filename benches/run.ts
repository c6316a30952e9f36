// `./x bench`: Siphon under Node against the pinned HotSpot, as tables in Markdown.

import { cpus } from "node:os";
import { measureGrading } from "./grading.ts";
import { compareLatency, compareRecording, measureMemory } from "./latency.ts";
import { comparePrices } from "./prices.ts";
import { prepare } from "./processes.ts";
import { measureWorkbench } from "./workbench.ts";
import { compareWorkloads, workloads } from "./workloads.ts";

const parts: Record<string, () => void | Promise<void>> = {
  workloads: () => compareWorkloads(workloads),
  prices: comparePrices,
  latency: compareLatency,
  events: compareRecording,
  memory: measureMemory,
  workbench: measureWorkbench,
  grading: measureGrading,
};

const asked = process.argv.slice(2);
if (asked.some((name) => !Object.hasOwn(parts, name) && !workloads.includes(name))) {
  console.error(`Usage: ./x bench [NAME...]

With no name, runs everything, which takes about seven minutes.
Parts:     ${Object.keys(parts).join(" ")}
Workloads: ${workloads.join(" ")}`);
  process.exit(asked.includes("--help") ? 0 : 2);
}

prepare();
console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`);
const chosen = workloads.filter((name) => asked.includes(name));
if (chosen.length > 0) compareWorkloads(chosen);
for (const [name, part] of Object.entries(parts)) {
  if (asked.length === 0 || asked.includes(name)) await part();
}
