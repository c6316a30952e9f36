/** What a reader has done of each lesson and assignment, by its place. This shape is a stored format. */
import { signal } from "@preact/signals";
import * as v from "valibot";
import { recallData, remember } from "./local.ts";

/** The version is in the key, so that a later release's records and this one's cannot overwrite each other. */
const FAMILY = "progress.1.";

const Progress = v.object({
  /** When it was last worked on, in milliseconds. */
  time: v.optional(v.number()),
  /** The steps that have been seen, counted from 0, and how many the lesson had then. */
  seen: v.optional(v.array(v.number())),
  steps: v.optional(v.number()),
  /** By the words of the question, so that a new question is asked anew. A null is from a reader who only looked. */
  guesses: v.optional(v.array(v.tuple([v.string(), v.nullable(v.string())]))),
  /** On an assignment's visible checks. */
  best: v.optional(v.object({ score: v.number(), most: v.number() })),
});
export type Progress = v.InferOutput<typeof Progress>;

/** What could not be stored, or may not be, lasts as long as the page. */
const unstored = new Map<string, Progress>();
const revision = signal(0);
let isStoring = false;

/** Until this is called, nothing is read from the browser's storage or written to it. */
export function storeProgress(): void {
  isStoring = true;
  addEventListener("storage", ({ key }) => key?.includes(FAMILY) && revision.value++);
}

function read(place: string): Progress {
  const data = unstored.get(place) ?? (isStoring ? recallData(FAMILY + place) : undefined);
  return v.is(Progress, data) ? data : {};
}

/** Whoever asks is told of changes. */
export function progressAt(place: string): Progress {
  void revision.value;
  return read(place);
}

function write(place: string, progress: Progress | undefined): void {
  if (isStoring && remember(FAMILY + place, progress && JSON.stringify(progress))) unstored.delete(place);
  else unstored.set(place, progress ?? {});
  revision.value = revision.peek() + 1;
}

export function noteProgress(place: string, change: (before: Progress) => Progress): void {
  const before = read(place);
  write(place, { ...before, ...change(before), time: Date.now() });
}

export const forgetProgress = (place: string): void => write(place, undefined);

export function isDone({ seen, steps, best }: Progress): boolean {
  return best ? best.score >= best.most : !!seen && seen.length === steps;
}
