/** From the editor's files to classes, with javac on a worker of its own so that it stays warm. */
import site from "virtual:site";
import { bytesOf, type ProgramFile, sameFiles } from "../store/program.ts";
import type { Build } from "../vm.ts";
import { type Lease, Machine } from "../worker/machine.ts";
import type { NamedBytes } from "../worker/worker.ts";

export interface Built extends Build {
  classes: NamedBytes[];
}

export const javac = new Machine();

/** Most runs follow a change of settings, not of source, so the last few builds are kept. */
const recent = new Map<string, Built>();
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

export async function build(files: ProgramFile[], lease: () => Lease = () => javac.lease()): Promise<Built> {
  const lesson = site.lessons.find((each) => sameFiles(each.files, files));
  if (lesson) return { classes: named(lesson.classes), diagnostics: [] };

  const key = JSON.stringify(files);
  const known = recent.get(key);
  if (known) return known;

  const call = lease();
  await call((api) => api.startBuild(named(files)));
  const built = { ...(await finish(() => call((api) => api.build()))), classes: await call((api) => api.built()) };
  recent.set(key, built);
  for (const old of [...recent.keys()].slice(0, -RECENT_BUILDS)) recent.delete(old);
  return built;
}

let warmed = false;

/** Has javac load itself before it is needed. A real build takes over from this one. */
export function warmUp(): void {
  if (warmed || recent.size > 0) return;
  warmed = true;
  const text = 'class Warm { public static void main(String[] args) { System.out.println("" + args.length); } }';
  build([{ name: "Warm.java", text }]).catch(() => {});
}
