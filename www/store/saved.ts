/** What is kept of a lesson, an assignment or a program between visits. This shape is a stored format. */
import { signal } from "@preact/signals";
import * as v from "valibot";
import { read, write } from "./database.ts";
import { Program, ProgramFile, same } from "./program.ts";

const Saved = v.object({
  ...Program.entries,
  title: v.string(),
  /** Whether the title is still the page's to choose. */
  untitled: v.optional(v.boolean()),
  /** A lesson that has not been edited has none, and so follows the lesson if that changes. */
  files: v.optional(v.array(ProgramFile)),
  /** The handout that this is work on. */
  assignment: v.optional(ProgramFile),
  /** The checksums of the handouts that it has taken the place of. */
  superseded: v.optional(v.array(v.string())),
  step: v.optional(v.number()),
  /** Whether the settings and flags are that step's, and so follow the lesson if that changes. */
  isAsStep: v.optional(v.boolean()),
  openFile: v.optional(v.string()),
  breakpoints: v.optional(v.record(v.string(), v.array(v.number()))),
});
export type Saved = v.InferOutput<typeof Saved>;

/** Each file is a part of its own, and the part `files` only puts them in order. */
const FILE = "file ";

/** The title of everything that is saved, by its id. */
export const titles = signal<ReadonlyMap<string, string>>(new Map());
/** The lessons that have been opened but not edited, which are nothing without their course. */
export const withoutFiles = signal<ReadonlySet<string>>(new Set());

export async function readTitles(): Promise<void> {
  const [named, filled] = await Promise.all([read("name", "title"), read("name", "files")]);
  withoutFiles.value = new Set(named.map(({ id }) => id).filter((id) => !filled.some((part) => part.id === id)));
  titles.value = new Map(named.map(({ id, value }) => [id, String(value)]));
}

function partsOf(saved: Saved | undefined): Map<string, unknown> {
  const files = saved?.files?.map((file) => [FILE + file.name, file] as const) ?? [];
  return new Map<string, unknown>([
    ...Object.entries({ ...saved, files: saved?.files?.map(({ name }) => name) }),
    ...files,
  ]);
}

export async function load(id: string): Promise<Saved | undefined> {
  const parts = new Map((await read("id", id)).map(({ name, value }) => [name, value]));
  if (!parts.has("title")) return undefined;
  const order = v.parse(v.optional(v.array(v.string())), parts.get("files"))?.map((name) => FILE + name);
  // Two tabs may each have added a file at once, and only one of their orders is kept.
  const names = order && [...new Set([...order, ...parts.keys()])];
  const files = names?.filter((name) => name.startsWith(FILE)).flatMap((name) => parts.get(name) ?? []);
  return v.parse(Saved, { ...Object.fromEntries(parts), files });
}

/** Stores what differs between `before` and `after`. Without an `after`, that deletes it. Returns whether it could. */
export async function save(id: string, before: Saved | undefined, after: Saved | undefined): Promise<boolean> {
  const [old, now] = [partsOf(before), partsOf(after)];
  const changed = [...old.keys(), ...now.keys()].filter((name) => !same(old.get(name), now.get(name)));
  const isBare = !!after && !after.files;
  if (withoutFiles.peek().has(id) !== isBare) {
    const others = [...withoutFiles.peek()].filter((other) => other !== id);
    withoutFiles.value = new Set(isBare ? [...others, id] : others);
  }
  if (titles.peek().get(id) !== after?.title) {
    const others = [...titles.peek()].filter(([other]) => other !== id);
    titles.value = new Map(after ? [...others, [id, after.title]] : others);
  }
  return changed.length === 0 || write(id, new Map(changed.map((name) => [name, now.get(name)])));
}

export function newId(): string {
  return `own-${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}

/** `wanted`, with a number if anything but `id` has that title. */
export function freeTitle(wanted: string, id?: string): string {
  const taken = new Set([...titles.peek()].flatMap(([other, title]) => (other === id ? [] : title)));
  let title = wanted;
  for (let number = 2; taken.has(title); number++) title = `${wanted} ${number}`;
  return title;
}
