/** Reads `lessons/` at build time. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parse } from "smol-toml";
import * as v from "valibot";
import { type Lesson, LessonText } from "../store/lesson.ts";
import type { ProgramFile } from "../store/program.ts";

const ASSIGNMENTS = "lessons/assignments";

export function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => relative(folder, join(entry.parentPath, entry.name))).sort();
}

export function readLessons(): Omit<Lesson, "classes">[] {
  const ids = readdirSync("lessons").filter((id) => existsSync(join("lessons", id, "lesson.toml")));
  return ids.sort().map((folder) => {
    const read = (name: string) => readFileSync(join("lessons", folder, name), "utf8");
    const text = v.safeParse(LessonText, parse(read("lesson.toml")));
    if (!text.success) throw new Error(`lessons/${folder}/lesson.toml: ${v.summarize(text.issues)}`);
    const sources = filesUnder(join("lessons", folder)).filter((name) => name.endsWith(".java"));
    // The number only orders the lessons. Leaving it out of the id lets them be reordered without losing edits.
    const id = folder.replace(/^\d+-/, "");
    return { ...text.output, id, folder, files: sources.map((name) => ({ name, text: read(name) })) };
  });
}

/** Compiles them all with the pinned javac, whose class files are the ones that Siphon's javac makes. */
export function compileLessons(): Lesson[] {
  const lessons = readLessons();
  const out = mkdtempSync(join(tmpdir(), "siphon-lessons-"));
  try {
    const sources = lessons.flatMap(({ folder, files }) => files.map(({ name }) => join("lessons", folder, name)));
    execFileSync("javac", ["-g", "-implicit:none", "-sourcepath", "java/api", "-d", out, ...sources]);
    const classes: ProgramFile[] = filesUnder(out).map((name) => ({
      name,
      base64: readFileSync(join(out, name)).toString("base64url"),
    }));
    const topLevel = (file: ProgramFile) => file.name.split(/[$.]/)[0];
    return lessons.map((lesson) => ({
      ...lesson,
      classes: classes.filter((file) => lesson.files.some((source) => topLevel(source) === topLevel(file))),
    }));
  } finally {
    rmSync(out, { recursive: true });
  }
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
