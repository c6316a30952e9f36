/** The order in which an OSR or a deoptimisation is told. */
import { count, plainly, shortClass, shortMethod, shortValue } from "../run/words.ts";
import type { EventOf, StackWord, ValueMove, WordMeaning } from "../vm.ts";
import { DEAD } from "./rows.ts";

export type Rebuild = EventOf<"osr" | "deopt">;

export interface Beat {
  caption: string;
  /** The stage shown as the old frame, and the one shown as the new, once there is one. */
  before: number;
  after?: number;
  /** Whether the values have been read out of the old frame. */
  read: boolean;
}

/** The VM's own stages, with one more between the last that is read from and the first that is written to. */
export function beatsOf(event: Rebuild): Beat[] {
  const source = Math.max(0, ...event.moves.map((move) => move.from_stage));
  const beats: Beat[] = event.stages.map(({ caption }, stage) =>
    stage <= source
      ? { caption: plainly(caption), before: stage, read: false }
      : { caption: plainly(caption), before: source, after: stage, read: true },
  );
  const values = count(event.moves.length, "live value");
  const caption =
    event.kind === "deopt"
      ? `The compiled code's debug information says where to find ${values}.`
      : `The VM reads ${values} out of the old frame.`;
  return beats.toSpliced(source + 1, 0, { caption, before: source, read: true });
}

/**
 * Adds to an event's pictures what only its moves can tell: which variable a compiled value is, and that a rebuilt slot
 * which no value reached is dead, whatever zero it has been given.
 */
export function withMovesMarked(event: Rebuild): Rebuild {
  const stages = event.stages.map(({ caption, picture }, stage) => {
    // Where frames collide, the zeros are the damage.
    if (picture.words.some(({ overlap }) => overlap)) return { caption, picture };
    const mark = (address: number, meaning: WordMeaning): WordMeaning => {
      if (event.kind === "osr") {
        const move = event.moves.find(({ to, to_stage }) => to === address && to_stage === stage);
        return move && meaning.role === "value" ? { ...meaning, variable: move.variable } : meaning;
      }
      const rebuilt = stage - 1 - meaning.frame;
      const isReached = event.moves.some(({ frame, slot }) => frame === rebuilt && slot === meaning.label);
      const isDead = rebuilt >= 0 && meaning.value !== null && !isReached;
      return isDead ? { ...meaning, value: null, names: DEAD } : meaning;
    };
    const marked = (word: StackWord) => ({ ...word, meanings: word.meanings.map((it) => mark(word.address, it)) });
    return {
      caption,
      picture: { ...picture, words: picture.words.map(marked), registers: picture.registers.map(marked) },
    };
  });
  return { ...event, stages };
}

/** A word's name, without the number of the compiled value in it. */
export function placeName(name: string): string {
  return name.replace(/^v\d+ in /, "");
}

export function frameOfMove(event: Rebuild, move: ValueMove): string {
  return shortMethod(event.kind === "osr" ? event.method : (event.frames[move.frame]?.method ?? ""));
}

export function describeMove(event: Rebuild, move: ValueMove): string {
  const { from, slot, variable } = move;
  const origin =
    from.origin === "constant"
      ? "was kept nowhere: the compiler knew it as a constant"
      : from.origin === "removed"
        ? `did not exist: the compiler had removed this ${shortClass(from.class)}, so it is made again from its fields`
        : `came from ${from.origin === "register" ? "register " : ""}${placeName(from.name)}`;
  const picture = event.stages[move.to_stage]?.picture;
  const place = picture?.registers.find(({ address }) => address === move.to)?.register ?? `0x${move.to.toString(16)}`;
  return `${variable ?? slot} = ${shortValue(move.value)} ${origin}. It is ${slot} of ${frameOfMove(event, move)}, and goes to ${place}.`;
}
