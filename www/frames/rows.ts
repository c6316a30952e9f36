/** Turns a picture of the stack into the lines that are drawn. Nothing is added to it here, only folded away. */
import { className, count, methodName, shortMethod } from "../run/words.ts";
import type { PictureFrame, StackPicture, StackWord, WordRole } from "../vm.ts";

export type Row =
  | { kind: "heading"; text: string; note: string; frame?: number }
  | { kind: "word"; word: StackWord; frame?: number }
  | { kind: "fold"; text: string; words: StackWord[]; frame?: number };

export interface Folding {
  compact: boolean;
  /** Addresses that a value travels from or to, which are never folded. */
  kept: ReadonlySet<number>;
}

/** What stands in a slot that a rebuild had no value for. */
export const DEAD = "dead";
/** A longer chain of the class library's frames is cut in the middle. */
const LONGEST_CHAIN = 12;

export function holdsValue(word: StackWord): boolean {
  return word.meanings.some(({ role, value }) => value !== null || role === "value");
}

/** The class that colours a frame. It goes by depth from the oldest, so it stays the same as frames come and go. */
export function toneOf(picture: StackPicture, frame: number | undefined): string {
  const tier = picture.frames[frame ?? -1]?.tier;
  const depth = picture.older_frames + picture.frames.length - (frame ?? 0);
  if (tier === "compiled") return `tone-compiled-${depth % 2}`;
  return tier === "interpreted" ? `tone-interpreted-${depth % 4}` : "tone-plain";
}

export function frameName({ activations }: PictureFrame): string {
  const names = activations.map(({ method }, index) => {
    const isSameClass = className(method) === className(activations[index - 1]?.method ?? "");
    return isSameClass && methodName(method) !== "<init>" ? methodName(method) : shortMethod(method);
  });
  return names.join(" › ") || "call from the VM";
}

function heading(frame: PictureFrame, index: number): Row {
  const line = frame.activations.at(-1)?.line;
  const tier = frame.marked ? "compiled, marked" : frame.tier;
  return { kind: "heading", text: frameName(frame), note: line ? `${tier}, line ${line}` : tier, frame: index };
}

function has(word: StackWord, role: WordRole): boolean {
  return word.meanings.some((meaning) => meaning.role === role);
}

function isFolded(word: StackWord, { compact, kept }: Folding): boolean {
  const isPointer = word.meanings.some(({ points_to }) => points_to !== null) && !has(word, "save-area");
  return compact && !(word.overlap || kept.has(word.address) || holdsValue(word) || isPointer);
}

/** What is worth saying about some folded words. Padding and the spare halves of longs get nothing. */
function foldText(words: StackWord[]): string {
  const names = words.flatMap((word) => {
    const [meaning] = word.meanings;
    if (meaning?.names === DEAD && meaning.variable) return `${meaning.variable} (dead)`;
    if (has(word, "save-area")) return words.some((it) => has(it, "link")) ? "spilled window" : "window save area";
    if (has(word, "saved-register")) return "saved registers";
    if (has(word, "argument")) return "arguments";
    return meaning?.role === "link" ? meaning.label : [];
  });
  return [...new Set(names)].join(", ");
}

function wordRows(words: StackWord[], folding: Folding, frame?: number): Row[] {
  const rows: Row[] = [];
  for (const word of words) {
    const last = rows.at(-1);
    if (!isFolded(word, folding)) rows.push({ kind: "word", word, frame });
    else if (last?.kind === "fold") last.words.push(word);
    else rows.push({ kind: "fold", text: "", words: [word], frame });
  }
  return rows.map((row) => (row.kind === "fold" ? { ...row, text: foldText(row.words) } : row));
}

/** The oldest frame first, as addresses fall. */
export function stackRows(picture: StackPicture, folding: Folding): Row[] {
  const { frames, words, older_frames } = picture;
  const bandOf = (word: StackWord) => frames.findIndex(({ low, high }) => word.address >= low && word.address < high);
  const bands = Map.groupBy(words, bandOf);
  const matters = (word: StackWord) => word.overlap || folding.kept.has(word.address);
  const isOwn = ({ activations }: PictureFrame) => activations.some(({ jdk }) => !jdk);
  // The launcher's frames lie under every program's, and say nothing about it.
  const own = frames.findLastIndex(isOwn);
  const oldest = folding.compact && own >= 0 ? own : frames.length - 1;
  const top = frames[oldest]?.high ?? 0;

  // A method's locals and arguments can lie in its caller's frame.
  const above = words.filter((word) => word.address >= top);
  const borrowed = above.filter((word) => matters(word) || word.meanings[0]?.frame === oldest);
  const hidden = older_frames + frames.length - 1 - oldest;
  const rows: Row[] = hidden ? [{ kind: "fold", text: count(hidden, "older frame"), words: above }] : [];
  rows.push(...wordRows(folding.compact ? borrowed : above, folding));

  // The library's frames between the program's and the youngest keep only their names.
  const isNeeded = (word: StackWord) => matters(word) || word.meanings.some(({ frame }) => frame === 0);
  const isPassedOver = (frame: PictureFrame, index: number) =>
    folding.compact && index > 0 && index < oldest && !isOwn(frame) && !bands.get(index)?.some(isNeeded);
  let chain: Row[] = [];
  for (const [index, frame] of [...frames.entries()].slice(0, oldest + 1).reverse()) {
    if (isPassedOver(frame, index)) chain.push(heading(frame, index));
    else {
      rows.push(...shortened(chain), heading(frame, index), ...wordRows(bands.get(index) ?? [], folding, index));
      chain = [];
    }
  }
  const bottom = frames[0]?.low ?? 0;
  const below = words.filter((word) => word.address < bottom);
  return [...rows, ...wordRows(below, folding)];
}

function shortened(chain: Row[]): Row[] {
  const cut = chain.length - LONGEST_CHAIN + 1;
  if (cut < 2) return chain;
  return chain.toSpliced(LONGEST_CHAIN / 2, cut, { kind: "fold", text: count(cut, "more frame"), words: [] });
}

/** The compact view leaves out the SPARC interpreter's pointers to things that it folds. */
const BOOKKEEPING = ["Lmonitors", "Llast_SP", "I5_savedSP"];

export function registerRows(picture: StackPicture, { compact, kept }: Folding): Row[] {
  const isShown = (word: StackWord) => {
    const inOlderWindow = word.register?.includes(".");
    if (kept.has(word.address) || holdsValue(word)) return true;
    if (inOlderWindow) return !compact && word.meanings.length > 0;
    return !compact || word.meanings.some(({ points_to, label }) => points_to !== null && !BOOKKEEPING.includes(label));
  };
  return picture.registers.filter(isShown).map((word) => ({ kind: "word", word }));
}

/** Everything that is known about a word, in a line. */
export function describeWord(picture: StackPicture, word: StackWord): string {
  const meanings = word.meanings.map(({ frame, label, variable, value, names }) => {
    const owner = picture.frames[frame];
    const name = `${label}${variable ? ` (${variable})` : ""} of ${owner ? frameName(owner) : "an older frame"}`;
    return value === null ? (names ? `${name}: ${names}` : name) : `${name} = ${value}`;
  });
  const place = word.register ?? `0x${word.address.toString(16)}`;
  const claims = meanings.join(word.overlap ? ", AND " : "; ") || "not in use";
  return `${place}${word.bits && ` holds 0x${word.bits}`}: ${word.overlap ? "overlap! " : ""}${claims}`;
}
