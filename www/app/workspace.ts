/** What is open: a lesson, an assignment, or a program of the user's own. Every change to it is saved at once. */
import { batch, computed, effect, signal } from "@preact/signals";
import { offerBuild } from "../run/build.ts";
import { simpleName } from "../run/names.ts";
import { isFailing } from "../store/database.ts";
import { type Lesson, settingsAt } from "../store/lesson.ts";
import { recall, remember } from "../store/local.ts";
import { isSource, type Program, same } from "../store/program.ts";
import { freeTitle, newId, type Saved, save } from "../store/saved.ts";
import type { Assignment } from "../worker/reader.ts";
import { offerClassesFor, SITE_PATH } from "./course.ts";
import { run } from "./selection.ts";
import { endSession } from "./session.ts";
import { breakpoints, embedded, openFile, pane, program } from "./state.ts";
import { notice, tell } from "./telling.ts";
import { resetViews } from "./views.ts";

export interface Workspace {
  /** Where its edits are saved. */
  id: string;
  title: string;
  /** Until the user names a program, it goes by its main class. */
  untitled?: boolean;
  /** What it was before any edit. */
  original: Program;
  lesson?: Lesson;
  assignment?: Assignment;
  superseded?: string[];
}

export const workspace = signal<Workspace>({ id: "", title: "", original: program.value });
export const lessonStep = signal(0);
export const currentStep = computed(() => workspace.value.lesson?.step[lessonStep.value]);

/** Each copy of the site on a host has its own. Earlier releases had one for them all, under the bare word. */
const LAST_OPENED = `open ${SITE_PATH}`;

/** What the database has been told of the workspace. Only what differs from this is written. */
let told: Saved | undefined;
/** The program as it was when another tab deleted it. It is saved again only if it is edited. */
let deleted: Program | undefined;
/** A program that is only open because nothing else could be. It too is saved only if it is edited. */
let standIn: Program | undefined;

export const isStandingIn = (): boolean => program.value === standIn;

/** Of a lesson that has not been edited, only what the reader has set is saved, so the rest follows the lesson. */
function ownPart({ files: _, ...now }: Program, original: Program): Omit<Saved, "title"> {
  const own = <Key extends keyof typeof now>(key: Key) => (same(now[key], original[key]) ? undefined : now[key]);
  return {
    ...now,
    mainClass: own("mainClass"),
    arguments: own("arguments"),
    input: own("input"),
    policy: own("policy"),
  };
}

function snapshot(): Saved {
  const { title, untitled, original, lesson, assignment, superseded } = workspace.value;
  const { settings, flags } = program.value;
  return {
    ...(lesson && !isEdited() ? ownPart(program.value, original) : program.value),
    title,
    untitled,
    assignment: assignment?.handout,
    superseded,
    step: lesson && lessonStep.value,
    isAsStep: lesson && same({ settings, flags }, settingsAt(lesson, lessonStep.value)),
    openFile: openFile.value,
    breakpoints: breakpoints.value,
  };
}

effect(() => {
  const [{ id }, now] = [workspace.value, snapshot()];
  if (embedded || !id || program.value === deleted || isStandingIn()) return;
  if (standIn) rememberOpening(id);
  standIn = undefined;
  void save(id, told, now);
  told = now;
});

const NOT_SAVED = "This browser is not keeping your edits: its storage is full or turned off. Use Share to save a zip.";

effect(() => {
  if (isFailing.value) tell(NOT_SAVED);
  else if (notice.peek()?.text === NOT_SAVED) notice.value = undefined;
});

addEventListener("beforeunload", (leaving) => isFailing.value && isEdited() && leaving.preventDefault());

effect(() => {
  const [main, present] = [run.value?.built.value?.main_class, workspace.peek()];
  if (!main || !present.untitled || present.title.replace(/ \d+$/, "") === simpleName(main)) return;
  workspace.value = { ...present, title: freeTitle(simpleName(main), present.id) };
});

