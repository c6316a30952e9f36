/** The ways in: the menu and the address. */
import site from "virtual:site";
import { isLink, readLink } from "../store/link.ts";
import { type Program, same } from "../store/program.ts";
import { load, readTitles } from "../store/saved.ts";
import { Superseded } from "../worker/machine.ts";
import { fetchHandout, openAssignment, openSavedWork } from "./assignments.ts";
import { opening, type Wait } from "./latest.ts";
import { openLink } from "./links.ts";
import { runProgram, showStep } from "./running.ts";
import { embedded, program } from "./state.ts";
import { report, tell } from "./telling.ts";
import {
  adopt,
  discard,
  enter,
  enterNew,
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

/** Opens what the menu calls `id`. A lesson starts at `step`, or else goes on where it was. */
async function open(wait: Wait, id: string | undefined, step?: number): Promise<void> {
  const lesson = site.lessons.find((each) => each.id === id);
  const shipped = site.assignments.find(({ name }) => name === id);
  const saved = id && !embedded ? await wait(load(id)) : undefined;
  if (lesson) {
    const original = { files: lesson.files, settings: lesson.step[0].settings ?? lesson.settings };
    enter({ id: lesson.id, title: lesson.title, original, lesson }, saved);
    const last = lesson.step.length - 1;
    if (step === undefined && saved?.step !== undefined) void showStep(Math.min(saved.step, last), "as they are");
    else void showStep(Math.min(step ?? 0, last));
    return;
  }
  if (shipped) await openAssignment(wait, await wait(fetchHandout(shipped.url)), "quietly");
  else if (saved?.assignment && id) await openSavedWork(wait, id, saved, saved.assignment);
  else if (saved && id) {
    enter({ id, title: saved.title, untitled: saved.untitled, original: programIn(saved, BLANK_PROGRAM) }, saved);
  } else if (id === NEW_PROGRAM) enterNew("Main", BLANK_PROGRAM, true);
  else return open(wait, site.lessons[0]?.id ?? NEW_PROGRAM, 0);
  void runProgram();
}

export function openById(id: string, step?: number): Promise<void> {
  return opening.start((wait) => open(wait, id, step));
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
  if (saved?.assignment && !same(saved.assignment, workspace.value.assignment?.handout)) await openById(id);
  else adopt(saved);
}

async function openQuery(wait: Wait, query: URLSearchParams): Promise<void> {
  const asked = query.get("lesson") ?? query.get("assignment");
  const known = [...site.lessons.map(({ id }) => id), ...site.assignments.map(({ name }) => name)];
  if (asked === null) return open(wait, lastOpened());
  if (known.includes(asked)) return open(wait, asked, Math.max(Math.floor(Number(query.get("step"))) - 1, 0) || 0);
  if (!/\.zip$/i.test(asked)) throw new Error(`There is no lesson or assignment called "${asked}".`);
  await openAssignment(wait, await wait(fetchHandout(asked)));
  void runProgram();
}

/** Opens what the address asks for, or else what was open last. */
export function openAddress(): Promise<void> {
  const { hash, search, pathname } = location;
  return opening.start(async (wait) => {
    try {
      if (isLink(hash)) await openLink(wait, await wait(readLink(hash)));
      else await openQuery(wait, new URLSearchParams(search));
    } catch (error) {
      if (error instanceof Superseded) return;
      if (!workspace.value.id) await open(wait, hash || search ? lastOpened() : undefined);
      report(error);
    }
    // What the address asked for is saved now, and a reload should bring back the edits.
    if (!embedded) history.replaceState(null, "", pathname);
  });
}
