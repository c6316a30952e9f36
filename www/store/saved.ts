/** Edits are written to local storage at each keystroke, one entry per lesson, link or assignment. */
import * as v from "valibot";
import { Program, ProgramFile } from "./program.ts";

const PREFIX = "siphon.edits.";

const Saved = v.object({
  version: v.literal(1),
  title: v.string(),
  program: Program,
  assignment: v.optional(ProgramFile),
});
export type Saved = v.InferOutput<typeof Saved>;

/** Browsers refuse storage altogether to some embedded pages, by throwing. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function load(id: string): Saved | undefined {
  return stored((storage) => v.parse(Saved, JSON.parse(storage.getItem(PREFIX + id) ?? "")));
}

/** Whether there was room. */
export function save(id: string, saved: Omit<Saved, "version">): boolean {
  return remember(`edits.${id}`, JSON.stringify({ version: 1, ...saved }));
}

export function forget(id: string): void {
  stored((storage) => storage.removeItem(PREFIX + id));
}

export function savedIds(): string[] {
  const keys = stored((storage) => Object.keys(storage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

export function remember(key: string, value: string): boolean {
  const written = stored((storage) => {
    storage.setItem(`siphon.${key}`, value);
    return true;
  });
  return written ?? false;
}

export function recall(key: string): string | undefined {
  return stored((storage) => storage.getItem(`siphon.${key}`)) ?? undefined;
}
