/** Second runs of the same program, for looking at beside the first. */
import { Machine } from "../worker/machine.ts";
import { onOtherArch } from "./conventions.ts";
import { Run } from "./run.ts";

const machine = new Machine();
let latest: { of: Run; cost: number; other: Promise<Run> } | undefined;

/** A run that differs only in its convention, and has gone well past `step`. */
export function onOtherConvention(run: Run, step: number): Promise<Run> {
  const cost = 2 * step + 1_000_000;
  if (latest?.of !== run || latest.cost < 0.75 * cost) {
    const settings = onOtherArch(run.program.settings);
    const other = new Run({ ...run.program, settings }, machine, { typed: run.typed, until: cost });
    const ran = other.begin().then(() => {
      if (other.error.value) throw new Error(other.error.value);
      return other;
    });
    latest = { of: run, cost, other: ran };
  }
  return latest.other;
}
