/** The workbench's side of check.html: it shows one step as a reader would get it, and says what is wrong with that. */
import { course, isLive, parts, Unreachable } from "../app/course.ts";
import { isCovered, setGuess } from "../app/learning.ts";
import { openPlace } from "../app/opening.ts";
import { run } from "../app/selection.ts";
import { showStep } from "../app/showing.ts";
import { notice } from "../app/telling.ts";
import { lacking } from "../app/views.ts";
import { currentStep, workspace } from "../app/workspace.ts";
import { EVERYWHERE, isInView, PICTURES_AND_OUTPUT, settled, sightingsOf } from "../lesson/sighting.ts";
import type { LessonStep } from "../store/lesson.ts";
import type { PageFinding } from "../vm.ts";

export type Finding = Omit<PageFinding, "lesson" | "step">;

const mistake = (key: string, message: string): Finding => ({ key, message, is_warning: false });
const warning = (key: string, message: string): Finding => ({ key, message, is_warning: true });

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
const sighted = (text: string, sections: string[]) => sections.flatMap((section) => sightingsOf(text, section));

const thrown: string[] = [];
addEventListener("error", ({ error }) => error && thrown.push(String(error)));

function guideFindings(key: string): Finding[] {
  return all(".guide-text").flatMap((text) => {
    // What the page says of a lack is not the author's text.
    const over = text.scrollHeight - text.clientHeight - (text.querySelector(".lacking")?.clientHeight ?? 0);
    const lines = Math.ceil(over / Number.parseFloat(getComputedStyle(text).lineHeight));
    if (text.scrollWidth > text.clientWidth) return warning(key, "the text has to be scrolled sideways");
    return lines > 0 ? warning(key, `the text has to be scrolled, by ${lines} ${lines > 1 ? "lines" : "line"}`) : [];
  });
}

function wrappedLines(): Finding[] {
  const lines = all(".cm-line").filter((line) => line.offsetHeight > 0);
  const row = Math.min(...lines.map((line) => line.offsetHeight));
  const wrapped = lines.filter((line) => line.offsetHeight > 1.5 * row);
  return wrapped.map((line) => warning("text", `this line of the program wraps: ${line.textContent.trim()}`));
}

function claimFindings(step: LessonStep): Finding[] {
  const shows = step.shows.flatMap((text, index) => {
    const [found, key] = [sighted(text, PICTURES_AND_OUTPUT), `shows.${index}`];
    if (found.length === 0) return mistake(key, `${JSON.stringify(text)} is not in the pictures or the output`);
    return found.some(isInView) ? [] : warning(key, `${JSON.stringify(text)} is there, but has to be scrolled to`);
  });
  const points = step.point.flatMap((text, index) => {
    const key = `point.${index}`;
    if (lacking.value[key] || all(`.outlines [data-key="${key}"]`).length > 0) return [];
    return warning(key, `${JSON.stringify(text)} is there, but cannot be in view with the rest`);
  });
  const stages = Number(document.querySelector<HTMLInputElement>("input[aria-label=Stage]")?.max ?? -1);
  const last = stages < 0 ? "this picture has no stages" : `the last stage is ${stages}`;
  return [...shows, ...points, ...(step.stage !== null && step.stage > stages ? [mistake("stage", last)] : [])];
}

/** What a step to try names is mostly what the reader has yet to write. */
function namesOutOfView(step: LessonStep): Finding[] {
  const named = (key: string, selector: string) =>
    [...new Set(all(selector).map((code) => code.textContent))]
      .filter((name) => !sighted(name, [...EVERYWHERE, "header"]).some(isInView))
      .map((name) => warning(key, `the text names \`${name}\`, which is not in view`));
  if (step.try) return [];
  return [...named("text", ".guide-text > .prose code"), ...named("predict.reveal", ".reveal > .prose code")];
}

function lacks(): Finding[] {
  return Object.entries(lacking.value).map(([key, sentence]) =>
    mistake(key, key === "event" || key === "line" ? "the page does not find this moment" : sentence),
  );
}

const inspection = {
  isLive: () => isLive.value,
  lessons: () => parts.value.filter(({ kind }) => kind === "lesson"),
  /** Why the course could not be fetched, if it could not. */
  trouble: () => (course.value ? undefined : new Unreachable("the course").message),

  /** Returns how many steps the lesson has. */
  async open(place: string): Promise<number> {
    await openPlace(place, 0);
    const { id, lesson } = workspace.value;
    if (!lesson || id !== place) throw new Error(notice.value?.text ?? "the lesson could not be opened");
    await settled("body");
    return lesson.step.length;
  },

  async inspect(number: number): Promise<Finding[]> {
    await showStep(number);
    await settled("body");
    const asking = isCovered.value ? guideFindings("text") : [];
    const step = currentStep.value;
    if (!step) return [];
    if (step.predict) {
      // A wrong choice makes for the longest text.
      const wrong = step.predict.choices.filter((choice) => choice !== step.predict?.answer);
      setGuess(wrong.sort((a, b) => b.length - a.length)[0] ?? null);
      await showStep(number, "as they are");
      await settled("body");
    }
    const failures = [run.value?.error.value, notice.value?.text, ...thrown.splice(0)].filter((it) => it !== undefined);
    notice.value = undefined;
    if (failures.length > 0) return failures.map((failure) => mistake("text", `the page says: ${failure}`));
    const told = guideFindings(step.predict ? "predict.reveal" : "text");
    return [...lacks(), ...claimFindings(step), ...asking, ...told, ...namesOutOfView(step), ...wrappedLines()];
  },
};

export type Inspection = typeof inspection;

export function offerInspection(): void {
  // The type that the style sheet gives a small display that is scaled, whatever display this is.
  document.documentElement.style.setProperty("--least", "84%");
  frameElement?.dispatchEvent(new CustomEvent("inspectable", { detail: inspection }));
}
