/** A run's profile. The VM makes it by running the program again, a slice at a time, between the page's other questions. */
import { signal } from "@preact/signals";
import type { Profile, ProfiledMethod, ProfilingProgress, Share } from "../vm.ts";
import { Superseded } from "../worker/machine.ts";
import { messageOf, type Run } from "./run.ts";

/** What there is of a profile is shown this often while it is being made. */
const NEWS_MILLISECONDS = 1500;

export type Measure = "steps" | "bytes";

export interface Amount extends Record<Measure, number> {
  shares: Share[];
}

/** A profile, added up. The class library's work counts for the line, and the method, of the program that called it. */
export interface Totals extends Record<Measure, number> {
  profile: Profile;
  lines: (Amount & { method: ProfiledMethod; line: number })[];
  methods: (Amount & { method: ProfiledMethod })[];
  isWhole: boolean;
}

export function amountOf(shares: Share[]): Amount {
  const sum = (measure: Measure) => shares.reduce((total, share) => total + share[measure], 0);
  return { shares, steps: sum("steps"), bytes: sum("bytes") };
}

/** Adds up the shares of each method that `methodOf` gives, the costliest first. */
export function byMethod({ methods }: Profile, shares: Share[], methodOf: (share: Share) => number | undefined) {
  return [...Map.groupBy(shares, (share) => methods[methodOf(share) ?? -1])]
    .flatMap(([method, its]) => (method ? { method, ...amountOf(its) } : []))
    .sort((left, right) => right.steps - left.steps);
}

/** The methods of the class library, by what each of them used itself. */
export function inLibrary(profile: Profile, shares: Share[]) {
  return byMethod(profile, shares, ({ stack }) => profile.stacks[stack]?.method).filter(({ method }) => method.jdk);
}

function addUp(profile: Profile, isWhole: boolean): Totals {
  const { methods, stacks, lines, shares } = profile;
  const owners: (number | undefined)[] = [];
  for (const { caller, method } of stacks) owners.push(methods[method]?.jdk ? owners[caller ?? -1] : method);
  return {
    ...amountOf(shares),
    profile,
    isWhole,
    methods: byMethod(profile, shares, ({ stack }) => owners[stack]),
    lines: [...Map.groupBy(shares, ({ line }) => lines[line ?? -1])].flatMap(([place, its]) => {
      const method = methods[place?.method ?? -1];
      return place && method ? { method, line: place.line, ...amountOf(its) } : [];
    }),
  };
}

class Profiling {
  readonly totals = signal<Totals | undefined>(undefined);
  /** How many steps have been profiled, while that is going on. */
  readonly progress = signal<number | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  /** The cost that the run had when the profile last caught up with it. */
  private caughtUpAt = 0;

  constructor(private readonly run: Run) {}

  /** Profiles as much as the run has done, unless that has been seen to. */
  async catchUp(): Promise<void> {
    const { run, progress } = this;
    const isBehind = () => this.caughtUpAt < run.cost.peek() && !run.isBusy();
    if (progress.peek() !== undefined || this.error.peek() || !isBehind()) return;
    progress.value = this.caughtUpAt;
    try {
      for (let shown = performance.now(); isBehind(); ) {
        const cost = run.cost.peek();
        const { steps, done } = await run.ask<ProfilingProgress>("ask_to_profile");
        progress.value = steps;
        if (done) this.caughtUpAt = cost;
        else if (performance.now() < shown + NEWS_MILLISECONDS) continue;
        const profile = await run.ask<Profile>("ask_profile");
        for (const method of profile.methods) run.log.names.noteMethod(method);
        this.totals.value = addUp(profile, done);
        shown = performance.now();
      }
    } catch (error) {
      this.error.value = error instanceof Superseded ? "Stopped." : messageOf(error);
    } finally {
      progress.value = undefined;
    }
  }
}

/** Any other profile takes many seconds, and so waits until it is asked for. The interpreter's steps are the dearest to count. */
export function isQuickToProfile({ cost, log }: Run): boolean {
  return cost.value <= (log.compilations.size > 0 ? 1_000_000_000 : 30_000_000);
}

const profilings = new WeakMap<Run, Profiling>();

export function profilingOf(run: Run): Profiling {
  const profiling = profilings.get(run) ?? new Profiling(run);
  profilings.set(run, profiling);
  return profiling;
}

/** Never `0%` for something, and never `100%` for less than all. */
export function percent(part: number, whole: number): string {
  const share = (100 * part) / (whole || 1);
  if (share > 0 && share < 0.1) return "<0.1%";
  if (share > 99 && share < 100) return `${Math.floor(share * 10) / 10}%`;
  return `${share.toFixed(share > 0 && share < 9.95 ? 1 : 0)}%`;
}
