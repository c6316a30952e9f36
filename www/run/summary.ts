/** The settings, in words. */
import type { Program } from "../store/program.ts";
import { ARCH_NAMES, DEFAULTS } from "./conventions.ts";
import { SCHEDULE_SEED } from "./tuning.ts";

export const CHOICES = {
  arch: ["Convention", ARCH_NAMES],
  mode: ["Tiers", { mixed: "Interpret, then compile", int: "Interpreter only", comp: "Compile everything" }],
  policy: ["Inlining policy", { hotspot: "HotSpot's policy", jikes: "Jikes RVM's policy" }],
  backend: ["Back end", { wasm: "WebAssembly", stepper: "Stepper" }],
  deopt_rule: ["SPARC rebuilds", { "7009361": "As in the 2011 fix", jdk8: "As in JDK 8" }],
} as const;

export const STRESS = {
  deoptimize_a_lot: "Deoptimise a lot",
  scavenge_a_lot: "Collect at every allocation",
  verify_stack: "Verify the stack",
  assertions: "Check assertions",
} as const;

export function entries<K extends string, V>(record: Record<K, V>): [K, V][] {
  return Object.entries(record) as [K, V][];
}

function spellTuning([name, value]: [string, number]): string {
  if (name.startsWith("-")) return name;
  if (name === SCHEDULE_SEED && value > 0) return `schedule seed ${value}`;
  const megabytes = value / 2 ** 20;
  return name === "NewSize" && Number.isInteger(megabytes) ? `-Xmn${megabytes}m` : `${name}=${value}`;
}

/** A program's settings in a few words: the convention and the policy, and whatever is not the default. */
export function summarise({ settings, flags, policy }: Program, which?: "unusual"): string {
  const choices = entries(CHOICES).flatMap(([key, [, names]]) => {
    const usual = DEFAULTS[key];
    if (key === "policy" && policy?.used) return "your policy";
    const value = settings[key] ?? usual;
    const shown = which ? key !== "arch" && value !== usual : key === "arch" || key === "policy" || value !== usual;
    return shown ? Reflect.get(names, value) : [];
  });
  return [
    ...(settings.bugs ?? []).map((bug) => `bug: ${bug}`),
    ...choices,
    ...entries(STRESS).flatMap(([key, name]) => (settings[key] ? name : [])),
    ...Object.entries(settings.tuning ?? {}).map(spellTuning),
    ...(flags?.trim() ? [flags.trim()] : []),
  ].join(" · ");
}
