/** The page's words for what the trace spells in a form that is short, and has to stay as it is. */
import type { TrapReason } from "../vm.ts";

/** The trace's `stack 0` is an operand, and its `spill 0` a spill slot. */
export function slotNames(text: string): string {
  return text.replace(/\bstack(?= \d)/g, "operand").replace(/\bspill(?= \d)/g, "spill slot");
}

const TRAPPED: Record<TrapReason, string> = {
  null_check: "a null reference",
  div0_check: "a divisor of zero",
  range_check: "an index or length out of range",
  array_check: "an array of another class",
  class_check: "an object of another class",
  bimorphic_or_optimized_type_check: "an object of a third class",
  unstable_if: "a branch that has never been taken",
  unreached: "code that has never run",
  unloaded: "code that has not been linked",
  uninitialized: "a class that has not been initialised",
  predicate: "a failed check before a loop",
  constraint: "a broken assumption, or a request",
  unhandled: "a case left to the interpreter",
};

/** What makes a trap fire, and then HotSpot's name for that. */
export function trapName(reason: string): string {
  return Object.hasOwn(TRAPPED, reason) ? `${TRAPPED[reason as TrapReason]} (${reason})` : reason;
}
