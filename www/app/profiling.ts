/** When the run that is shown is profiled, and which earlier versions of its source it can be held against. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { isQuickToProfile, profilingOf } from "../run/profile.ts";
import type { Run } from "../run/run.ts";
import { type Program, same } from "../store/program.ts";
import { run } from "./selection.ts";
import { pane } from "./state.ts";
import { workspace } from "./workspace.ts";

/** Of a run this long, the first thing to ask is where its time went. The lessons' runs are far shorter. */
const LONG = 30_000_000;

export const isLong = (current: Run): boolean => current.cost.value >= LONG;

/** The whole profile of the run that is shown, once there is one. */
export const wholeProfile = computed(() => {
  const totals = run.value && profilingOf(run.value).totals.value;
  return totals?.isWhole && !run.value?.isBusy() ? totals : undefined;
});

export interface Version {
  program: Program;
  cost: number;
}

/** The first version of the open program that ran to its end, the one before the latest, and the latest. */
interface Versions {
  of: string;
  first?: Version;
  before?: Version;
  latest?: Version;
}

const versions = signal<Versions>({ of: "" });

/** Those that differ from what a run has run. */
export function earlierVersions({ program }: Run): { first?: Version; before?: Version } {
  const { of, first, before, latest } = versions.value;
  const other = (version?: Version) => (version && !same(version.program.files, program.files) ? version : undefined);
  const last = other(latest) ?? other(before);
  return of === workspace.value.id ? { first: first === last ? undefined : other(first), before: last } : {};
}

function noteVersion({ program, cost }: Run): void {
  const [of, version] = [workspace.value.id, { program, cost: cost.value }];
  const { first, before, latest }: Versions = versions.value.of === of ? versions.value : { of };
  const isSame = (other?: Version) => !other || same(other.program.files, program.files);
  versions.value = {
    of,
    first: isSame(first) ? version : first,
    before: isSame(latest) ? before : latest,
    latest: version,
  };
}

export function watchRuns(): void {
  effect(() => {
    const current = run.value;
    if (!current || current.isBusy() || current.phase.value === "failed") return;
    if (isQuickToProfile(current) || pane.value === "profile") untracked(() => void profilingOf(current).catchUp());
  });
  effect(() => {
    const current = run.value;
    if (current?.status.value?.status === "exited") untracked(() => noteVersion(current));
  });
}
