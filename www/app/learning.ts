/** Noting what the reader has done, and keeping a prediction's answer covered until they have guessed. */
import { computed, effect } from "@preact/signals";
import { noteProgress, progressAt } from "../store/progress.ts";
import { checks } from "./checking.ts";
import { assignmentTitled, partAt } from "./course.ts";
import { currentStep, lessonStep, workspace } from "./workspace.ts";

/** What tells this step's question from the others, wherever an edit has moved it. Two steps may ask the same. */
const asked = computed(() => {
  const [steps = [], { text, predict } = {}] = [workspace.value.lesson?.step, currentStep.value];
  const earlier = steps.slice(0, lessonStep.value).filter((step) => step.text === text);
  return JSON.stringify([text, predict?.choices, earlier.length]);
});

/** The reader's guess at this step's question, or null if they only asked to be shown. */
export const guess = computed(() => {
  const guesses = progressAt(workspace.value.id).guesses;
  return guesses?.find(([question]) => question === asked.value)?.[1];
});

export const isCovered = computed(() => !!currentStep.value?.predict && guess.value === undefined);

/** With nothing, the question is asked again. */
export function setGuess(given: string | null | undefined): void {
  noteProgress(workspace.value.id, ({ guesses = [] }) => {
    const others = guesses.filter(([question]) => question !== asked.value);
    return { guesses: given === undefined ? others : [...others, [asked.value, given]] };
  });
}

export function watchProgress(): void {
  effect(() => {
    const [{ id, lesson }, number] = [workspace.value, lessonStep.value];
    if (!partAt(id)) return;
    if (!lesson || isCovered.value) return noteProgress(id, () => ({}));
    const steps = lesson.step.length;
    noteProgress(id, ({ seen = [] }) => ({ steps, seen: [...new Set([...seen, number])].filter((it) => it < steps) }));
  });
  effect(() => {
    const latest = checks.value;
    if (latest?.state !== "done") return;
    // Work on a handout that came by itself has a place of its own, though the course may list that handout too.
    const { id, assignment } = workspace.peek();
    const isOwnWork = id === latest.id && id.startsWith("assignment-");
    const part = partAt(latest.id) ?? (isOwnWork && assignment ? assignmentTitled(assignment.task.title) : undefined);
    const { score, max_score: most } = latest.report;
    if (!part) return;
    noteProgress(part.place, ({ best }) => ({
      best: best?.most === most && best.score > score ? best : { score, most },
    }));
  });
}
