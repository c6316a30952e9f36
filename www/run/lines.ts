/** Following lines through an edit, so that what a run says of one text can be shown in a later one. */
import { diffArrays } from "diff";

/** Texts that differ in more lines than this have nothing in common that is worth finding. */
const MOST_EDITS = 1500;

export interface LineMap {
  /** Where a line of the first text is in the second. An edited line still counts as that line. */
  forwards(line: number): number | undefined;
  backwards(line: number): number | undefined;
  /** Whether a line of the first text is there letter for letter. */
  isIntact(line: number): boolean;
}

export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

export function mapLines(before: string, after: string): LineMap {
  if (before === after) return { forwards: (line) => line, backwards: (line) => line, isIntact: () => true };
  const [old, now] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, now, { maxEditLength: MOST_EDITS }) ?? [];
  const pairs = new Map<number, number>();
  let [from, to] = [1, 1];
  for (const [index, { added, removed, count }] of changes.entries()) {
    // Lines that take the place of as many others are those lines, edited.
    const isEdited = removed && changes[index + 1]?.added && changes[index + 1]?.count === count;
    if (isEdited || (!added && !removed)) for (let line = 0; line < count; line++) pairs.set(from + line, to + line);
    if (!added) from += count;
    if (!removed) to += count;
  }
  const reversed = new Map([...pairs].map(([first, second]) => [second, first]));
  return {
    forwards: (line) => pairs.get(line),
    backwards: (line) => reversed.get(line),
    isIntact: (line) => old[line - 1] === now[(pairs.get(line) ?? 0) - 1],
  };
}
