/** The objects that have been opened in the Heap pane. Any view that shows a reference can open it with `inspect`. */
import { batch, signal } from "@preact/signals";
import type { Selection } from "../run/bookmark.ts";
import type { Run } from "../run/run.ts";
import { run, selection } from "./selection.ts";
import { type Pane, pane } from "./state.ts";

export type HeapView = "generations" | "survivors" | "roots" | "remembered" | "move" | "object";

export interface Thing {
  address?: number;
  /** Which of a frame's removed objects it is. If it has an address too, a deoptimisation has allocated it there. */
  removed?: number;
  thread_id?: number;
  depth?: number;
}

/**
 * Objects move, so an address has a moment: the pause that the selection leads to, the very instant of the selected
 * event, or the instant before the selected collection.
 */
export type When = "pause" | "event" | "before";

export interface Opened {
  thing: Thing;
  when: When;
  run: Run;
  selection: Selection;
  /** Where Back leads from the first object. */
  from: [Pane, HeapView];
  /** Once the VM has said it: see `ObjectContents`. */
  era?: number;
}

export const heapView = signal<HeapView>("generations");
/** The way to the object that is shown, which comes last. */
export const opened = signal<Opened[]>([]);

export function inspect(thing: Thing, when: When = "pause"): void {
  if (!run.value || !selection.value) return;
  const next: Opened = { thing, when, run: run.value, selection: selection.value, from: [pane.value, heapView.value] };
  batch(() => {
    opened.value = pane.value === "heap" && heapView.value === "object" ? [...opened.value, next] : [next];
    [pane.value, heapView.value] = ["heap", "object"];
  });
}
