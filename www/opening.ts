/** The ways in: the menu, the address, and files. */
import site from "virtual:site";
import { zipSync } from "fflate";
import { named } from "./run/build.ts";
import { embedded, openFile, PANES, pane, program, report, reveal, startRun, travel } from "./state.ts";
import { isLink, readLink } from "./store/link.ts";
import { fileOf, inScenario, isSource, type Program, type ProgramFile, sameFiles } from "./store/program.ts";
import { load } from "./store/saved.ts";
import type { OpenedFile } from "./vm.ts";
import { Machine } from "./worker/machine.ts";
import type { NamedBytes } from "./worker/worker.ts";
import {
  edit,
  enter,
  enterLesson,
  isEdited,
  lastOpened,
  newId,
  openProgram,
  showStep,
  workspace,
} from "./workspace.ts";

export const NEW_PROGRAM = "new";
/** Files are held as text in links and in local storage, which is why this is less than the command line takes. */
const LARGEST_FILE = 16 << 20;

const BLANK = `public class Main {
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += square(i);
        System.out.println(sum);
    }

    static long square(long x) { return x * x; }
}
`;

/** Reads files without disturbing the run or javac. */
const reader = new Machine();

function stored({ name, text, bytes }: OpenedFile): ProgramFile {
  return text === null ? fileOf(name, new Uint8Array(bytes)) : { name, text };
}

/** Opens what the menu calls `id`. */
export async function openById(id: string): Promise<unknown> {
  const lesson = site.lessons.find((each) => each.id === id);
  const shipped = site.assignments.find(({ name }) => name === id);
  const saved = load(id);
  if (lesson) {
    enterLesson(lesson);
    return showStep(0);
  }
  if (shipped) {
    await openAssignment(await fetchHandout(shipped.url), id);
  } else if (saved?.assignment) await openAssignment(saved.assignment, id);
  else if (saved) openProgram(saved.title, saved.program, id);
  else if (id === NEW_PROGRAM) openProgram("My program", { files: [{ name: "Main.java", text: BLANK }], settings: {} });
  else return openById(site.lessons[0]?.id ?? NEW_PROGRAM);
  return startRun();
}

/** A course may keep its handouts anywhere on the server that has the page. */
async function fetchHandout(address: string): Promise<ProgramFile> {
  const url = new URL(address, document.baseURI);
  if (url.origin !== location.origin) {
    throw new Error(`Siphon calls no other host. Download ${address}, and drop it on this page.`);
  }
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error(`Could not load the assignment ${address}.`);
  return fileOf(url.pathname.split("/").at(-1) ?? "", new Uint8Array(await response.arrayBuffer()));
}

/** A handout, or an assignment's own file with its starter files beside it. */
function handoutOf(files: NamedBytes[]): ProgramFile {
  const zip = files.find(({ name }) => /\.zip$/i.test(name));
  if (zip) return fileOf(zip.name, zip.bytes);
  const place = (name: string) => (/^assignment.*\.toml$/.test(name) ? "assignment.toml" : `starter/${name}`);
  return fileOf("handout.zip", zipSync(Object.fromEntries(files.map(({ name, bytes }) => [place(name), bytes]))));
}

async function openAssignment(handout: ProgramFile, id?: string, work?: Program): Promise<void> {
  const task = await reader.lease()((api) => api.readAssignment(named([handout])));
  const files = task.files.map(stored);
  const policy = files.filter(isSource).find(({ name }) => name === task.policy);
  const original = work ?? {
    files: files.filter((file) => file !== policy),
    ...inScenario(task.scenario),
    policy: policy && { ...policy, used: true },
  };
  enter({ id: id ?? `assignment-${task.title}`, title: task.title, original, assignment: { handout, task } });
  pane.value = "checks";
}

async function openLink(fragment: string): Promise<void> {
  const shared = await readLink(fragment);
  const lesson = site.lessons.find(({ files }) => sameFiles(files, shared.program.files));
  const title = `Shared: ${lesson?.title ?? shared.program.files[0]?.name ?? "a program"}`;
  // A link gets a place of its own, so that it never overwrites work.
  if (shared.assignment) await openAssignment(shared.assignment, newId(), shared.program);
  else openProgram(title, shared.program);
  forgetAddress();
  const chosen = shared.event === undefined && !shared.stop;
  if (!(await startRun({ choose: chosen, until: shared.cost }))) return;
  if (shared.stop) await travel({ to: "moment", moment: shared.stop });
  else if (shared.event !== undefined) reveal(shared.event);
  pane.value = PANES.find((name) => name === shared.pane) ?? pane.value;
}

/** Once what an address asked for has been saved, a reload should bring back the edits and not the address. */
function forgetAddress(): void {
  if (!embedded) history.replaceState(null, "", location.pathname);
}

/** Opens what the address asks for, or else what was open last. */
export async function openAddress(): Promise<unknown> {
  if (isLink(location.hash)) {
    const before = workspace.value;
    try {
      return await openLink(location.hash);
    } catch (error) {
      report(error);
      forgetAddress();
      if (workspace.value !== before || before.id) return;
    }
  }
  const query = new URLSearchParams(location.search);
  const asked = query.get("lesson") ?? query.get("assignment");
  const known = [...site.lessons.map(({ id }) => id), ...site.assignments.map(({ name }) => name)];
  forgetAddress();
  if (asked === null) return openById(lastOpened());
  if (known.includes(asked)) return openById(asked);
  try {
    if (!/\.zip$/i.test(asked)) throw new Error(`There is no lesson or assignment called "${asked}".`);
    await openAssignment(await fetchHandout(asked));
  } catch (error) {
    report(error);
    return openById(lastOpened());
  }
  return startRun();
}

/** Files join what is open. If they have a `main`, or an untouched lesson is open, they become a new program. */
export async function openFiles(given: File[], encoding?: string): Promise<unknown> {
  const tooLarge = given.find(({ size }) => size > LARGEST_FILE);
  if (tooLarge)
    throw new Error(`${tooLarge.name} is larger than ${LARGEST_FILE >> 20} MB. Run it with the command line.`);
  const staged = await Promise.all(
    given.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
  );
  const opened = await reader.lease()((api) => api.open(staged, encoding));
  const [first] = staged;
  if (!first) return;
  if (opened.is_assignment) {
    await openAssignment(handoutOf(staged));
    return startRun();
  }

  const { lesson, assignment } = workspace.value;
  const files = opened.files.map(stored);
  const wanted = files.filter(({ name }) => !assignment?.task.locked.includes(name));
  const hasMain = files.some((file) => isSource(file) && /\bvoid\s+main\s*\(/.test(file.text));
  const replaces = wanted.some(({ name }) => program.value.files.some((file) => file.name === name));
  if (!assignment && (hasMain || (lesson && !isEdited()))) openProgram(first.name, { files, settings: {} });
  else {
    if (replaces && !confirm("Replace the files that have the same names?")) return;
    const policy = wanted.filter(isSource).find(({ name }) => name === program.value.policy?.name);
    const kept = program.value.files.filter(({ name }) => !wanted.some((file) => file.name === name));
    edit({
      files: [...kept, ...wanted.filter((file) => file !== policy)],
      ...(policy && { policy: { ...policy, used: true } }),
    });
    openFile.value = wanted[0]?.name ?? openFile.value;
  }
  return startRun();
}
