/** What the page makes of a published lesson, whose keys docs/course.md describes. */
import type { Prediction as GivenPrediction, LessonStep as GivenStep, PublishedLesson } from "../vm.ts";
import type { Program } from "./program.ts";

// The keys that an author may leave out have been filled in by the time that a lesson is published.
export type Prediction = Required<GivenPrediction>;
export type LessonStep = Omit<Required<GivenStep>, "predict"> & { predict: Prediction | null };

export interface Lesson extends Required<PublishedLesson> {
  step: LessonStep[];
  /** Its name in addresses. */
  id: string;
  /** Where it was fetched from, which changes whenever it does. */
  url: string;
}

export function settingsAt(lesson: Lesson, number: number): Pick<Program, "settings" | "flags"> {
  const step = lesson.step[number];
  return { settings: step?.settings ?? lesson.settings, flags: (step?.flags ?? lesson.flags) || undefined };
}

/** A lesson that asks for no settings anywhere leaves the reader's own alone. */
export function asksForSettings({ settings, flags, step }: Lesson): boolean {
  return Object.keys(settings).length > 0 || !!flags || step.some((each) => each.settings || each.flags !== null);
}

/** The lesson's program, as one of its steps runs it. */
export function programAt(lesson: Lesson, number: number): Program {
  return {
    files: lesson.files,
    ...settingsAt(lesson, number),
    mainClass: lesson.main ?? undefined,
    arguments: lesson.arguments ?? undefined,
    input: lesson.input ?? undefined,
    policy: lesson.policy ? { ...lesson.policy, used: true } : undefined,
  };
}

/** Whether `value` has everything that `pattern` has. A list in a pattern matches the start of a list. */
export function matches(value: unknown, pattern: unknown): boolean {
  if (typeof pattern !== "object" || pattern === null) return value === pattern;
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(pattern).every(([key, part]) => matches(Reflect.get(value, key), part));
}
