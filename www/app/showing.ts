/** Showing the moment and the picture that a step of a lesson is about. */
import { batch } from "@preact/signals";
import type { Run } from "../run/run.ts";
import { asksForSettings, settingsAt } from "../store/lesson.ts";
import { lineIn, memberNamed, momentOf, objectIn, threadNamed } from "./finding.ts";
import { inspect } from "./inspecting.ts";
import type { Wait } from "./latest.ts";
import { isCovered } from "./learning.ts";
import { isStale, openFileAt, pickedSource, pickedThread, run, selectedSource, selection, stage } from "./selection.ts";
import { show, showMostTelling, startRun, wish } from "./session.ts";
import { openFile, type Pane, pane, program } from "./state.ts";
import { lacking, noteLack, resetViews, showings, shownStep, turnToView } from "./views.ts";
import { currentStep, edit, lessonStep, workspace } from "./workspace.ts";

/**
 * Runs what a step needs, unless that has been run, and shows what it speaks of. A reader who is coming back to a step
 * keeps their settings and their open file `as they are`.
 */
export function showStep(number: number, how: "the step's" | "as they are" = "the step's"): Promise<void> {
  const { lesson } = workspace.value;
  const step = lesson?.step[number];
  if (!lesson || !step) return Promise.resolve();
  batch(() => {
    lessonStep.value = number;
    show(undefined);
    lacking.value = {};
    pane.value = "frames";
    // A question is about the program, which the whole width would hide.
    resetViews(isCovered.value ? undefined : step);
    if (how === "as they are") return;
    if (asksForSettings(lesson)) edit(settingsAt(lesson, number));
    openFile.value = step.file ?? program.value.files[0]?.name ?? "";
  });
  const file = openFile.value;
  return wish(async (wait) => {
    let current = run.value;
    if (current && !isStale.value) await wait(current.rest());
    if (!current || isStale.value || current.phase.value !== "ended") current = await startRun(wait);
    await showStepOrMostTelling(current, wait);
    const isFree = !step.file && !isCovered.value && openFile.value === file;
    if (step.event && isFree && (how === "the step's" || file === lesson.files[0]?.name))
      openFileAt(selectedSource.value);
  });
}

/** For use within a wish. With `stays`, that pane is kept, whatever the step would show. */
export async function showStepOrMostTelling(current: Run, wait: Wait, stays?: Pane): Promise<void> {
  const [{ lesson }, step] = [workspace.value, currentStep.value];
  lacking.value = {};
  if (!lesson || !step || current.phase.value === "failed") return showMostTelling(current, wait);
  const hasMoment = !!(step.line || step.event);
  if (!hasMoment) await showMostTelling(current, wait);
  const moment = hasMoment ? await wait(momentOf(current, lesson, step)) : selection.value;
  if (hasMoment && !moment) {
    noteLack(step.line ? "line" : "event", "With your changes, this no longer happens.");
    return showMostTelling(current, wait);
  }

  const { method, thread, variable } = step;
  const source = step.source ? lineIn(current, lesson, step, step.source) : undefined;
  const member = method ? await wait(memberNamed(current, method)) : undefined;
  const threadId = thread && moment ? await wait(threadNamed(current, moment, thread)) : undefined;
  const isOfObject = variable && moment && step.view === "object";
  const object = isOfObject ? await wait(objectIn(current, moment, variable)) : undefined;
  const where = stays ?? step.pane ?? (variable || step.stage !== null ? "frames" : undefined);
  const view = step.view ?? (thread ? "stacks" : undefined);
  batch(() => {
    if (hasMoment) {
      pane.value = "frames";
      show(moment, where);
    }
    if (object && !stays) {
      pane.value = "frames";
      inspect(...object);
    }
    if (where) pane.value = where;
    if (view) turnToView(view, current);
    [pickedSource.value, pickedThread.value, stage.value] = [source, threadId, step.stage ?? undefined];
    if (step.source && !source) noteLack("source", "The line that this step picks is no longer there.");
    if (method && !member) noteLack("method", `This run has no method ${method}.`);
    if (thread && threadId === undefined) noteLack("thread", `There is no thread "${thread}" at this moment.`);
    if (isOfObject && !object) noteLack("variable", `No variable ${variable} refers to an object at this moment.`);
    shownStep.value = stays && stays !== step.pane ? undefined : { step, member };
    if (shownStep.value && (hasMoment || step.pane)) showings.value++;
  });
}
