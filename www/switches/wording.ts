/** Switches between threads, in words. */
import type { Names } from "../run/names.ts";
import { atLine, count, listed } from "../run/words.ts";
import type { Switches, SwitchFinding, SwitchPlace } from "../vm.ts";

/** The most telling first. */
export const FINDINGS: SwitchFinding[] = ["data-race", "library", "volatile", "unchanged", "intended"];

export const subjectOf = ({ field }: SwitchPlace): string => field ?? "an array element";

/** Where the program itself stood. */
export const ownPoint = ({ at, caller }: SwitchPlace) => caller ?? at;

export function accessOf(place: SwitchPlace, names: Names): string {
  const within = place.at.jdk ? ` in ${names.method(place.at)}` : "";
  return `${place.writes ? "write" : "read"} of ${subjectOf(place)}${within}`;
}

/** The answer for the whole run. `first` is its most telling place. */
export function verdict({ switches, places }: Switches, first: SwitchPlace | undefined, names: Names): string {
  const where = first && `${subjectOf(first)}${atLine(ownPoint(first), names)}`;
  const others = new Set(places.filter(({ finding }) => finding === "data-race").map(subjectOf));
  if (first) others.delete(subjectOf(first));
  const more =
    others.size > 0 ? `, and also on ${listed([...others].slice(0, 3))}${others.size > 3 ? ", among others" : ""}` : "";
  if (first?.finding === "data-race") return `Yes: there is a data race on ${where}${more}.`;
  if (first?.finding === "library") return `Probably: threads race inside ${names.method(first.at)}, on ${where}.`;
  const seen = `No data race was seen in ${count(switches, "switch", "switches")}`;
  if (first?.finding === "volatile") return `${seen}, but see the volatile field ${where}.`;
  if (places.length === 0) return "No thread was switched out before an access.";
  return `${seen}. That is no proof, so try other seeds.`;
}

export function meaning(place: SwitchPlace): string {
  const subject = subjectOf(place);
  const changed = `Another thread wrote ${subject} while this one stood just before its ${place.writes ? "write" : "read"}.`;
  const lost = place.writes ? " If what it writes was worked out from the old value, an update is lost." : "";
  switch (place.finding) {
    case "data-race":
      return `${changed} Nothing orders the two accesses, so they are a data race.${lost} Protect both with one lock, or use an atomic class.`;
    case "volatile":
      return `${changed} The field is volatile, so that is no data race. But volatile does not make a read and a write one step.${lost}`;
    case "library":
      return `${changed} Most classes of the library are not made to be shared. Protect the object with a lock, or use a class of java.util.concurrent.`;
    case "intended":
      return `${changed} This part of the library expects that, and allows for it.`;
    default:
      return `Threads were switched here, but none was seen to change ${subject} meanwhile. A switch alone does no harm.`;
  }
}
