/** The ways in: the menu, the address, and files that are brought. */
import { batch } from "@preact/signals";
import { programAt, settingsAt } from "../store/lesson.ts";
import { type Program, same } from "../store/program.ts";
import { load, readTitles, type Saved } from "../store/saved.ts";
import { Superseded } from "../worker/machine.ts";
import { course, fetchLesson, fetchPart, isLive, type Part, partAt, parts, Unreachable } from "./course.ts";
import { opening, type Wait } from "./latest.ts";
import { runProgram } from "./running.ts";
import { showStep } from "./showing.ts";
import { embedded, program, showsContents } from "./state.ts";
import { fetched, report, tell } from "./telling.ts";
import {
  adopt,
  discard,
  edit,
  enter,
  enterNew,
  enterStandIn,
  isEdited,
  keepCopy,
  lastOpened,
  programIn,
  revert,
  workspace,
} from "./workspace.ts";

export const NEW_PROGRAM = "new";

const BLANK = `public class Main {
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += square(i);
        System.out.println(sum);
    }

    static long square(long x) { return x * x; }
}
`;
export const BLANK_PROGRAM: Program = { files: [{ name: "Main.java", text: BLANK }], settings: {} };

const forAssignments = () => fetched(import("./assignments.ts"));

export const isLink = (fragment: string): boolean => /^#v\d/.test(fragment);

async function savedAt(place: string | undefined): Promise<Saved | undefined> {
  return place && !embedded ? load(place) : undefined;
}

async function openLesson(wait: Wait, part: Part, step?: number): Promise<void> {
  const lesson = await wait(fetchPart(part, fetchLesson));
  const saved = await wait(savedAt(part.place));
  const number = Math.min(step ?? saved?.step ?? 0, lesson.step.length - 1);
  // In one batch, so that no step but this one counts as seen.
  batch(() => {
    enter({ id: part.place, title: lesson.title, original: programAt(lesson, 0), lesson }, saved);
    if (saved?.isAsStep) edit(settingsAt(lesson, number));
    void showStep(number, step === undefined && saved?.step !== undefined ? "as they are" : "the step's");
  });
}

/** Opens what is at a place, or else the start of the course. A lesson starts at `step`, or else goes on where it was. */
async function open(wait: Wait, place: string | undefined, step?: number): Promise<void> {
  const part = partAt(place);
  if (part?.kind === "lesson") return openLesson(wait, part, step);
  const saved = await wait(savedAt(place));
  const first = parts.value.find(({ kind }) => kind === "lesson") ?? parts.value[0];
  if (part) {
    const { fetchHandout, openAssignment } = await wait(forAssignments());
    const assignment = await wait(fetchPart(part, ({ url }) => fetchHandout(url)));
    await openAssignment(wait, assignment, isLive.value ? "as the latest" : "quietly", part);
  } else if (place && saved?.assignment) {
    await (await wait(forAssignments())).openSavedWork(wait, place, saved, saved.assignment);
  } else if (place && saved?.files) {
    enter(
      { id: place, title: saved.title, untitled: saved.untitled, original: programIn(saved, BLANK_PROGRAM) },
      saved,
    );
  } else if (place === NEW_PROGRAM) enterNew("Main", BLANK_PROGRAM, true);
  else if (first) return open(wait, first.place, 0);
  else enterStandIn("Main", BLANK_PROGRAM);
  void runProgram();
}

export function openPlace(place: string, step?: number): Promise<void> {
  return opening.start((wait) => open(wait, place, step));
}

export function bringFiles(given: File[]): Promise<void> {
  return opening.start(async (wait) => (await wait(fetched(import("./bringing.ts")))).bring(wait, given));
}

/** Puts the original back. The edits are kept as a program of their own. */
export function restore(): Promise<void> {
  return opening.start(async (wait) => {
    const title = `${workspace.value.title} (edited)`;
    const copy = !embedded && isEdited() ? await wait(keepCopy(title, program.value)) : undefined;
    revert();
    if (copy) tell(`Your version is kept in the menu, as "${copy}".`);
    void (workspace.value.lesson ? showStep(0) : runProgram());
  });
}

export async function deleteWorkspace(): Promise<void> {
  await discard();
  await opening.start((wait) => open(wait, undefined));
}

export async function followOtherTab(id: string): Promise<void> {
  await readTitles();
  const saved = id === workspace.value.id ? await load(id) : undefined;
  if (id !== workspace.value.id) return;
  if (saved?.assignment && !same(saved.assignment, workspace.value.assignment?.handout)) await openPlace(id);
  else adopt(saved);
}

async function followQuery(wait: Wait, search: string): Promise<void> {
  const query = new URLSearchParams(search);
  const asked = query.get("lesson") ?? query.get("assignment");
  const part = parts.value.find(({ id }) => id === asked);
  showsContents.value = query.has("contents");
  if (asked === null) return showsContents.value && workspace.value.id ? undefined : open(wait, lastOpened());
  if (part) return open(wait, part.place, Math.max(Math.floor(Number(query.get("step"))) - 1, 0) || 0);
  if (!/\.zip$/i.test(asked)) {
    throw course.value
      ? new Error(`There is no lesson or assignment called "${asked}".`)
      : new Unreachable("the course");
  }
  const { fetchHandout, openAssignment } = await wait(forAssignments());
  await openAssignment(wait, await wait(fetchHandout(asked)));
  void runProgram();
}

/** Follows a link such as `?lesson=osr&step=2`, without leaving the page. */
export function openQuery(search: string): Promise<void> {
  return opening.start((wait) => followQuery(wait, search));
}

async function followLink(wait: Wait, fragment: string): Promise<void> {
  const [{ openLink }, { readLink }] = await wait(
    fetched(Promise.all([import("./links.ts"), import("../store/link.ts")])),
  );
  await openLink(wait, await wait(readLink(fragment)));
}

/** So that the page is of some use though what it was asked for cannot be opened. */
async function openAnything(wait: Wait, place: string | undefined): Promise<void> {
  try {
    await open(wait, place);
  } catch (error) {
    if (error instanceof Superseded) throw error;
    enterStandIn("Main", BLANK_PROGRAM);
    void runProgram();
  }
}

/** Opens what the address asks for, or else what was open last. */
export function openAddress(): Promise<void> {
  const { hash, search, pathname } = location;
  return opening.start(async (wait) => {
    try {
      await (isLink(hash) ? followLink(wait, hash) : followQuery(wait, search));
      if (!course.value) report(new Unreachable("the course"));
    } catch (error) {
      if (error instanceof Superseded) return;
      if (!workspace.value.id) await openAnything(wait, hash || search ? lastOpened() : undefined);
      report(error);
      // The address stays, so that a reload tries again.
      if (error instanceof Unreachable) return;
    }
    // What the address asked for is saved now, and a reload should bring back the edits.
    if (!embedded) history.replaceState(null, "", pathname);
  });
}