export function programIn(saved: Saved, original: Program): Program {
  const usual: Partial<Program> = saved.files ? {} : original;
  const { files = original.files, settings, flags, mainClass = usual.mainClass, input = usual.input } = saved;
  const { arguments: given = usual.arguments, policy = usual.policy } = saved;
  return { files, settings, flags, mainClass, arguments: given, input, policy };
}

function rememberOpening(id: string): void {
  remember(LAST_OPENED, id);
  remember(LAST_OPENED, id, "tab");
}

/** Opens a workspace. `saved` is what the database has of it, and `start` the program, if that is something else. */
export function enter(next: Workspace, saved?: Saved, start?: Program): void {
  const opened = start ?? (saved ? programIn(saved, next.original) : next.original);
  const editable = opened.files.filter(({ name }) => !next.assignment?.task.locked.includes(name));
  const first = opened.files.find(({ name }) => name === saved?.openFile) ?? editable.find(isSource) ?? opened.files[0];
  if (next.lesson) offerBuild(Promise.resolve([next.lesson]));
  else offerClassesFor(next.title);
  const left = currentStep.value;
  batch(() => {
    endSession();
    if (left?.pane || left?.with.length) resetViews();
    if (opened !== standIn) standIn = undefined;
    [told, deleted] = [saved, undefined];
    workspace.value = next;
    program.value = opened;
    openFile.value = first?.name ?? "";
    breakpoints.value = (!start && saved?.breakpoints) || {};
    lessonStep.value = Math.min(saved?.step ?? 0, (next.lesson?.step.length ?? 1) - 1);
    pane.value = next.assignment ? "checks" : "frames";
    if (notice.value?.text !== NOT_SAVED) notice.value = undefined;
  });
  if (!embedded && !standIn) rememberOpening(next.id);
}

export function enterStandIn(title: string, original: Program): void {
  standIn = { ...original };
  enterNew(title, standIn, true);
}

export function enterNew(title: string, original: Program, untitled?: boolean, id = newId()): void {
  enter({ id, title: freeTitle(title), untitled, original });
}

/** Takes over what another tab has made of this workspace. Each tab keeps its own file, step and run. */
export function adopt(saved: Saved | undefined): void {
  if (!saved) {
    [told, deleted] = [undefined, program.value];
    tell("This program has been deleted in another tab. If you edit it here, it is saved again.");
    return;
  }
  const [present, theirs] = [workspace.value, programIn(saved, workspace.value.original)];
  batch(() => {
    if (!same(theirs, program.value)) program.value = theirs;
    workspace.value = { ...present, title: saved.title, untitled: saved.untitled };
    breakpoints.value = saved.breakpoints ?? {};
    // Before the batch ends, or the other tab's changes would be saved back as this one's.
    told = snapshot();
  });
}

export function lastOpened(): string | undefined {
  return embedded ? undefined : (recall(LAST_OPENED, "tab") ?? recall(LAST_OPENED) ?? recall("open"));
}

export function edit(change: Partial<Program>): void {
  program.value = { ...program.value, ...change };
}

export function retitle(title: string): void {
  workspace.value = { ...workspace.value, title: freeTitle(title, workspace.value.id), untitled: undefined };
}

export function isEdited(): boolean {
  const [{ files, policy }, { original }] = [program.value, workspace.value];
  return !same(files, original.files) || policy?.text !== original.policy?.text;
}

/** Saves a program beside the others, before something takes its place. Returns its title. */
export async function keepCopy(wanted: string, kept: Program): Promise<string> {
  const title = freeTitle(wanted);
  if (await save(newId(), undefined, { ...kept, title })) return title;
  throw new Error("A copy of your work could not be kept, so nothing has been changed. Use Share to save a zip.");
}

/** Puts the original in place of what is there. */
export function revert(): void {
  enter(workspace.value, told, workspace.value.original);
}

export async function discard(): Promise<void> {
  const [{ id, original }, before] = [workspace.value, told];
  workspace.value = { id: "", title: "", original };
  await save(id, before, undefined);
}
