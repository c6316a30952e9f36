/** Opening a handout. However it arrives, it leads to the student's work on it, brought up to date if it was revised. */
import { named } from "../run/build.ts";
import { listed } from "../run/words.ts";
import { checksum } from "../store/checksum.ts";
import { allFiles, fileOf, inScenario, isSource, type Program, type ProgramFile, same } from "../store/program.ts";
import { freeTitle, load, type Saved, titles } from "../store/saved.ts";
import { type Assignment, readFiles } from "../worker/reader.ts";
import { assignmentTitled } from "./course.ts";
import { opening, type Wait } from "./latest.ts";
import { revise } from "./revision.ts";
import { runProgram } from "./running.ts";
import { embedded, program } from "./state.ts";
import { askForName, tell } from "./telling.ts";
import { enter, keepCopy, programIn, workspace } from "./workspace.ts";

export async function readHandout(file: ProgramFile, student?: string): Promise<Assignment> {
  const read = await readFiles(named([{ ...file, name: "handout.zip" }]), undefined, [], student);
  if (read.kind === "assignment") return read;
  throw new Error(`${file.name} is not a handout: it has no assignment.toml.`);
}

/** A course may keep its handouts anywhere on the server that has the page. */
export async function fetchHandout(address: string): Promise<Assignment> {
  const url = new URL(address, document.baseURI);
  if (url.origin !== location.origin) {
    throw new Error(`Siphon calls no other host. Download ${address}, and drop it on this page.`);
  }
  const response = await fetch(url, { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) throw new Error(`Could not load the assignment ${address}.`);
  return readHandout(fileOf(address, new Uint8Array(await response.arrayBuffer())));
}

export function starterOf({ task, starter }: Assignment, files = starter): Program {
  const policy = files.filter(isSource).find(({ name }) => name === task.policy);
  const used = policy && { name: policy.name, text: policy.text, used: true };
  return { files: files.filter((file) => file !== policy), ...inScenario(task.scenario), policy: used };
}

/** The variant that these files were made for. The handout stays the general one, so that a link to it suits anyone. */
async function variantIn(files: ProgramFile[] | undefined, general: Assignment): Promise<Assignment> {
  const id = files?.filter(isSource).find(({ name }) => name === general.task.id_file)?.text;
  return general.task.has_variants && id?.trim() ? readHandout(general.handout, id) : general;
}

const nameOfId = ({ variants_go_by: by }: Assignment["task"]): string => (by === "id" ? "student id" : by);

function askForId({ task }: Assignment, action: string): Promise<string | undefined> {
  const label = `Your ${nameOfId(task)}, exactly as your lecturer knows it (on your own, anything will do)`;
  return askForName("Each student has their own variant of this assignment", task.student ?? "", action, label);
}

/** The same, but the student is asked for an id if the files have none. */
async function ownVariant(wait: Wait, files: ProgramFile[] | undefined, general: Assignment): Promise<Assignment> {
  const known = await wait(variantIn(files, general));
  if (!known.task.has_variants || known.task.student) return known;
  const id = await wait(askForId(general, "Open my variant"));
  if (!id)
    throw new Error(`"${general.task.title}" has not been opened, because it needs your ${nameOfId(general.task)}.`);
  return wait(readHandout(general.handout, id));
}

/** Saved work, and the handout that it was done on. */
interface Work {
  id: string;
  saved: Saved;
  assignment: Assignment;
}

async function workAt(id: string): Promise<Work | undefined> {
  const saved = embedded ? undefined : await load(id);
  return (
    saved?.assignment && { id, saved, assignment: await variantIn(saved.files, await readHandout(saved.assignment)) }
  );
}

/** The places for work on assignments of one title, since two courses may each have a "Homework 1". The last is free. */
function placesFor(title: string): string[] {
  const places = [`assignment-${title}`];
  while (titles.value.has(places.at(-1) ?? "")) places.push(`assignment-${title}#${places.length + 1}`);
  return places;
}

function enterWork({ id, saved, assignment }: Work, revised?: { program: Program; superseded: string[] }): void {
  const superseded = revised?.superseded ?? saved.superseded;
  enter({ id, title: saved.title, original: starterOf(assignment), assignment, superseded }, saved, revised?.program);
}

/** Opens saved work on the handout that is saved with it. */
export async function openSavedWork(wait: Wait, id: string, saved: Saved, handout: ProgramFile): Promise<void> {
  enterWork({ id, saved, assignment: await ownVariant(wait, saved.files, await wait(readHandout(handout))) });
}

/** Opens an assignment in a place of its own, which starts with `work` if it has none yet. */
export async function openAssignmentAt(wait: Wait, id: string, given: Assignment, work?: Program): Promise<void> {
  const present = await wait(workAt(id));
  if (present) return enterWork(present);
  const assignment = await ownVariant(wait, work?.files, given);
  // A link to the starter of an assignment with variants has only their template.
  const start = given.task.has_variants && same(work?.files, starterOf(given).files) ? undefined : work;
  const title = freeTitle(assignment.task.title + (start ? " (shared work)" : ""), id);
  enter({ id, title, original: starterOf(assignment), assignment }, undefined, start);
}

/** Brings the work over to a revised handout, or to another student's variant of the same one. */
async function openRevised(wait: Wait, work: Work, given: Assignment): Promise<void> {
  const next = given.task.student ? given : await ownVariant(wait, work.saved.files, given);
  const isSameHandout = same(next.handout, work.assignment.handout);
  const earlier = programIn(work.saved, starterOf(work.assignment));
  const { files, kept, merged, unmerged, overruled } = revise(allFiles(earlier), work.assignment, next);
  const isChanged = merged.length + overruled.length > 0;
  const copy = isChanged && (await wait(keepCopy(`${work.saved.title} (before the revision)`, earlier)));
  const starter = unmerged.length > 0 && (await wait(keepCopy(`${work.saved.title} (new starter)`, starterOf(next))));
  const others = work.saved.superseded?.filter((each) => each !== checksum(next.handout)) ?? [];
  const superseded = isSameHandout ? others : [...others, checksum(work.assignment.handout)];
  enterWork({ ...work, assignment: next }, { program: starterOf(next, files), superseded });
  const news = [
    isSameHandout
      ? `This is now the variant for ${next.task.student}.`
      : "This handout differs from the one that you had, and has taken its place.",
    kept.length > 0 && `Your work in ${listed(kept)} is kept.`,
    merged.length > 0 && `Its changes to ${listed(merged)} have been made in your version too.`,
    overruled.length > 0 && `It locks ${listed(overruled)}, which you had changed.`,
    copy && `Your work as it was is in the menu, as "${copy}".`,
    starter && `It changes ${listed(unmerged)} where you have too. Yours is kept; see "${starter}" in the menu.`,
  ];
  tell(news.filter(Boolean).join(" "));
}

/** For a student who has mistyped their id. */
export function changeId(): Promise<void> {
  return opening.start(async (wait) => {
    const { id, title, assignment, superseded } = workspace.value;
    const student = assignment && (await wait(askForId(assignment, "Change to that variant")));
    if (!student || student === assignment.task.student) return;
    const work = (await wait(workAt(id))) ?? { id, saved: { ...program.value, title, superseded }, assignment };
    await openRevised(wait, work, await wait(readHandout(assignment.handout, student)));
    void runProgram();
  });
}

/**
 * Opens the work on this assignment. A handout of the same title that shares a starter file is a revision of it, unless
 * it is one that has been superseded before, as an old link's is: then the user is told so, unless this is done `quietly`.
 * An author who undoes an edit makes such a handout too, and has it taken `as the latest`.
 */
export async function openAssignment(
  wait: Wait,
  assignment: Assignment,
  how?: "quietly" | "as the latest",
  shipped = assignmentTitled(assignment.task.title),
): Promise<void> {
  const { task, handout, starter } = assignment;
  const places = placesFor(task.title);
  const all = await wait(Promise.all([...(shipped ? [shipped.place] : []), ...places].map(workAt)));
  const works = all.filter((work) => !!work);

  const onThis = works.find((work) => same(work.assignment.handout, handout));
  if (onThis) return enterWork(onThis);
  const onNewer = works.find(({ saved }) => saved.superseded?.includes(checksum(handout)));
  if (onNewer && how !== "as the latest") {
    enterWork(onNewer);
    const take = () =>
      opening.start(async (later) => {
        await openRevised(later, (await later(workAt(onNewer.id))) ?? onNewer, assignment);
        void runProgram();
      });
    if (!how)
      tell("That is an earlier handout than the one that you have, so yours is open.", {
        label: "Go back to the earlier one",
        take,
      });
    return;
  }
  const isRelated = (work: Work) =>
    (!!how && work.id === shipped?.place) ||
    work.assignment.starter.some(({ name }) => starter.some((file) => file.name === name));
  const onOlder = works.find(isRelated);
  if (onOlder) return openRevised(wait, onOlder, assignment);

  const isShipped =
    shipped && !titles.value.has(shipped.place) && same((await wait(fetchHandout(shipped.url))).handout, handout);
  await openAssignmentAt(wait, isShipped ? shipped.place : (places.at(-1) ?? ""), assignment);
}
