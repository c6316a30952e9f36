/** Where the rows of a picture go, and how wide they must be for no name to be cut. */
import { clamp, LETTER, type Point, wrap } from "../drawing/geometry.ts";
import type { Names } from "../run/names.ts";
import type { StackPicture } from "../vm.ts";
import type { WordText } from "./labels.ts";
import { type Folding, type Row, registerRows, stackRows } from "./rows.ts";

export const ROW = 18;
/** Where a row's text sits. */
export const BASELINE = 13;
/** The margin in which pointers are drawn. */
export const GUTTER = 22;
export const TITLE = 19;
/** Between a row's edges and its text. */
export const PADDING = 7;

/** A value is cut before a name is, but keeps this many letters: a number all of them, an object enough to know it. */
const [LONGEST_NUMBER, SHORTEST_OBJECT, LONGEST_VARIABLE] = [24, 15, 24];

/** The size of SPARC's ring of windows, and the width of what is written next to it. */
const [RING_BESIDE, RING_BELOW, RING_FACTS] = [110, 58, 18 + 24 * LETTER];

export interface PlacedRow extends Point {
  row: Row;
  width: number;
  height: number;
}

/** A picture's rows, before they have a place. */
export interface Columns {
  picture: StackPicture;
  names: Names;
  stack: Row[];
  registers: Row[];
}

export interface Placed {
  picture: StackPicture;
  names: Names;
  rows: PlacedRow[];
  /** The row that shows each address. */
  at: Map<number, PlacedRow>;
  stack: Point & { width: number; height: number };
  registers: Point & { width: number };
  /** The height of SPARC's ring of windows. */
  ring: number;
  height: number;
}

export function columnsOf(picture: StackPicture, folding: Folding): Columns {
  return {
    picture,
    names: folding.names,
    stack: stackRows(picture, folding),
    registers: registerRows(picture, folding),
  };
}

export const lettersIn = (width: number): number => (width - 2 * PADDING) / LETTER;
export const placeLetters = ({ place }: WordText): number => Math.max(place.length, 4) + 1;
export const variableLetters = ({ variable }: WordText): number =>
  variable.length && Math.min(variable.length, LONGEST_VARIABLE) + 1;

export function leastLetters(value: string): number {
  return Math.min(value.length, value.includes("@") ? SHORTEST_OBJECT : LONGEST_NUMBER);
}

/** The width that these rows cannot do without. */
export function widthOfRows(rows: Row[]): number {
  const letters = ({ text }: Row & { kind: "word" }) =>
    placeLetters(text) + text.label.length + 1 + variableLetters(text) + leastLetters(text.value);
  const most = rows.reduce((widest, row) => Math.max(widest, row.kind === "word" ? letters(row) : 0), 32);
  return Math.ceil(most * LETTER + 2 * PADDING);
}

export function widthOfRegisters({ picture, registers }: Columns, where: "beside" | "below"): number {
  const ring = picture.windows ? RING_FACTS + (where === "beside" ? RING_BESIDE : RING_BELOW) : 0;
  return Math.max(widthOfRows(registers), ring);
}

/** The width of a column that can hold any of these pictures, with the registers under the stack. */
export function widthNeeded(all: Columns[]): number {
  return Math.max(0, ...all.flatMap((columns) => [widthOfRows(columns.stack), widthOfRegisters(columns, "below")]));
}

/** A heading's name is never cut, but wrapped. Its note follows on the last line, or on one of its own. */
export function headingLines({ text, note }: { text: string; note: string }, width: number): string[] {
  const lines = wrap(text, lettersIn(width));
  return (lines.at(-1)?.length ?? 0) + 1 + note.length > lettersIn(width) ? [...lines, ""] : lines;
}

export const HEADING_LINE = 13;

function heightOf(row: Row, width: number): number {
  if (row.kind === "heading") return ROW + (headingLines(row, width).length - 1) * HEADING_LINE;
  return row.kind === "word" ? ROW : row.text ? 13 : 4;
}

function column(list: Row[], x: number, top: number, width: number): { rows: PlacedRow[]; end: number } {
  let y = top;
  const rows = list.map((row, index) => {
    if (row.kind === "heading") y += list[index - 1]?.kind === "heading" ? 1 : 2;
    const height = heightOf(row, width);
    y += height;
    return { row, x, y: y - height, width, height };
  });
  return { rows, end: y };
}

/** The registers go under the stack, unless they have a width `beside` it. */
interface Shape {
  width: number;
  beside?: number;
  /** How much of a tall stack is in view. Registers beside it move down, to stay with the youngest frames. */
  inView?: number;
}

export function place(columns: Columns, origin: Point, { width, beside, inView = Infinity }: Shape): Placed {
  const { picture, names } = columns;
  const stack = column(columns.stack, origin.x, origin.y + TITLE, width);
  const ring = !picture.windows ? 0 : beside ? RING_BESIDE : RING_BELOW;
  const needed = Math.max(TITLE + ring + ROW * columns.registers.length, inView - TITLE);
  const registers = beside
    ? { x: origin.x + width + 2 * GUTTER, y: clamp(stack.end - needed, origin.y, Infinity), width: beside }
    : { x: origin.x, y: stack.end, width };
  const listed = column(columns.registers, registers.x, registers.y + TITLE + ring, registers.width);

  const rows = [...stack.rows, ...listed.rows];
  const at = new Map<number, PlacedRow>();
  for (const placed of rows) {
    const { row } = placed;
    for (const { address } of row.kind === "word" ? [row.word] : row.kind === "fold" ? row.words : []) {
      at.set(address, placed);
    }
  }
  const height = Math.max(stack.end, listed.end) + 4;
  return {
    picture,
    names,
    rows,
    at,
    stack: { ...origin, width, height: stack.end - origin.y },
    registers,
    ring,
    height,
  };
}

export const leftOf = ({ x, y, height }: PlacedRow): Point => ({ x, y: y + height / 2 });
export const rightOf = ({ x, y, width, height }: PlacedRow): Point => ({ x: x + width, y: y + height / 2 });
