/** Asking the VM about the heap at the selected moment, and the run's collections. */
import { batch, computed, signal } from "@preact/signals";
import { heapView, type When } from "../app/inspecting.ts";
import { run, selection } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import { goalOf, type Selection } from "../run/bookmark.ts";
import type { Indexed } from "../run/event-log.ts";
import type { Run } from "../run/run.ts";
import { type AsyncResult, useAsync } from "../shell/hooks.ts";
import type { EventOf, HeapQuestion } from "../vm.ts";
import type { Question } from "../worker/worker.ts";

export type Collection = Indexed<EventOf<"collection">>;

export interface Moment {
  run: Run;
  selection: Selection;
  when: When;
}

export const collections = computed(() => {
  const found: Collection[] = [];
  for (const [index, event] of run.value?.log.all().entries() ?? []) {
    if (event.kind === "collection") found.push({ index, event });
  }
  return found;
});

/** The selected collection's place among them, or -1. */
export const selectedRank = computed(() =>
  collections.value.findIndex(({ index }) => index === selection.value?.event),
);

/** The collection after the selection, or the one before it. */
export function neighbour(backwards: boolean): Collection | undefined {
  const here = selection.value?.stop ? selection.value.stop.events - 0.5 : selection.value?.event;
  return backwards
    ? collections.value.findLast(({ index }) => index < (here ?? 0))
    : collections.value.find(({ index }) => index > (here ?? -1));
}

/** A selected collection is looked at just as it ends. */
export function momentOf(current: Run, selected: Selection): Moment {
  const isCollection = current.log.events[selected.event ?? -1]?.kind === "collection";
  return { run: current, selection: selected, when: isCollection ? "event" : "pause" };
}

export function askHeap<Answer>(moment: Moment, question: Question, about: HeapQuestion = {}): Promise<Answer | null> {
  const { selection: selected, when } = moment;
  if (when === "pause") return moment.run.ask(question, about, goalOf(selected));
  return moment.run.ask(question, { ...about, event: selected.event, before: when === "before" });
}

/** An answer is given only with its own question, since an address in it would lead astray at any other moment. */
export function useHeap<Answer>(moment: Moment, question: Question, about?: HeapQuestion): AsyncResult<Answer | null> {
  const inputs = [moment.selection, moment.when, question, JSON.stringify(about)];
  const result = useAsync(() => askHeap<Answer>(moment, question, about), inputs);
  return result.waiting ? { waiting: true } : result;
}

/** The object that the student has chosen to follow through a collection, by its address before that. */
export const chosen = signal<{ collection: Collection["event"]; was: number; label: string } | undefined>(undefined);

export function follow({ index, event }: Collection, was: number, label: string): void {
  batch(() => {
    [chosen.value, heapView.value] = [{ collection: event, was, label }, "move"];
    if (selection.value?.event !== index) reveal(index, "heap");
  });
}
