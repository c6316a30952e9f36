/** The rows of the timeline, as parts of an SVG drawing. Each is one lane high. */
import { clip, LETTER } from "../drawing/geometry.ts";
import type { EventLog } from "../run/event-log.ts";
import { threadTone } from "../shell/ThreadChip.tsx";
import type { ThreadName, Turn } from "../vm.ts";
import { countBefore, type Lane, type Lanes, type Mark, stepAt } from "./lanes.ts";
import { LANE, markNear, marksInView, placeAt, type Track, xOf } from "./track.ts";

const SHAPES: Record<string, string> = {
  "■": "M-4-4h8v8h-8z",
  "▲": "M0-6l6 11h-12z",
  "▼": "M0 6l6-11h-12z",
  "◆": "M0-5l5 5-5 5-5-5z",
  "●": "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  "○": "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0M-3 0a3 3 0 1 1 6 0a3 3 0 1 1-6 0",
  "✕": "M-5-3l2-2 3 3 3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3z",
  "!": "M-2-7h4v9h-4zM-2 4h4v3h-4z",
};
/** The tiers differ in thickness as well as in colour. */
const THICKNESS = { interpreted: 2, inlined: 6, compiled: 10 };
export const NAME_MARGIN = 12;
const [MIDDLE, BASELINE] = [LANE / 2, 13];
const steps = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function Name({ track, text }: { track: Track; text: string }) {
  return (
    <text class="lane-name" x={NAME_MARGIN} y={BASELINE}>
      {clip(text, (track.names - NAME_MARGIN) / LETTER)}
    </text>
  );
}

const TICK_SPACING = 96;

/** Time bends at each mark, so a tick that would fall near one stands on it, and gives that mark's own step. */
function ticksOf(track: Track, lanes: Lanes): { x: number; label: string }[] {
  const ticks: { x: number; label: string }[] = [];
  for (let even = xOf(track, track.from); even < track.width - 40 && lanes.marks.length > 0; even += TICK_SPACING) {
    const mark = ticks.length > 0 ? markNear(track, lanes.marks, even, TICK_SPACING / 4) : undefined;
    const label = steps.format(mark?.step ?? stepAt(lanes, placeAt(track, even)));
    if (label !== ticks.at(-1)?.label) ticks.push({ x: mark ? xOf(track, mark.at) : even, label });
  }
  return ticks;
}

export function Axis({ track, lanes }: { track: Track; lanes: Lanes }) {
  return (
    <g class="axis">
      <Name track={track} text="steps" />
      {ticksOf(track, lanes).map(({ x, label }) => (
        <g key={x}>
          <rect x={x} y={4} width={1} height={10} />
          <text x={x + 4} y={BASELINE}>
            {label}
          </text>
        </g>
      ))}
    </g>
  );
}

/** A lane has a span for every compilation, and those that would be drawn alike are drawn once. */
function spansInView(track: Track, { spans }: Lane) {
  const shown = spans.filter(({ from, to }) => to >= track.from && from <= track.to);
  const placed = shown.map(({ tier, from, to }) => {
    const [x, end] = [Math.max(xOf(track, from), track.names), Math.min(xOf(track, to), track.width)].map(Math.round);
    return [`${tier} ${x} ${end}`, { tier, x, width: Math.max((end ?? 0) - (x ?? 0), 1) }] as const;
  });
  return [...new Map(placed)];
}

export function LaneRow({ track, lane, y, selected }: { track: Track; lane: Lane; y: number; selected?: Mark }) {
  const isInView = selected && selected.at >= track.from && selected.at <= track.to;
  const marks = marksInView(track, lane.marks).filter((mark) => mark !== selected);
  return (
    <g class={`lane ${selected ? "selected" : ""} ${lane.method ? "" : "other"}`} transform={`translate(0 ${y})`}>
      <rect class="ground" width={track.width} height={LANE} />
      {spansInView(track, lane).map(([key, { tier, x, width }]) => (
        <rect key={key} class={tier} x={x} y={MIDDLE - THICKNESS[tier] / 2} width={width} height={THICKNESS[tier]} />
      ))}
      {[...marks, ...(isInView ? [selected] : [])].map((mark) => (
        <path
          key={mark.index}
          class={`event text-${mark.tone} ${mark === selected ? "selected" : ""}`}
          data-event={mark.index}
          d={SHAPES[mark.glyph]}
          transform={`translate(${xOf(track, mark.at)} ${MIDDLE})${mark === selected ? " scale(1.3)" : ""}`}
        />
      ))}
      <Name track={track} text={lane.name} />
    </g>
  );
}

export function turnAt(log: EventLog, step: number): Turn | undefined {
  return log.turns[countBefore(log.turns, (turn) => turn.step > step) - 1];
}

export function describeTurn({ names }: EventLog, { thread, thread_id }: Turn): string {
  return thread === null ? "no longer recorded" : names.thread(thread_id, thread);
}

/** Threads may take turns faster than there are pixels, so each few pixels show the thread that runs at their place. */
export function ThreadRow(props: { track: Track; lanes: Lanes; log: EventLog; y: number; running?: ThreadName }) {
  const { track, lanes, log, running } = props;
  const stretches: { turn: Turn; x: number; width: number }[] = [];
  for (let x = xOf(track, track.from); x < xOf(track, track.to); x += 2) {
    const [turn, last] = [turnAt(log, stepAt(lanes, placeAt(track, x))), stretches.at(-1)];
    if (last && last.turn.thread_id === turn?.thread_id && last.turn.thread === turn.thread) last.width += 2;
    else if (turn) stretches.push({ turn, x, width: 2 });
  }
  return (
    <g class="thread-row" transform={`translate(0 ${props.y})`}>
      <Name
        track={track}
        text={running ? `thread: ${log.names.thread(running.thread_id, running.thread)}` : "thread"}
      />
      {stretches.map(({ turn, x, width }) => {
        const name = describeTurn(log, turn);
        return (
          <g key={x} class={turn.thread === null ? "tone-plain" : threadTone(turn.thread_id, log.names)}>
            <rect x={x} y={2} width={width} height={LANE - 4} />
            {width >= name.length * LETTER + 4 && (
              <text x={x + 3} y={BASELINE}>
                {name}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}
