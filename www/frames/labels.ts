/** What is written on the frames and words of a picture. */

import { clip } from "../drawing/geometry.ts";
import type { Names } from "../run/names.ts";
import { slotNames } from "../run/terms.ts";
import { bareAddress } from "../run/words.ts";
import type { PictureFrame, StackPicture, StackWord, WordMeaning } from "../vm.ts";

export function holdsValue(word: StackWord): boolean {
  return word.meanings.some(({ role, value, dead }) => (value !== null && !dead) || role === "value");
}

/** The class that colours a frame. It goes by depth from the oldest, so it stays the same as frames come and go. */
export function toneOf(picture: StackPicture, frame: number | undefined): string {
  const tier = picture.frames[frame ?? -1]?.tier;
  const depth = picture.older_frames + picture.frames.length - (frame ?? 0);
  if (tier === "compiled") return `tone-compiled-${depth % 2}`;
  return tier === "interpreted" ? `tone-interpreted-${depth % 4}` : "tone-plain";
}

export function frameName({ activations }: PictureFrame, names: Names): string {
  return activations.map((each, index) => names.method(each, activations[index - 1])).join(" › ") || "call from the VM";
}

export function frameNote({ activations, marked, tier }: PictureFrame, names: Names): string {
  const innermost = activations.at(-1);
  return [marked ? "marked for deopt" : tier, innermost && names.line(innermost)].filter(Boolean).join(", ");
}

/** A `char` or a `boolean` is shown as the source would write it. */
export function shownValue({ value, literal }: Pick<WordMeaning, "value" | "literal">, names: Names): string {
  return literal ?? names.value(value ?? "");
}

function shortAddress(address: number): string {
  return (address & 0xffff).toString(16).padStart(4, "0");
}

export interface WordText {
  place: string;
  label: string;
  variable: string;
  value: string;
  /** The meaning that is shown, of those that the word has. */
  meaning: WordMeaning | undefined;
}

/** The youngest frame is frame 1. */
export const frameNumber = (frame: number): string => `frame ${frame + 1}`;

/** A word's owner is named unless the word lies in that very frame, its `band`. */
export function ownedBy(frame: number, band: number | undefined, thing: string): string {
  return frame === band ? thing : `${frameNumber(frame)}'s ${thing}`;
}

export function wordText(word: StackWord, names: Names, band?: number): WordText {
  const [first, second] = word.meanings;
  const meaning = word.meanings.find(({ value }) => value !== null) ?? first;
  const saved = word.meanings.find(({ role }) => role === "saved-register");
  const owned = (each: WordMeaning | undefined) =>
    each
      ? ownedBy(each.frame, band, `${word.overlap && each.frame === band ? "own " : ""}${slotNames(each.label)}`)
      : "";
  const plain = saved && meaning ? owned({ ...meaning, label: saved.label }) : owned(meaning);
  const target = meaning?.points_to == null ? meaning?.names : `→ ${shortAddress(meaning.points_to)}`;
  const bits = meaning?.role === "local" ? "no value" : word.bits && `0x${word.bits.replace(/^0+(?=.)/, "")}`;
  return {
    place: word.register ?? shortAddress(word.address),
    label: word.overlap ? `⚠ ${owned(first)} + ${owned(second)}` : plain,
    variable: (!word.overlap && meaning?.variable) || "",
    value: meaning?.dead ? "dead" : meaning?.value == null ? (target ?? bits) : shownValue(meaning, names),
    meaning,
  };
}

/** Everything that is known about a word, in a line. */
export function describeWord(picture: StackPicture, word: StackWord, names: Names): string {
  const meanings = word.meanings.map((meaning) => {
    const { frame, label, variable, value, literal } = meaning;
    const owner = picture.frames[frame];
    const name = `${slotNames(label)}${variable ? ` (${variable})` : ""} of ${owner ? frameName(owner, names) : "an older frame"}`;
    if (meaning.dead) return `${name}: dead. Nothing reads it again, so compiled code need not keep its value`;
    return value === null ? (meaning.names ? `${name}: ${meaning.names}` : name) : `${name} = ${literal ?? value}`;
  });
  const place = word.register ?? bareAddress(word.address);
  const claims = meanings.join(word.overlap ? ", AND " : "; ") || "not in use";
  return `${place}${word.bits && ` holds 0x${word.bits}`}: ${word.overlap ? "overlap! " : ""}${claims}`;
}

/** An object keeps its address, and a lambda its number, which tell it from the others. */
export function clipValue(value: string, letters: number): string {
  const address = /(\$\d+)?@\w+$/.exec(value)?.[0] ?? "";
  const room = Math.floor(letters + 0.01) - address.length;
  return value.length - address.length <= room || room < 3
    ? clip(value, letters)
    : `${value.slice(0, room - 1)}…${address}`;
}
