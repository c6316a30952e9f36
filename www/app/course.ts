/**
 * The course that this copy of the site has.
 *
 * A lesson or an assignment has an *id*, for addresses, and a *place*, under which work on it is saved. Browsers keep one
 * store for a whole host, and two courses there may each have an `intro`. So only the shipped course's ids are places too.
 */
import { computed, signal } from "@preact/signals";
import { offerBuild } from "../run/build.ts";
import type { Lesson } from "../store/lesson.ts";
import type { ContentsEntry, Contents as CourseContents } from "../vm.ts";

/** The request that index.html makes, so that the course arrives while this script does. */
declare const earlyCourse: Promise<Response | undefined>;

export interface Part extends ContentsEntry {
  kind: "lesson" | "assignment";
  place: string;
  /** The index of its unit. */
  unit: number;
}

/** Something of the course could not be fetched, and may be there at the next try. */
export class Unreachable extends Error {
  constructor(what: string) {
    super(`Could not load ${what}. Check the connection, and reload the page.`);
  }
}

export const SITE_PATH = new URL(".", document.baseURI).pathname;

/** Nothing until it has been fetched, nor if it cannot be. */
export const course = signal<CourseContents | undefined>(undefined);
/** Whether it comes from `siphon serve --course`, and so changes as its folder is edited. */
export const isLive = computed(() => !!course.value?.mistakes);

/** In the order in which a reader meets them: each unit's lessons, and then its assignments. */
export const parts = computed((): Part[] => {
  const { units = [], lessons = [], assignments = [], shipped = [] } = course.value ?? {};
  const listed = (kind: Part["kind"], ids: string[] | undefined, entries: ContentsEntry[], unit: number) =>
    (ids ?? []).flatMap((id) => {
      const entry = entries.find((each) => each.id === id);
      return entry ? { ...entry, kind, unit, place: shipped.includes(id) ? id : `course ${SITE_PATH} ${id}` } : [];
    });
  return units.flatMap((unit, index) => [
    ...listed("lesson", unit.lessons, lessons, index),
    ...listed("assignment", unit.assignments, assignments, index),
  ]);
});

export const partAt = (place: string | undefined): Part | undefined => parts.value.find((it) => it.place === place);

export function assignmentTitled(title: string): Part | undefined {
  return parts.value.find((it) => it.kind === "assignment" && it.title === title);
}

/** Some hosts answer for a missing file with a page. */
async function jsonOf<T>(request: Promise<Response | undefined>): Promise<T | undefined> {
  const response = await request.catch(() => undefined);
  return response?.ok ? response.json().catch(() => undefined) : undefined;
}

/** Returns whether the course could be fetched. */
export async function refreshCourse(
  request: Promise<Response | undefined> = fetch("course.json", { cache: "no-cache" }),
): Promise<boolean> {
  const fetched = await jsonOf<CourseContents>(request);
  if (!fetched?.units) return false;
  if (JSON.stringify(fetched) !== JSON.stringify(course.value)) course.value = fetched;
  return true;
}

export const loadCourse = (): Promise<boolean> => refreshCourse(earlyCourse);

/** The course may have been published again since this page was opened, and its parts then have new addresses. */
export async function fetchPart<T>(part: Part, fetchOne: (part: Part) => Promise<T>): Promise<T> {
  try {
    return await fetchOne(part);
  } catch (error) {
    const now = (await refreshCourse()) ? partAt(part.place) : part;
    if (!now) throw new Error(`The course no longer has "${part.title}".`);
    if (now.url === part.url) throw error;
    return fetchOne(now);
  }
}

export async function fetchLesson({ id, url, title }: Part): Promise<Lesson> {
  const published = await jsonOf<Lesson>(fetch(url));
  if (!published?.step) throw new Unreachable(`the lesson "${title}"`);
  return { ...published, id, url };
}

/** A link to a lesson, or a copy of one, is named after it. If its files are still the lesson's, it needs no javac. */
export function offerClassesFor(title: string): void {
  const name = title.replace(/^Shared: /, "");
  const namesakes = parts.value.filter((part) => part.kind === "lesson" && name.startsWith(part.title));
  offerBuild(Promise.all(namesakes.map(fetchLesson)).catch(() => []));
}
