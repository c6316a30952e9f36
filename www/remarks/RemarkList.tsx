/** A compilation's remarks as a picture: what is most worth changing first, and what was optimised last. */
import { useMemo } from "preact/hooks";
import { reveal } from "../app/session.ts";
import { clamp, viewOf, wrap } from "../drawing/geometry.ts";
import { moveFocus } from "../panes/InliningTree.tsx";
import type { Compilation } from "../run/event-log.ts";
import type { Names } from "../run/names.ts";
import { compilationName, explain } from "../run/words.ts";
import type { Room } from "../shell/hooks.ts";
import { weightOf } from "./findings.ts";

const [TOP, LINE, PADDING, GAP, MARGINS] = [22, 14, 9, 4, 38];
/** The average width of a letter, in a title and in a reason. */
const [TITLE_LETTER, PROSE_LETTER] = [7, 6.2];
const [NARROWEST, WIDEST] = [240, 900];

function layOut({ remarks }: Compilation, names: Names, available: number) {
  const width = clamp(available, NARROWEST, WIDEST);
  const inOrder = remarks.toSorted(
    ({ event: a }, { event: b }) =>
      weightOf(b) - weightOf(a) || Number(a.done) - Number(b.done) || (a.own?.line ?? 0) - (b.own?.line ?? 0),
  );
  let height = TOP;
  const rows = inOrder.map(({ index, event }) => {
    const [what, why] = explain(event, names);
    const [title, reason] = [wrap(what, (width - MARGINS) / TITLE_LETTER), wrap(why, (width - MARGINS) / PROSE_LETTER)];
    const row = { index, event, title, reason, y: height, height: PADDING + (title.length + reason.length) * LINE };
    height += row.height + GAP;
    return row;
  });
  return { rows, width, height };
}

interface Props {
  compilation: Compilation;
  names: Names;
  selected: number | undefined;
  room: Room;
}

export function RemarkList({ compilation, names, selected, room }: Props) {
  const heading = `Remarks on ${compilationName(compilation.event, names)}`;
  const { rows, ...size } = useMemo(
    () => layOut(compilation, names, room.width / room.type),
    [compilation, compilation.remarks.length, heading, room],
  );
  const focused = rows.find(({ index }) => index === selected) ?? rows[0];
  return (
    <svg
      class="drawing remarks"
      {...viewOf({ ...size, scale: room.type })}
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: SVG has no interactive elements of its own
      role="listbox"
      aria-label={heading}
      onKeyDown={moveFocus}
    >
      <text class="column-title" x={2} y={14}>
        {heading}
      </text>
      {rows.map(({ index, event, title, reason, y, height }) => (
        <g
          key={index}
          class={`site ${event.done ? "inlined" : event.advice ? "" : "harmless"} ${index === selected ? "selected" : ""}`}
          transform={`translate(2 ${y})`}
          role="option"
          aria-selected={index === selected}
          tabindex={index === focused?.index ? 0 : -1}
          onClick={() => reveal(index)}
        >
          <rect width={size.width - 4} height={height} rx={7} />
          <text class="glyph" x={9} y={16}>
            {event.done ? "✓" : "✕"}
          </text>
          {[...title, ...reason].map((line, at) => (
            <text key={at} class={at < title.length ? "name" : "reason"} x={25} y={16 + at * LINE}>
              {`${line} `}
            </text>
          ))}
        </g>
      ))}
    </svg>
  );
}
