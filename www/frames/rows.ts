/** Turns a picture of the stack into the lines that are drawn. Nothing is added to it here, only folded away. */
import type { Names } from "../run/names.ts";
import { count } from "../run/words.ts";
import type { PictureFrame, StackPicture, StackWord, WordMeaning, WordRole } from "../vm.ts";
import {
  frameName,
  frameNote,
  frameNumber,
  holdsValue,
  ownedBy,
  shownValue,
  type WordText,
  wordText,
} from "./labels.ts";

export type Row =
  | { kind: "heading"; text: string; note: string; frame?: number }
  | { kind: "word"; word: StackWord; text: WordText; frame?: number }
  | { kind: "fold"; text: string; words: StackWord[]; frame?: number };

export interface Folding {
  names: Names;
  compact: boolean;
  /** Addresses that a value travels from or to, which are never folded. */
  kept: ReadonlySet<number>;
  /** In the compact view, the frames after so many are each folded to a line. */
  detailed?: number;
}

/** A longer chain of the class library's frames is cut in the middle. */
const LONGEST_CHAIN = 8;

function heading(frame: PictureFrame, index: number, names: Names): Row {
  return {
    kind: "heading",
    text: `${frameNumber(index)}: ${frameName(frame, names)}`,
    note: frameNote(frame, names),
    frame: index,
  };
}

function has(word: StackWord, role: WordRole): boolean {
  return word.meanings.some((meaning) => meaning.role === role);
}

/** A long or a double takes two words of one name, and only one of them has the value. */
function isSpareHalf({ meanings: [own] }: StackWord, beside: StackWord[]): boolean {
  const isOtherHalf = ({ frame, label, value }: WordMeaning) =>
    frame === own?.frame && label === own.label && value !== null;
  return own?.role === "local" && own.value === null && beside.some(({ meanings }) => meanings.some(isOtherHalf));
}

function isFolded(
  word: StackWord,
  beside: StackWord[],
  { compact, kept, detailed = Infinity }: Folding,
  band = -1,
): boolean {
  if (!compact || word.overlap || kept.has(word.address)) return false;
  if (band >= detailed) return !word.meanings.some(({ frame, value }) => frame === 0 && value !== null);
  const isPointer = word.meanings.some(({ points_to }) => points_to !== null) && !has(word, "save-area");
  // Where the youngest frame's locals lie is worth seeing even before they have values.
  const isNewLocal = word.meanings.some(({ frame, role }) => frame === 0 && role === "local");
  return !(holdsValue(word) || isPointer || (isNewLocal && !isSpareHalf(word, beside)));
}

/** What is worth saying about some folded words. Padding and the spare halves of longs get nothing. */
function foldText(words: StackWord[], names: Names, band: number | undefined): string {
  const isSpilled = words.some((word) => has(word, "save-area") && has(word, "link"));
  const values = words.flatMap(({ meanings }) => {
    const held = meanings.find(({ value, variable, dead }) => value !== null && variable && !dead);
    return held ? ownedBy(held.frame, band, `${held.variable} ${shownValue(held, names)}`) : [];
  });
  // On SPARC a frame holds the locals of its callee, but the window of its own.
  const whose = values.length > 0 && band !== undefined ? `${frameNumber(band)}'s ` : "";
  const kinds = words.flatMap((word) => {
    const [meaning] = word.meanings;
    if (meaning?.dead && meaning.variable) return ownedBy(meaning.frame, band, `${meaning.variable} (dead)`);
    if (meaning?.dead && meaning.role === "operand") return "passed arguments";
    if (has(word, "save-area")) return `${whose}${isSpilled ? "spilled window" : "window save area"}`;
    if (values.length > 0) return [];
    if (has(word, "saved-register")) return "saved registers";
    if (has(word, "argument")) return "arguments";
    return meaning?.role === "link" ? meaning.label : [];
  });
  return [...new Set([...values, ...kinds])].join(", ");
}

function wordRows(words: StackWord[], folding: Folding, frame?: number): Row[] {
  const rows: Row[] = [];
  for (const word of words) {
    const last = rows.at(-1);
    if (!isFolded(word, words, folding, frame))
      rows.push({ kind: "word", word, text: wordText(word, folding.names, frame), frame });
    else if (last?.kind === "fold") last.words.push(word);
    else rows.push({ kind: "fold", text: "", words: [word], frame });
  }
  return rows.map((row) => (row.kind === "fold" ? { ...row, text: foldText(row.words, folding.names, frame) } : row));
}

/** Frames keep their numbers when they are folded, since the ring of windows and the words refer to them. */
export function numbered(youngest: number, many: number): string {
  return many === 1 ? frameNumber(youngest) : `frames ${youngest + 1}–${youngest + many}`;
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
  const only = hidden === 1 && frames[oldest + 1];
  const text = `${numbered(oldest + 1, hidden)}: ${only ? frameName(only, folding.names) : count(hidden, "older frame")}`;
  const rows: Row[] = hidden ? [{ kind: "fold", text, words: above }] : [];
  if (picture.windows?.can_restore === older_frames + frames.length) {
    rows.unshift({ kind: "fold", text: "VM: its own code, which started the thread", words: [] });
  }
  rows.push(...wordRows(folding.compact ? borrowed : above, folding));

  // The library's frames between the program's and the youngest keep only their names.
  const isNeeded = (word: StackWord) => matters(word) || word.meanings.some(({ frame }) => frame === 0);
  const isPassedOver = (frame: PictureFrame, index: number) =>
    folding.compact && index > 0 && index < oldest && !isOwn(frame) && !bands.get(index)?.some(isNeeded);
  let chain: Row[] = [];
  for (const [index, frame] of [...frames.entries()].slice(0, oldest + 1).reverse()) {
    const name = heading(frame, index, folding.names);
    if (isPassedOver(frame, index)) chain.push(name);
    else {
      rows.push(...shortened(chain), name, ...wordRows(bands.get(index) ?? [], folding, index));
      chain = [];
    }
  }
  const bottom = frames[0]?.low ?? 0;
  const below = words.filter((word) => word.address < bottom);
  return [...rows, ...wordRows(below, folding)];
}

function shortened(chain: Row[]): Row[] {
  const [start, cut] = [LONGEST_CHAIN / 2, chain.length - LONGEST_CHAIN + 1];
  if (cut < 2) return chain;
  const text = `${numbered(chain[start + cut - 1]?.frame ?? 0, cut)}: ${count(cut, "more frame")}`;
  return chain.toSpliced(start, cut, { kind: "fold", text, words: [] });
}

/** The compact view leaves out the SPARC interpreter's pointers to things that it folds. */
const BOOKKEEPING = ["Lmonitors", "Llast_SP", "I5_savedSP"];

export function registerRows(picture: StackPicture, { compact, kept, names }: Folding): Row[] {
  const isShown = (word: StackWord) => {
    const inOlderWindow = word.register?.includes(".");
    const isLost = word.meanings.some(({ frame, dead, variable }) => frame === 0 && dead && variable);
    if (kept.has(word.address) || holdsValue(word) || isLost) return true;
    if (inOlderWindow) return !compact && word.meanings.length > 0;
    return !compact || word.meanings.some(({ points_to, label }) => points_to !== null && !BOOKKEEPING.includes(label));
  };
  return picture.registers.filter(isShown).map((word) => ({ kind: "word", word, text: wordText(word, names) }));
}
