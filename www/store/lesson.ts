/** The format of `lessons/NAME/lesson.toml`, which docs/workbench.md describes. */
import type { Token } from "marked";
import * as v from "valibot";
import type { SourceMap } from "../vm.ts";
import { type ProgramFile, SomeSettings } from "./program.ts";

const Pattern = v.record(v.string(), v.unknown());

const LessonStep = v.strictObject({
  text: v.string(),
  try: v.optional(v.boolean()),
  settings: v.optional(SomeSettings),
  event: v.optional(Pattern),
  last: v.optional(v.boolean()),
  line: v.optional(v.number()),
  pane: v.optional(v.picklist(["inlining", "frames", "code", "loaders", "threads"])),
  within: v.optional(Pattern),
  never: v.optional(v.array(Pattern), []),
  output: v.optional(v.string()),
  shows: v.optional(v.array(v.string()), []),
});

export const LessonText = v.strictObject({
  version: v.literal(1),
  title: v.string(),
  settings: v.optional(SomeSettings, {}),
  step: v.tupleWithRest([LessonStep], LessonStep),
});

export type LessonStep = v.InferOutput<typeof LessonStep>;

export interface Lesson extends v.InferOutput<typeof LessonText> {
  id: string;
  folder: string;
  files: ProgramFile[];
  /** The text of each step, lexed. */
  prose: Token[][];
  /** The address of its `BuiltLesson`. */
  built: string;
}

/** What javac makes of a lesson's files, so that a first visit need not wait for it. */
export interface BuiltLesson {
  classes: ProgramFile[];
  sources: SourceMap[];
  mainClass: string;
}

/** Whether `value` has everything that `pattern` has. A list in a pattern matches the start of a list. */
export function matches(value: unknown, pattern: unknown): boolean {
  if (typeof pattern !== "object" || pattern === null) return value === pattern;
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(pattern).every(([key, part]) => matches(Reflect.get(value, key), part));
}
