/** The ways in which a second run may differ from the first. Each is a change, and so follows whatever the first becomes. */
import { type Program, same } from "../store/program.ts";
import type { Settings } from "../vm.ts";
import { archOf, onArch, onOtherArch } from "./conventions.ts";
import { nextSeed, SCHEDULE_SEED, tuned } from "./tuning.ts";

export type Variation = (program: Program) => Program;

const withSettings = (program: Program, change: Partial<Settings>): Program => ({
  ...program,
  settings: { ...program.settings, ...change },
});

export const PRESETS: Record<string, Variation> = {
  "The other built-in policy": (program) => {
    if (program.policy?.used) return { ...program, policy: undefined };
    return withSettings(program, { policy: program.settings.policy === "jikes" ? "hotspot" : "jikes" });
  },
  "The other convention": (program) => ({ ...program, settings: onOtherArch(program.settings) }),
  "Interpreter only": (program) => withSettings(program, { mode: "int" }),
  "No inlining": (program) => ({ ...program, flags: `${program.flags ?? ""} -XX:-Inline` }),
  "Another thread schedule": (program) =>
    tuned(program, SCHEDULE_SEED, nextSeed(program.settings.tuning?.[SCHEDULE_SEED])),
  "No bugs": (program) => withSettings(program, { bugs: [] }),
  "Default settings": (program) => ({ ...program, settings: {}, flags: undefined, policy: undefined }),
};

/** Makes in `present` the changes that turned `before` into `after`. */
function changed<T extends object>(present: T, before: T, after: T): T {
  const keys = Object.keys({ ...before, ...after }).filter(
    (key) => !same(Reflect.get(before, key), Reflect.get(after, key)),
  );
  const entries = Object.entries({
    ...present,
    ...Object.fromEntries(keys.map((key) => [key, Reflect.get(after, key)])),
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as T;
}

/** What the user changed in the settings of `base` to make `wanted`. The arguments and the input are never part of it. */
export function variationFrom(base: Program, wanted: Program): Variation {
  return (program) => {
    const tuning = changed(program.settings.tuning ?? {}, base.settings.tuning ?? {}, wanted.settings.tuning ?? {});
    const settings = { ...changed(program.settings, base.settings, wanted.settings), tuning };
    // Someone who picks a built-in policy wants to see it decide.
    const isBuiltIn = base.settings.policy !== wanted.settings.policy || (base.policy?.used && !wanted.policy?.used);
    return {
      ...program,
      settings: onArch(settings, archOf(settings)),
      flags: (base.flags ?? "") === (wanted.flags ?? "") ? program.flags : wanted.flags,
      policy: isBuiltIn ? undefined : program.policy,
    };
  };
}
