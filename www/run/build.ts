/** From the editor's files to classes, with javac on a worker of its own so that it stays warm. */
import { type Lesson, programAt } from "../store/lesson.ts";
import { bytesOf, type Program, type ProgramFile, same } from "../store/program.ts";
import type { BuildResult } from "../vm.ts";
import { Machine } from "../worker/machine.ts";
import type { NamedBytes } from "../worker/worker.ts";

export interface Compiled extends BuildResult {
  classes: NamedBytes[];
}

const javac = new Machine();

/** Most runs follow a change of settings, not of source, so the last few builds are kept. */
let recent: { inputs: unknown; built: Compiled }[] = [];
const RECENT_BUILDS = 4;

export function named(files: ProgramFile[]): NamedBytes[] {
  return files.map((file) => ({ name: file.name, bytes: bytesOf(file) }));
}

export async function finish<T>(slice: () => Promise<T | undefined>): Promise<T> {
  for (;;) {
    const result = await slice();
    if (result !== undefined) return result;
  }
}

/** The lessons whose classes may serve, so that a reader need not wait for javac. */
let offered: Promise<Lesson[]> = Promise.resolve([]);

export function offerBuild(lessons: Promise<Lesson[]>): void {
  offered = lessons;
}

function inputsOf({ files, policy, mainClass }: Program) {
  return [files, mainClass?.trim() || undefined, policy?.used ? policy : undefined] as const;
}

export async function build(program: Program): Promise<Compiled> {
  const [[files, main, used], { flags }] = [inputsOf(program), program];
  const lesson = (await offered).find((each) => same(inputsOf(programAt(each, 0)), inputsOf(program)));
  if (lesson) {
    const { classes, sources, main_class, policy_class } = lesson;
    return { classes: named(classes), sources, main_class, policy_class, diagnostics: [], error: null };
  }

  // No other flag matters to javac, and a change of flags should not have to wait for it.
  const exports = flags?.includes("--add-exports") ? flags : undefined;
  const inputs = [files, main, used, exports];
  const known = recent.find((each) => same(each.inputs, inputs));
  if (known) return known.built;

  const call = javac.lease();
  await call((api) => api.startBuild(named(files), main, used, exports));
  const built = { ...(await finish(() => call((api) => api.build()))), classes: await call((api) => api.built()) };
  recent = [...recent, { inputs, built }].slice(-RECENT_BUILDS);
  return built;
}

/** Has javac load itself before it is needed. A real build takes over from this one. */
export function warmUp(): void {
  if (javac.isUsed()) return;
  const text = 'class Warm { public static void main(String[] args) { System.out.println("" + args.length); } }';
  build({ files: [{ name: "Warm.java", text }], settings: {} }).catch(() => {});
}
