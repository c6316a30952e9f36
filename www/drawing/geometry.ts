/** What all the drawings share. Their names and values are monospaced, so a width is known without measuring it. */
import type { Room } from "../shell/hooks.ts";

/** The width of a letter, in a drawing's own units. */
export const LETTER = 6.65;

/** How far a drawing may shrink and grow from the size of the page's type. */
const [SMALLEST, LARGEST, SCALE_STEP] = [0.85, 1.35, 0.05];

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Fitted<T> = T & { scale: number; fits: boolean };

/**
 * Lays a drawing out at the largest scale at which all of it is in view. `layOut` is given the width that there is, in
 * the drawing's units, and may take more. A drawing that has to be scrolled anyway keeps the size of the page's type.
 */
export function fit<T extends Size>(room: Room, layOut: (width: number) => T, largest = LARGEST): Fitted<T> {
  const at = (size: number) => {
    const scale = size * room.type;
    const layout = layOut(room.width / scale);
    const isNarrow = layout.width * scale <= room.width + 0.5;
    return { ...layout, scale, isNarrow, fits: isNarrow && layout.height * scale <= room.height };
  };
  let scrolled: Fitted<T> | undefined;
  for (let size = largest; size > SMALLEST - SCALE_STEP / 2; size -= SCALE_STEP) {
    const tried = at(size);
    if (tried.fits) return tried;
    if (tried.isNarrow && size < 1 + SCALE_STEP / 2) scrolled ??= tried;
  }
  return scrolled ?? at(SMALLEST);
}

/** The attributes of the `svg` element of a drawing. */
export function viewOf({ width, height, scale }: Size & { scale: number }) {
  return { width: width * scale, height: height * scale, viewBox: `0 0 ${width} ${height}` };
}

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

/**
 * Cuts the middle out of a label that is too long, since what tells two labels apart is often at their end. A sentence
 * loses its end instead: without the "not" in its middle, it would say the opposite.
 */
export function clip(text: string, letters: number): string {
  const room = Math.floor(letters + 0.01);
  if (text.length <= room) return text;
  const isSentence = / .*\.$|\b(not|no|never)\b /.test(text);
  const start = isSentence ? room - 1 : Math.floor((room - 1) / 2);
  return room < 3 ? "…" : `${text.slice(0, start)}…${text.slice(text.length + start + 1 - room)}`;
}

/** SVG does not wrap text by itself. */
export function wrap(text: string, letters: number): string[] {
  const room = Math.max(Math.floor(letters + 0.01), 8);
  return text.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S{${room}}`, "gsu")) ?? [];
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(Math.min(value, most), least);
}
