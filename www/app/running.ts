/** The user's reasons to run: the Run button, the other convention, a step of a lesson. Each knows what to show then. */
import { batch, signal } from "@preact/signals";
import { bookmark, find, type Selection } from "../run/bookmark.ts";
import { ARCH_NAMES, onArch } from "../run/conventions.ts";
import { mapLines } from "../run/lines.ts";
import type { Run } from "../run/run.ts";
import { type Lesson, type LessonStep, matches } from "../store/lesson.ts";
import type { Bookmark } from "../store/link.ts";
import { isSource, textOf } from "../store/program.ts";
import type { Arch, VmEvent } from "../vm.ts";
import type { Wait } from "./latest.ts";
import { isStale, run, selection } from "./selection.ts";
import { paneThatStays, pickedSelection, show, showMostTelling, startRun, wish } from "./session.ts";
import { type Pane, pane, program, side } from "./state.ts";
import { tell } from "./telling.ts";
import { edit, lessonStep, workspace } from "./workspace.ts";

/** The run in which the lesson's step has looked for its moment in vain, as it may after an edit. */
export const missingFrom = signal<{ run: Run; step: LessonStep } | undefined>(undefined);

/** A bookmark for a moment of a run, in the lines of the program as it is now. */
export async function bookmarkNow(current: Run, selected: Selection): Promise<Bookmark> {
  const { event, pause } = await bookmark(current, selected);
  const file = current.fileAt(pause?.file);
  if (!pause || !file) return { event, pause };
  const { forwards } = mapLines(textOf(current.program, file) ?? "", textOf(program.value, file) ?? "");
  return { event, pause: { ...pause, line: forwards(pause.line) ?? 0 } };
}

/** Runs what is in the editor, and stays with the event that the user had picked or that the lesson asks about. */
export function runProgram(): Promise<void> {
  side.value = "pictures";
  return wish(async (wait) => {
    const [before, picked, where, stays] = [run.value, pickedSelection(), pane.value, paneThatStays()];
    const kept = before && picked && !picked.stop ? await wait(bookmarkNow(before, picked)) : undefined;
    const started = await startRun(wait, { stopsAtBreakpoints: true });
    const again = kept && (await wait(find(started, kept)));
    if (again) return show(again, where, "kept");
    await showStepOrMostTelling(started, wait, stays);
  });
}

/** Runs the program on another convention, and keeps to the same moment. */
export function switchArch(arch: Arch): Promise<void> {
  edit({ settings: onArch(program.value.settings, arch) });
  return wish(async (wait) => {
    const [before, selected, isPicked] = [run.value, selection.value, !!pickedSelection()];
    const kept = before && selected && (await wait(bookmarkNow(before, selected)));
    // A run that was stopped may be one that never ends.
    const until = before?.phase.value === "paused" && !before.atBreakpoint.value ? 1.25 * before.cost.value : undefined;
    const started = await startRun(wait, { typed: before?.typed, until });
    const again = kept && (await wait(find(started, kept)));
    if (again) return show(again, pane.value, isPicked ? "kept" : "suggested");
    if (kept && started.phase.value !== "failed")
      tell(`The moment that was selected does not happen on ${ARCH_NAMES[arch]}.`);
    await showMostTelling(started, wait);
  });
}

/** Runs what a step of the lesson needs, unless that has been run, and selects the moment that it speaks of. */
export function showStep(number: number, settings: "the step's" | "as they are" = "the step's"): Promise<void> {
  const { lesson } = workspace.value;
  const step = lesson?.step[number];
  if (!lesson || !step) return Promise.resolve();
  // A lesson that asks for no settings leaves the reader's own alone.
  const wanted = step.settings ?? lesson.settings;
  batch(() => {
    lessonStep.value = number;
    if (settings === "the step's" && (step.settings || Object.keys(wanted).length > 0)) edit({ settings: wanted });
  });
  return wish(async (wait) => {
    let current = run.value;
    if (current && !isStale.value) await wait(current.rest());
    if (!current || isStale.value || current.phase.value !== "ended") current = await startRun(wait);
    await showStepOrMostTelling(current, wait);
  });
}

async function showStepOrMostTelling(current: Run, wait: Wait, where?: Pane): Promise<void> {
  const { lesson } = workspace.value;
  const step = lesson?.step[lessonStep.value];
  if (!lesson || !step || !(step.line || step.event) || current.phase.value === "failed") {
    return showMostTelling(current, wait);
  }
  const moment = step.line ? await wait(pauseAt(current, lesson, step.line)) : eventOf(current, step);
  missingFrom.value = moment ? undefined : { run: current, step };
  if (!moment) return showMostTelling(current, wait);
  batch(() => {
    pane.value = "frames";
    show(moment, where ?? step.pane);
  });
}

function eventOf({ log }: Run, step: LessonStep): Selection | undefined {
  const isIt = (event: VmEvent) =>
    matches(event, step.event) && (!step.within || matches(log.compilationOf(event)?.event, step.within));
  const index = step.last ? log.events.findLastIndex(isIt) : log.events.findIndex(isIt);
  return index < 0 ? undefined : { event: index };
}

/** `line` is one of the lesson's own text, which the reader may have moved. */
async function pauseAt(current: Run, lesson: Lesson, line: number): Promise<Selection | undefined> {
  const [file] = lesson.files.filter(isSource);
  const sources = current.built.value?.sources;
  const source = sources?.find(({ name }) => name === file?.name) ?? sources?.[0];
  const moved = file && source && mapLines(file.text, textOf(current.program, source.name) ?? "").forwards(line);
  if (!source || !moved) return undefined;
  const stop = await current.travel({ to: "start" }, { to: "line", file: source.path, line: moved, visits: 1 });
  return stop.found ? { stop } : undefined;
}
