/** Turns a picture of the stack into the lines that are drawn. Nothing is added to it here, only folded away. */
import { count, shortMethod } from "../run/words.ts";
import type { PictureFrame, StackPicture, StackWord } from "../vm.ts";

export type Row =
  | { kind: "heading"; text: string; note: string; frame?: number }
  | { kind: "word"; word: StackWord; frame?: number }
  | { kind: "fold"; text: string; words: StackWord[]; frame?: number };

export interface Folding {
  compact: boolean;
  /** Addresses that a value travels from or to, which are never folded. */
  kept: ReadonlySet<number>;
}

const JAVA_ROLES = ["local", "operand", "argument", "monitor", "value"];

export function holdsJava(word: StackWord): boolean {
  return word.meanings.some(({ role }) => JAVA_ROLES.includes(role));
}

/** The class that colours a frame. It goes by depth from the oldest, so it stays the same as frames come and go. */
export function toneOf(picture: StackPicture, frame: number | undefined): string {
  const tier = picture.frames[frame ?? -1]?.tier;
  const depth = picture.older_frames + picture.frames.length - (frame ?? 0);
  if (tier === "compiled") return `tone-compiled-${depth % 2}`;
  return tier === "interpreted" ? `tone-interpreted-${depth % 4}` : "tone-plain";
}

export function frameName({ activations }: PictureFrame): string {
  return activations.map(({ method }) => shortMethod(method)).join(" › ") || "call from the VM";
}

function heading(frame: PictureFrame, index: number): Row {
  const line = frame.activations.at(-1)?.line;
  const tier = frame.marked ? "compiled, marked" : frame.tier;
  return { kind: "heading", text: frameName(frame), note: line ? `${tier}, line ${line}` : tier, frame: index };
}

/** What a word would be folded as, if at all. */
function foldedAs(word: StackWord, { compact, kept }: Folding): string | undefined {
  if (!compact || word.overlap || kept.has(word.address) || holdsJava(word)) return undefined;
  const roles = word.meanings.map(({ role }) => role);
  if (roles.includes("save-area")) return "window save area";
  if (roles.includes("saved-register")) return "saved registers";
  return roles.every((role) => role === "unused") ? "unused" : undefined;
}

function wordRows(words: StackWord[], folding: Folding, frame?: number): Row[] {
  const runs: { name: string | undefined; words: StackWord[] }[] = [];
  for (const word of words) {
    const name = foldedAs(word, folding);
    const last = runs.at(-1);
    if (name && last?.name && (last.name === name || name === "unused" || last.name === "unused")) {
      last.words.push(word);
      if (name !== "unused") last.name = name;
    } else runs.push({ name, words: [word] });
  }
  return runs.flatMap(({ name, words }): Row[] => {
    if (!name || words.length === 1) return words.map((word) => ({ kind: "word", word, frame }));
    const spilled = name === "window save area" && words.some((word) => word.meanings.some((it) => it.role === "link"));
    return [{ kind: "fold", text: `${spilled ? "spilled window" : name}, ${words.length} words`, words, frame }];
  });
}

/** The oldest frame first, as addresses fall. */
export function stackRows(picture: StackPicture, folding: Folding): Row[] {
  const { frames, words, older_frames } = picture;
  const bandOf = (word: StackWord) => frames.findIndex(({ low, high }) => word.address >= low && word.address < high);
  const bands = Map.groupBy(words, bandOf);
  const matters = (word: StackWord) => word.overlap || folding.kept.has(word.address);
  // The launcher's frames lie under every program's, and say nothing about it.
  const own = frames.findLastIndex(({ activations }) => activations.some(({ jdk }) => !jdk));
  const oldest = folding.compact && own >= 0 ? own : frames.length - 1;
  const top = frames[oldest]?.high ?? 0;

  // A method's locals and arguments can lie in its caller's frame.
  const above = words.filter((word) => word.address >= top);
  const borrowed = above.filter((word) => matters(word) || (holdsJava(word) && word.meanings[0]?.frame === oldest));
  const hidden = older_frames + frames.length - 1 - oldest;
  const rows: Row[] = hidden ? [{ kind: "fold", text: count(hidden, "older frame"), words: above }] : [];
  rows.push(...wordRows(folding.compact ? borrowed : above, folding));
  for (const [index, frame] of [...frames.entries()].slice(0, oldest + 1).reverse()) {
    rows.push(heading(frame, index), ...wordRows(bands.get(index) ?? [], folding, index));
  }
  const bottom = frames[0]?.low ?? 0;
  const below = words.filter((word) => word.address < bottom);
  return [...rows, ...wordRows(below, folding)];
}

export function registerRows(picture: StackPicture, { compact, kept }: Folding): Row[] {
  const isShown = (word: StackWord) => {
    const inOlderWindow = word.register?.includes(".");
    if (kept.has(word.address) || holdsJava(word)) return true;
    if (inOlderWindow) return !compact && word.meanings.length > 0;
    return !compact || word.meanings.some(({ points_to }) => points_to !== null);
  };
  return picture.registers.filter(isShown).map((word) => ({ kind: "word", word }));
}

/** Everything that is known about a word, in a line. */
export function describeWord(picture: StackPicture, word: StackWord): string {
  const meanings = word.meanings.map(({ frame, label, variable, value }) => {
    const owner = picture.frames[frame];
    const name = `${label}${variable ? ` (${variable})` : ""} of ${owner ? frameName(owner) : "an older frame"}`;
    return value === null ? name : `${name} = ${value}`;
  });
  const place = word.register ?? `0x${word.address.toString(16)}`;
  const claims = meanings.join(word.overlap ? ", AND " : "; ") || "not in use";
  return `${place} holds ${word.bits ? `0x${word.bits}` : "nothing that is live"}: ${word.overlap ? "overlap! " : ""}${claims}`;
}
