/** Reads `lessons/` at build time. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { lexer } from "marked";
import { parse } from "smol-toml";
import * as v from "valibot";
import { type BuiltLesson, type Lesson, LessonText } from "../store/lesson.ts";

const ASSIGNMENTS = "lessons/assignments";
export const BUILT_LESSONS = "pkg/lessons.json";

export function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => relative(folder, join(entry.parentPath, entry.name))).sort();
}

export function readLessons(): Omit<Lesson, "built">[] {
  const { unit } = parse(readFileSync("lessons/course.toml", "utf8")) as unknown as { unit: { lessons: string[] }[] };
  return unit
    .flatMap(({ lessons }) => lessons)
    .map((folder) => {
      const read = (name: string) => readFileSync(join("lessons", folder, name), "utf8");
      const text = v.safeParse(LessonText, parse(read("lesson.toml")));
      if (!text.success) throw new Error(`lessons/${folder}/lesson.toml: ${v.summarize(text.issues)}`);
      const sources = filesUnder(join("lessons", folder)).filter((name) => name.endsWith(".java"));
      // The number only orders the lessons. Leaving it out of the id lets them be reordered without losing edits.
      const id = folder.replace(/^\d+-/, "");
      const prose = text.output.step.map((step) => lexer(step.text));
      return { ...text.output, id, folder, prose, files: sources.map((name) => ({ name, text: read(name) })) };
    });
}

/** The lessons. What `compile-lessons.ts` has made of each goes to `ship`, which returns its address. */
export function compiledLessons(ship: (id: string, json: string) => string): Lesson[] {
  const built: Record<string, BuiltLesson> = JSON.parse(readFileSync(BUILT_LESSONS, "utf8"));
  return readLessons().map((lesson) => ({ ...lesson, built: ship(lesson.id, JSON.stringify(built[lesson.id])) }));
}

/** The students' copies of the assignments, which have neither solutions nor hidden checks. */
export function makeHandouts(): { name: string; title: string; source: Uint8Array }[] {
  const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
  const out = mkdtempSync(join(tmpdir(), "siphon-handouts-"));
  try {
    return readdirSync(ASSIGNMENTS).map((name) => {
      const definition = join(ASSIGNMENTS, name, "assignment.toml");
      execFileSync(process.execPath, [bin.siphon, "handout", definition, "--out", join(out, name)]);
      const title = String(parse(readFileSync(definition, "utf8")).title);
      return { name, title, source: readFileSync(join(out, name)) };
    });
  } finally {
    rmSync(out, { recursive: true });
  }
}
