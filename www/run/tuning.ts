/** The `-XX` flags that the page sets by itself. They are kept in `tuning`, and so travel in links. */
import type { Program } from "../store/program.ts";

export const REGISTER_LIMIT = "RegisterLimit";
export const SCHEDULE_SEED = "ScheduleSeed";

/** The program with this flag at a value, or at its default. A typed flag would win, so that is taken out. */
export function tuned(program: Program, flag: string, value: number | undefined): Program {
  const { [flag]: _, ...others } = program.settings.tuning ?? {};
  const tuning = value === undefined ? others : { ...others, [flag]: value };
  const flags = program.flags?.replace(new RegExp(`(^|\\s)-XX:${flag}=\\S*`, "g"), "");
  return { ...program, flags, settings: { ...program.settings, tuning } };
}

/** Seeds are whole numbers of 32 bits, and 0 is the default schedule. */
export const nextSeed = (seed: number | null | undefined): number => ((seed ?? 0) % (2 ** 32 - 1)) + 1;
