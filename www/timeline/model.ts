/** The timeline of the run that is shown, and the selection's place in it. */
import { computed } from "@preact/signals";
import { isLong, wholeProfile } from "../app/profiling.ts";
import { run, selectedEvent, selection } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import { showJdk } from "../app/state.ts";
import { workspace } from "../app/workspace.ts";
import { inLibrary } from "../run/profile.ts";
import { type Costly, countBefore, type Lanes, lanesOf, placeOfMoment } from "./lanes.ts";

/** The event whose mark is lit. An inlining decision or a remark has none of its own, and lights its compilation's. */
const marked = computed(() => {
  const event = selectedEvent.value;
  const isPart = event?.kind === "inline" || event?.kind === "remark";
  return isPart ? run.value?.log.compilationOf(event)?.index : selection.value?.event;
});

/** That event, if it would otherwise be hidden as the class library's. */
const pinned = computed(() => {
  const [log, index] = [run.value?.log, marked.value];
  const event = log?.events[index ?? -1];
  return event && !showJdk.value && !log?.isOwn(event) ? index : undefined;
});

/** A method with this share of the run has a lane, though nothing may ever have happened to it. */
const COSTLY = 0.05;

/** A lesson's own run is short, and its lanes are those that its text speaks of. */
const costly = computed((): Costly => {
  const [totals, comeFirst] = [wholeProfile.value, !!run.value && isLong(run.value)];
  if (!totals || (workspace.value.lesson && !comeFirst)) return { methods: [], comeFirst };
  const all = [...totals.methods, ...(comeFirst ? inLibrary(totals.profile, totals.profile.shares) : [])];
  all.sort((left, right) => right.steps - left.steps);
  return { methods: all.filter(({ steps }) => steps >= COSTLY * totals.steps).map(({ method }) => method), comeFirst };
});

export const lanes = computed((): Lanes => {
  const current = run.value;
  if (!current) return { lanes: [], marks: [], cost: 1 };
  return lanesOf(current.log, current.cost.value, showJdk.value, costly.value, pinned.value);
});

/** The selected event's position in the trace, or a position between two events. */
const position = computed(() => {
  const selected = selection.value;
  return selected?.stop ? selected.stop.events - 0.5 : selected?.event;
});

export const cursor = computed(() => {
  const { marks } = lanes.value;
  const rank = countBefore(marks, ({ index }) => index >= (marked.value ?? position.value ?? 0));
  const mark = marks[rank]?.index === marked.value ? marks[rank] : undefined;
  const step = selection.value?.stop?.moment.step ?? selectedEvent.value?.step;
  const at = mark?.at ?? (step === undefined ? undefined : placeOfMoment(lanes.value, step, position.value ?? 0));
  return { rank, mark, at };
});

export function stepByEvent(backwards: boolean): void {
  const { marks } = lanes.value;
  const here = position.value ?? (backwards ? Infinity : -1);
  const next = backwards
    ? marks[countBefore(marks, ({ index }) => index >= here) - 1]
    : marks[countBefore(marks, ({ index }) => index > here)];
  if (next) reveal(next.index);
}
