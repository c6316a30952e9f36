/** What is open: a lesson, an assignment, or a program of the user's own. Every change to it is saved at once. */
import site from "virtual:site";
import { batch, signal } from "@preact/signals";
import { counterpart, onArch } from "./run/other.ts";
import {
  breakpoints,
  embedded,
  notice,
  openFile,
  pane,
  program,
  reveal,
  run,
  selection,
  startRun,
  travel,
} from "./state.ts";
import { type Lesson, matches } from "./store/lesson.ts";
import { isSource, type Program, type ProgramFile, sameFiles } from "./store/program.ts";
import { forget, load, recall, remember, save } from "./store/saved.ts";
import type { Arch, Task } from "./vm.ts";

export interface Workspace {
  /** Where its edits are saved. */
  id: string;
  title: string;
  /** What it was before any edit. */
  original: Program;
  lesson?: Lesson;
  assignment?: { handout: ProgramFile; task: Task };
}

export const workspace = signal<Workspace>({ id: "", title: "", original: program.value });
export const lessonStep = signal(0);
/** Whether the present step's event is missing from the run, as it may be after an edit. */
export const stepIsMissing = signal(false);

/** Opens a workspace, with the edits that it has had. */
export function enter(next: Workspace): void {
  run.value?.stop();
  const edited = embedded ? undefined : load(next.id)?.program;
  batch(() => {
    workspace.value = next;
    program.value = edited ?? next.original;
    const editable = program.value.files.filter(({ name }) => !next.assignment?.task.locked.includes(name));
    openFile.value = (editable.find(isSource) ?? program.value.files[0])?.name ?? "";
    breakpoints.value = {};
    run.value = selection.value = undefined;
    lessonStep.value = 0;
    stepIsMissing.value = false;
    if (pane.value === "checks" || pane.value === "compare") pane.value = "frames";
  });
  if (!embedded) remember("open", next.id);
  if (!next.lesson && !edited) edit({});
}

export function edit(change: Partial<Program>): void {
  program.value = { ...program.value, ...change };
  const { id, title, assignment } = workspace.value;
  if (embedded || save(id, { title, program: program.value, assignment: assignment?.handout })) return;
  notice.value = "This browser has no room to keep your edits. Use Share to save them as a link or a zip.";
}

export function isEdited(): boolean {
  return !sameFiles(program.value.files, workspace.value.original.files);
}

/** Puts the original back. The edits are kept as a program of their own. */
export function restore(): Promise<unknown> {
  const { id, title } = workspace.value;
  if (isEdited() && !embedded && save(newId(), { title: `${title} (edited)`, program: program.value })) {
    notice.value = `Your version is kept in the lesson menu, as "${title} (edited)".`;
  }
  forget(id);
  // A copy, so that the menu sees a change and lists what has just been saved.
  enter({ ...workspace.value });
  return workspace.value.lesson ? showStep(0) : startRun();
}

export function newId(): string {
  return `own-${Date.now().toString(36)}`;
}

export function openProgram(title: string, original: Program, id = newId()): void {
  enter({ id, title, original });
}

export function enterLesson(lesson: Lesson): void {
  const original = { files: lesson.files, settings: lesson.step[0].settings ?? lesson.settings };
  enter({ id: lesson.id, title: lesson.title, original, lesson });
}

export function lastOpened(): string {
  return (embedded ? undefined : recall("open")) ?? site.lessons[0]?.id ?? "";
}

/** Runs what a step of the lesson needs, unless that has been run, and selects the moment that it speaks of. */
export async function showStep(number: number): Promise<void> {
  const { lesson } = workspace.value;
  const step = lesson?.step[number];
  if (!lesson || !step) return;
  // A lesson that asks for no settings leaves the reader's own alone.
  const wanted = step.settings ?? lesson.settings;
  const insists = step.settings || Object.keys(wanted).length > 0;
  batch(() => {
    lessonStep.value = number;
    stepIsMissing.value = false;
    if (!step.try) pane.value = step.pane ?? "frames";
    if (insists) program.value = { ...program.value, settings: wanted };
  });
  const fresh = JSON.stringify(run.value?.program) === JSON.stringify(program.value);
  const current = fresh ? await run.value?.settled() : await startRun({ stopAtBreakpoints: false, choose: !!step.try });
  if (!current || current !== run.value || lessonStep.value !== number || current.phase.value === "failed") return;

  if (step.line) return travel({ to: "line", file: lesson.files[0]?.name ?? "", line: step.line });
  if (!step.event) return;
  const isIt = (event: unknown) => matches(event, step.event);
  const index = step.last ? current.story.events.findLastIndex(isIt) : current.story.events.findIndex(isIt);
  if (index >= 0) reveal(index, step.pane);
  else stepIsMissing.value = true;
}

/** Runs the program on another convention, and keeps to the same moment. */
export async function switchArch(arch: Arch): Promise<void> {
  const [before, selected] = [run.value, selection.value];
  edit({ settings: onArch(program.value.settings, arch) });
  const unchanged = before && selected && sameFiles(before.program.files, program.value.files);
  const after = await startRun({ stopAtBreakpoints: false });
  if (!after || !unchanged || after.phase.value === "failed") return;
  if (selected.stop) return travel({ to: "moment", moment: selected.stop.moment });
  const index = counterpart(before.story, selected.event, after.story);
  if (index !== undefined) reveal(index);
}
