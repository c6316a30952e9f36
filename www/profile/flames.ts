/** A flame graph's boxes: one for each stack, under its caller's, and as wide as what was used in it and in all that it called. */
import { partition, stratify } from "d3-hierarchy";
import type { Measure, Totals } from "../run/profile.ts";
import type { ProfiledMethod, Spender } from "../vm.ts";

/** The stack that stands for the whole run. */
export const WHOLE = -1;

export const SPENDERS: Record<Spender, string> = {
  interpreted: "interpreted",
  compiled: "compiled",
  runtime: "in the VM",
  collector: "collecting",
};

export interface Flame {
  stack: number;
  /** The whole run has none. */
  method: ProfiledMethod | undefined;
  depth: number;
  /** Shares of the whole run, from 0 to 1. */
  from: number;
  to: number;
  total: number;
  /** What the method used itself. */
  own: Partial<Record<Spender, number>>;
  caller: Flame | undefined;
}

/** Callers come before what they call. */
export function flamesOf({ profile }: Totals, measure: Measure): Flame[] {
  const own = new Map<number, Flame["own"]>();
  for (const share of profile.shares) {
    const sums = own.get(share.stack) ?? {};
    own.set(share.stack, { ...sums, [share.spender]: (sums[share.spender] ?? 0) + share[measure] });
  }
  const root = stratify<number>()
    .id(String)
    .parentId((stack) => (stack === WHOLE ? undefined : String(profile.stacks[stack]?.caller ?? WHOLE)))([
      WHOLE,
      ...profile.stacks.keys(),
    ])
    .sum((stack) => Object.values(own.get(stack) ?? {}).reduce((sum, part) => sum + part, 0))
    .sort((left, right) => (right.value ?? 0) - (left.value ?? 0));
  const flames = new Map<number | undefined, Flame>();
  for (const { data: stack, depth, x0, x1, value, parent } of partition<number>()(root)) {
    if (!value) continue;
    const [method, caller] = [profile.methods[profile.stacks[stack]?.method ?? -1], flames.get(parent?.data)];
    flames.set(stack, { stack, method, depth, from: x0, to: x1, total: value, own: own.get(stack) ?? {}, caller });
  }
  return [...flames.values()];
}

/** What took most of a method's own steps. */
export function mainSpender({ own }: Flame): Spender | undefined {
  return (Object.keys(own) as Spender[]).sort((left, right) => (own[right] ?? 0) - (own[left] ?? 0))[0];
}

export function isWithin(flame: Flame | undefined, outer: Flame): boolean {
  while (flame && flame.depth > outer.depth) flame = flame.caller;
  return flame === outer;
}
