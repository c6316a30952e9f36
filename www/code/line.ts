/** A line of any listing, and the one that the reader is asking about. */
import { computed, signal } from "@preact/signals";
import { selectedSource } from "../app/selection.ts";
import type { SourcePosition } from "../run/identity.ts";
import type { IrChange, IrWord } from "../vm.ts";

export interface Line {
  words: IrWord[];
  /** Its frame state, if that is shown. */
  state?: IrWord[];
  /** The values of a frame state that is folded away. */
  folded?: number[];
  defines?: number[];
  kind?: "method" | "source" | "block";
  change?: IrChange;
  place?: SourcePosition;
  /** Whether the stopped run is about to do this. */
  next?: boolean;
  /** The entries of the constant pool that it is, or names. */
  constants?: number[];
  /** The address of the object that it refers to, which a click opens. */
  object?: number | null;
  /** What it means, or what one of its values does. */
  explain?: (value?: number) => string;
}

export interface Spot {
  lines: Line[];
  index: number;
  value?: number;
}

/** What the pointer is on. */
export const pointed = signal<Spot | undefined>(undefined);
/** What was last clicked, or reached by the keyboard. */
const held = signal<{ spot?: Spot; lit?: SourcePosition }>({});
/** That, until something else is picked or selected. */
export const cursor = computed(() => (held.value.lit === selectedSource.value ? held.value.spot : undefined));
export const askedAbout = computed(() => pointed.value ?? cursor.value);

export function setCursor(spot: Spot | undefined): void {
  held.value = { spot, lit: selectedSource.peek() };
}

/** The first word of a line inside a block. */
export const INDENT = "  ";

export const MARKS: Record<IrChange, string> = { added: "+", changed: "~", "new-state": "~", moved: "↑", removed: "−" };

/** Whether a pass took the line's work from where it was. */
export function isLoss(change: IrChange | null | undefined): boolean {
  return change === "removed" || change === "moved";
}

export function spell(words: IrWord[]): string {
  return words.map((word) => (typeof word === "string" ? word : word.text)).join("");
}

export function valuesIn(words: IrWord[]): number[] {
  return words.flatMap((word) => (typeof word === "string" ? [] : word.value));
}

export function isOnLine(place: SourcePosition | undefined, lit: SourcePosition | undefined): boolean {
  return !!place?.line && place.line === lit?.line && place.path === lit.path;
}

/** Whether something is of the bytecode that is lit, or only of its line. */
export function lighting(place: SourcePosition | undefined, lit: SourcePosition | undefined): "exact" | "near" | "" {
  if (place?.bytecode && place.bytecode === lit?.bytecode) return "exact";
  return isOnLine(place, lit) ? "near" : "";
}
