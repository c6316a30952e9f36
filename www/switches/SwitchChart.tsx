/** One switch as a story, above a bar for each access before which threads were switched. */
import { clip, fit, LETTER, viewOf } from "../drawing/geometry.ts";
import type { Names } from "../run/names.ts";
import { count } from "../run/words.ts";
import type { Room } from "../shell/hooks.ts";
import { threadTone } from "../shell/ThreadChip.tsx";
import type { SwitchExample, SwitchPlace } from "../vm.ts";
import { accessOf, ownPoint, subjectOf } from "./wording.ts";

const [STORY, TITLE, ROW, BOX, GAP, COUNTS, LEAST_WIDTH, MOST_WIDTH] = [88, 20, 18, 56, 14, 104, 400, 760];

interface Props {
  places: SwitchPlace[];
  picked: SwitchPlace;
  names: Names;
  room: Room;
  onPick: (place: SwitchPlace) => void;
}

function Story(props: { place: SwitchPlace; example: SwitchExample; names: Names; width: number }) {
  const { place, example, names, width } = props;
  const { thread, thread_id, index, before, after, written, left, back } = example;
  const [name, tone] = [names.thread(thread_id, thread), threadTone(thread_id, names)];
  const subject = index === null ? subjectOf(place) : `[${index}]`;
  const boxes = [
    [tone, name, "is switched out", `${subject} is ${names.value(before)}`],
    [
      "tone-plain",
      "Other threads",
      `run ${count(back - left, "step")}`,
      `${subject} ${place.changes > 0 ? "becomes" : "stays"} ${names.value(after)}`,
    ],
    [tone, name, "comes back and", written === null ? `reads ${names.value(after)}` : `writes ${names.value(written)}`],
  ];
  const box = (width - 2 * GAP - 2) / 3;
  return (
    <g class="story">
      <text class="column-title" y={13}>
        {`One switch before the ${accessOf(place, names)}`}
      </text>
      {boxes.map(([colour, ...lines], column) => (
        <g key={column} class={colour} transform={`translate(${1 + column * (box + GAP)} ${TITLE})`}>
          <title>{lines.join(" ")}</title>
          <rect width={box} height={BOX} rx={5} />
          {column < 2 && <path d={`M${box + 4} ${BOX / 2 - 5}l6 5-6 5z`} />}
          {lines.map((line, row) => (
            <text key={row} class={row === 0 ? "group" : ""} x={6} y={16 + 16 * row}>
              {clip(line, (box - 8) / LETTER)}
            </text>
          ))}
        </g>
      ))}
    </g>
  );
}

export function SwitchChart({ places, picked, names, room, onPick }: Props) {
  const height = STORY + TITLE + ROW * places.length + 4;
  const layout = fit(room, (width) => ({ width: Math.min(Math.max(width, LEAST_WIDTH), MOST_WIDTH), height }), 1.15);
  const { width } = layout;
  const labelOf = (place: SwitchPlace) => `${names.line(ownPoint(place)) ?? "no line"}: ${accessOf(place, names)}`;
  const labels = Math.min(LETTER * Math.max(...places.map((place) => labelOf(place).length)), width - COUNTS - 70) + 12;
  const perSwitch = (width - labels - COUNTS - 8) / Math.max(...places.map(({ switches }) => switches));
  return (
    <svg class="drawing switches" {...viewOf(layout)} role="group" aria-label="Where threads were switched">
      {picked.example ? (
        <Story place={picked} example={picked.example} names={names} width={width} />
      ) : (
        <text class="column-title" y={STORY / 2}>
          The value here could not be compared before and after a switch.
        </text>
      )}
      <text class="column-title" y={STORY + 13}>
        Switched just before
      </text>
      <text class="column-title" x={width - 4} y={STORY + 13} text-anchor="end">
        changed meanwhile / switches
      </text>
      {places.map((place, row) => (
        <g
          key={row}
          role="button"
          tabindex={-1}
          aria-pressed={place === picked}
          class={`place ${place.finding} ${place === picked ? "picked" : ""}`}
          transform={`translate(0 ${STORY + TITLE + ROW * row})`}
          onClick={() => onPick(place)}
        >
          <title>{labelOf(place)}</title>
          <rect class="row" x={1} width={width - 2} height={ROW - 1} rx={4} />
          <text x={5} y={12.5}>
            {clip(labelOf(place), (labels - 12) / LETTER)}
          </text>
          <rect class="all" x={labels} y={4} width={Math.max(place.switches * perSwitch, 1)} height={9} />
          <rect class="changed" x={labels} y={4} width={place.changes * perSwitch} height={9} />
          <text class="counts" x={width - 5} y={12.5} text-anchor="end">
            {`${place.changes.toLocaleString("en")} / ${place.switches.toLocaleString("en")}`}
          </text>
        </g>
      ))}
    </svg>
  );
}
