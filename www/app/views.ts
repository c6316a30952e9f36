/** The switches and choices of the views. Most views are fetched on demand, but a lesson's step can set all of these. */
import { batch, type Signal, signal } from "@preact/signals";
import type { Measure } from "../run/profile.ts";
import type { Run } from "../run/run.ts";
import type { LessonStep } from "../store/lesson.ts";
import type { LessonSwitch, LessonView, OtherRun } from "../vm.ts";
import { heapView, opened } from "./inspecting.ts";
import { codeView, comparedWith, showJdk, wide } from "./state.ts";

export type ThreadsView = "stacks" | "switches";
/** A class's name and loader, and a method's name and descriptor. With empty ones, the VM chooses a method. */
export type Member = [className: string, loader: number, name: string, descriptor: string];

export const compact = signal(true);
export const bothConventions = signal(false);
export const showsStates = signal(false);
export const showsWasm = signal(true);
export const showsDominators = signal(false);
export const keepsStill = signal(true);
export const measured = signal<Measure>("steps");
/**
 * A pass's place and name, so that the choice holds in another compilation only if that has the same pass there. A
 * lesson gives only the name.
 */
export const chosenPass = signal<string | undefined>(undefined);
/** The view that has been picked for a run. */
export const threadsView = signal<{ run: Run; view: ThreadsView } | undefined>(undefined);

/** The name of the comparison that a step asks for, and that comparison. */
export const LESSONS_RUN = "The lesson's other run";
export const lessonsRun = signal<OtherRun | undefined>(undefined);

export interface ShownStep {
  step: LessonStep;
  member?: Member;
}

/** The step whose picture is showing, until the reader asks for another moment. */
export const shownStep = signal<ShownStep | undefined>(undefined);
/** Changes whenever a step's picture is shown, which makes the views start afresh. */
export const showings = signal(0);
/** What the step names and the run does not have, as may be so after an edit: a sentence for each such key. */
export const lacking = signal<Record<string, string>>({});

export function noteLack(key: string, sentence: string): void {
  if (lacking.peek()[key] !== sentence) lacking.value = { ...lacking.peek(), [key]: sentence };
}

/** Sets every switch as the step has it, and all else as it is at first. */
export function resetViews(step?: LessonStep): void {
  const has = (name: LessonSwitch) => !!step?.with.includes(name);
  const switches: Record<LessonSwitch, [Signal<boolean>, boolean]> = {
    "both-conventions": [bothConventions, true],
    "every-word": [compact, false],
    "frame-states": [showsStates, true],
    dominators: [showsDominators, true],
    "no-webassembly": [showsWasm, false],
    library: [showJdk, true],
    "whole-width": [wide, true],
  };
  batch(() => {
    for (const [name, [state, asked]] of Object.entries(switches)) state.value = has(name as LessonSwitch) === asked;
    [codeView.value, heapView.value, measured.value, keepsStill.value] = ["listing", "generations", "steps", true];
    [threadsView.value, opened.value] = [undefined, []];
    chosenPass.value = step?.pass ?? undefined;
    lessonsRun.value = step?.compare ?? undefined;
    comparedWith.value = step?.compare ? LESSONS_RUN : undefined;
  });
}

export function turnToView(view: LessonView, run: Run): void {
  switch (view) {
    case "steps":
    case "bytes":
      measured.value = view;
      break;
    case "stacks":
    case "switches":
      threadsView.value = { run, view };
      break;
    case "listing":
    case "graph":
    case "remarks":
    case "registers":
    case "bytecode":
      codeView.value = view === "bytecode" ? "method" : view;
      break;
    default:
      heapView.value = view;
  }
}
