/** A profile's figures, in words. */
import { amountOf, type Measure, percent } from "../run/profile.ts";
import { count, listed } from "../run/words.ts";
import type { Share, Spender } from "../vm.ts";

export function amountText(amount: number, measure: Measure): string {
  return count(amount, measure === "steps" ? "step" : "byte");
}

/** Each spender's share of these, the largest first. */
export function spenderShares(shares: Share[], measure: Measure): [Spender, string][] {
  const whole = amountOf(shares)[measure];
  return [...Map.groupBy(shares, ({ spender }) => spender)]
    .map(([spender, its]) => [spender, amountOf(its)[measure]] as const)
    .filter(([, amount]) => amount > 0)
    .sort(([, left], [, right]) => right - left)
    .map(([spender, amount]) => [spender, percent(amount, whole)]);
}

const WHERE: Record<Spender, string> = {
  interpreted: "in the interpreter",
  compiled: "in compiled code",
  runtime: "in the VM (native methods, exceptions and linking)",
  collector: "in garbage collection",
};

/** `97% in compiled code and 3.0% in the interpreter`. */
export function whereSpent(shares: Share[]): string {
  const parts = spenderShares(shares, "steps").filter(([, share]) => !share.startsWith("<"));
  return listed(parts.map(([spender, share]) => `${share} ${WHERE[spender]}`));
}

/** How a cost stands to an earlier one, ready for "than" or "as". */
export function gainText(now: number, before: number): string {
  if (now === before) return "As many steps as";
  const ratio = Math.max(now, before) / Math.max(Math.min(now, before), 1);
  const by = ratio >= 2 ? `${ratio.toFixed(ratio < 10 ? 1 : 0)} times` : percent(Math.abs(now - before), before);
  return `${by} ${now < before ? "fewer" : "more"} steps than`;
}
