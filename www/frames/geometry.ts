/** Where things go in a drawing. Text is monospaced, so its width is known without measuring it. */
import type { StackPicture } from "../vm.ts";
import { type Folding, type Row, registerRows, stackRows } from "./rows.ts";

export const ROW = 18;
export const LETTER = 6.65;
/** The margin in which pointers are drawn. */
export const GUTTER = 30;
export const TITLE = 24;
export const RING = 128;

export interface Point {
  x: number;
  y: number;
}

export interface PlacedRow extends Point {
  row: Row;
  width: number;
}

export interface Placed {
  picture: StackPicture;
  rows: PlacedRow[];
  /** The row that shows each address. */
  at: Map<number, PlacedRow>;
  stack: Point & { width: number };
  registers: Point & { width: number };
  height: number;
}

/** Lays a picture out from `origin`, with the registers under the stack unless there is a `beside` width for them. */
export function place(picture: StackPicture, folding: Folding, origin: Point, width: number, beside?: number): Placed {
  const rows: PlacedRow[] = [];
  const column = (list: Row[], x: number, top: number, width: number) => {
    let y = top;
    for (const row of list) {
      if (row.kind === "heading") y += 5;
      rows.push({ row, x, y, width });
      y += ROW;
    }
    return y;
  };
  const stackEnd = column(stackRows(picture, folding), origin.x, origin.y + TITLE, width);
  const registers = beside
    ? { x: origin.x + width + 2 * GUTTER, y: origin.y, width: beside }
    : { x: origin.x, y: stackEnd + 6, width };
  const listTop = registers.y + TITLE + (picture.windows ? RING : 0);
  const end = column(registerRows(picture, folding), registers.x, listTop, registers.width);

  const at = new Map<number, PlacedRow>();
  for (const placed of rows) {
    const { row } = placed;
    for (const { address } of row.kind === "word" ? [row.word] : row.kind === "fold" ? row.words : []) {
      at.set(address, placed);
    }
  }
  return { picture, rows, at, stack: { ...origin, width }, registers, height: Math.max(stackEnd, end) + 8 };
}

export const leftOf = ({ x, y }: Point): Point => ({ x, y: y + ROW / 2 });
export const rightOf = ({ x, y, width }: Point & { width: number }): Point => ({ x: x + width, y: y + ROW / 2 });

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
