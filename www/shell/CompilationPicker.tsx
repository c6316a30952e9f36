import { reveal } from "../app/session.ts";
import { showJdk } from "../app/state.ts";
import type { Compilation, EventLog } from "../run/event-log.ts";
import { compilationName, count } from "../run/words.ts";

/** Those around the present one. Picking one near an end of the list moves the list along. */
const MOST_LISTED = 500;

export function CompilationPicker({ log, current }: { log: EventLog; current: Compilation }) {
  const { names } = log;
  const all = [...log.compilations.values()].filter((each) => each.own || showJdk.value || each === current);
  const start = Math.max(all.indexOf(current) - MOST_LISTED / 2, 0);
  const after = all.length - start - MOST_LISTED;
  return (
    <select
      aria-label="Compilation"
      value={current.index}
      onChange={(event) => reveal(Number(event.currentTarget.value))}
    >
      {start > 0 && <option disabled>{count(start, "earlier compilation")}</option>}
      {all.slice(start, start + MOST_LISTED).map(({ index, event, invalidated }) => (
        <option key={index} value={index}>
          {`${compilationName(event, names)}${invalidated ? ", later discarded" : ""}`}
        </option>
      ))}
      {after > 0 && <option disabled>{count(after, "later compilation")}</option>}
    </select>
  );
}
