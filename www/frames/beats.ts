/** The order in which an OSR or a deoptimisation is told. */
import type { Names } from "../run/names.ts";
import { slotNames } from "../run/terms.ts";
import { bareAddress, count, plainly } from "../run/words.ts";
import type { EventOf, ValueMove } from "../vm.ts";
import { shownValue } from "./labels.ts";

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
export function beatsOf(event: Rebuild, names: Names): Beat[] {
  const source = Math.max(0, ...event.moves.map((move) => move.from_stage));
  const beats: Beat[] = event.stages.map(({ caption }, stage) =>
    stage <= source
      ? { caption: plainly(caption, names), before: stage, read: false }
      : { caption: plainly(caption, names), before: source, after: stage, read: true },
  );
  const values = count(event.moves.length, "live value");
  const caption =
    event.kind === "deopt"
      ? `The compiled code's debug information says where to find ${values}.`
      : `The VM reads ${values} out of the old frame.`;
  return beats.toSpliced(source + 1, 0, { caption, before: source, read: true });
}

/** A word's name, without the number of the compiled value in it. */
export function placeName(name: string): string {
  return slotNames(name.replace(/^v\d+ in /, ""));
}

export function frameOfMove(event: Rebuild, move: ValueMove, names: Names): string {
  const method = event.kind === "osr" ? event : event.frames[move.frame];
  return method ? names.method(method) : "";
}

export function describeMove(event: Rebuild, move: ValueMove, names: Names): string {
  const [{ from, variable }, slot] = [move, slotNames(move.slot)];
  const origin =
    from.origin === "constant"
      ? "was kept nowhere: the compiler knew it as a constant"
      : from.origin === "removed"
        ? `did not exist: the allocation of this ${names.class(from.class)} was removed (scalar replacement), so it is made now from its fields`
        : `came from ${from.origin === "register" ? "register " : ""}${placeName(from.name)}`;
  const picture = event.stages[move.to_stage]?.picture;
  const place = picture?.registers.find(({ address }) => address === move.to)?.register ?? bareAddress(move.to);
  return `${variable ?? slot} = ${shownValue(move, names)} ${origin}. It is ${slot} of ${frameOfMove(event, move, names)}, and goes to ${place}.`;
}
