/** Where things go in a drawing. Text is monospaced, so its width is known without measuring it. */
import type { StackPicture } from "../vm.ts";
import { type Folding, type Row, registerRows, stackRows } from "./rows.ts";

export const ROW = 20;
/** Where a row's text sits. */
export const BASELINE = 14;
export const LETTER = 6.65;
/** The margin in which pointers are drawn. */
export const GUTTER = 24;
export const TITLE = 22;

export interface Point {
  x: number;
  y: number;
}

export interface PlacedRow extends Point {
  row: Row;
  width: number;
  height: number;
}

export interface Placed {
  picture: StackPicture;
  rows: PlacedRow[];
  /** The row that shows each address. */
  at: Map<number, PlacedRow>;
  stack: Point & { width: number; height: number };
  registers: Point & { width: number };
  /** The height of SPARC's ring of windows. */
  ring: number;
  height: number;
}

/** Beside a stack that is taller than this, the registers move down to stay with the youngest frames. */
const IN_VIEW = 400;

function column(list: Row[], x: number, top: number, width: number): { rows: PlacedRow[]; end: number } {
  let y = top;
  const rows = list.map((row, index) => {
    if (row.kind === "heading") y += list[index - 1]?.kind === "heading" ? 1 : 4;
    const height = row.kind !== "fold" ? ROW : row.text ? 15 : 5;
    y += height;
    return { row, x, y: y - height, width, height };
  });
  return { rows, end: y };
}

/** Lays a picture out from `origin`, with the registers under the stack unless there is a `beside` width for them. */
export function place(picture: StackPicture, folding: Folding, origin: Point, width: number, beside?: number): Placed {
  const stack = column(stackRows(picture, folding), origin.x, origin.y + TITLE, width);
  const ring = !picture.windows ? 0 : beside ? 150 : 66;
  const list = registerRows(picture, folding);
  const needed = Math.max(TITLE + ring + ROW * list.length, IN_VIEW);
  const registers = beside
    ? { x: origin.x + width + 2 * GUTTER, y: Math.max(origin.y, stack.end - needed), width: beside }
    : { x: origin.x, y: stack.end + 2, width };
  const listed = column(list, registers.x, registers.y + TITLE + ring, registers.width);

  const rows = [...stack.rows, ...listed.rows];
  const at = new Map<number, PlacedRow>();
  for (const placed of rows) {
    const { row } = placed;
    for (const { address } of row.kind === "word" ? [row.word] : row.kind === "fold" ? row.words : []) {
      at.set(address, placed);
    }
  }
  const height = Math.max(stack.end, listed.end) + 6;
  return { picture, rows, at, stack: { ...origin, width, height: stack.end - origin.y }, registers, ring, height };
}

export const leftOf = ({ x, y, height }: PlacedRow): Point => ({ x, y: y + height / 2 });
export const rightOf = ({ x, y, width, height }: PlacedRow): Point => ({ x: x + width, y: y + height / 2 });

/** A curve that leaves and arrives level. */
export function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;
  return `M${from.x} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}

/** The point a fraction `t` of the way along that curve. */
export function along(from: Point, to: Point, t: number): Point {
  const [start, end] = [(1 - t) ** 3, t ** 3];
  const eased = t * t * (3 - 2 * t);
  return {
    x: start * from.x + end * to.x + ((1 - start - end) * (from.x + to.x)) / 2,
    y: from.y + (to.y - from.y) * eased,
  };
}

export function clip(text: string, letters: number): string {
  const room = Math.floor(letters);
  return text.length <= room ? text : room < 2 ? "" : `${text.slice(0, room - 1)}…`;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
