/** Second runs of the same program, for looking at beside the first. */
import type { Arch, Settings, VmEvent } from "../vm.ts";
import { Machine } from "../worker/machine.ts";
import { Run } from "./run.ts";
import type { Story } from "./story.ts";

/** The convention that each of these bugs needs. */
export const BUG_ARCH: Record<string, Arch> = { "osr-annotation-gc": "ppc64", "deopt-locals": "sparc" };

/** The same settings on `arch`, without those that mean nothing there. */
export function onArch(settings: Partial<Settings>, arch: Arch): Partial<Settings> {
  const { deopt_rule, bugs, ...rest } = settings;
  const kept = bugs?.filter((bug) => (BUG_ARCH[bug] ?? arch) === arch);
  return { ...rest, arch, ...(kept?.length && { bugs: kept }), ...(arch === "sparc" && deopt_rule && { deopt_rule }) };
}

const machine = new Machine();
let latest: { of: Run; cost: number; other: Promise<Run> } | undefined;

/** A run that differs only in its convention, and has gone at least as far. */
export function onOtherConvention(run: Run): Promise<Run> {
  const cost = run.cost.peek();
  if (latest?.of !== run || latest.cost < cost) {
    const settings = onArch(run.program.settings, run.program.settings.arch === "sparc" ? "ppc64" : "sparc");
    // The first run may have been stopped because it never ends.
    const other = new Run({ ...run.withInput(), settings: { max_steps: 2 * cost + 1_000_000, ...settings } }, machine);
    const ran = other.begin({}, "closed").then(() => {
      if (other.error.value) throw new Error(other.error.value);
      return other;
    });
    latest = { of: run, cost, other: ran };
  }
  return latest.other;
}

function identity(event: VmEvent): string {
  if (event.kind === "deopt") return `deopt ${event.frames.map(({ method }) => method)}`;
  if (event.kind === "inline") return `inline ${event.caller} ${event.bci} ${event.callee}`;
  return `${event.kind} ${"method" in event ? event.method : "class" in event ? event.class : ""}`;
}

/** The event of another run that stands for this one: the nth of its kind about the same methods. */
export function counterpart(from: Story, index: number, to: Story): number | undefined {
  const event = from.events[index];
  if (!event) return undefined;
  const alike = ({ events }: Story) =>
    events.flatMap((each, at) => (each.kind === event.kind && identity(each) === identity(event) ? [at] : []));
  return alike(to)[alike(from).indexOf(index)];
}
