/** The lanes, under an axis that stays in view. Only those in view are drawn, since the class library has thousands. */
import { useEffect, useState } from "preact/hooks";
import { run, selectedEvent, selectedThread, selection } from "../app/selection.ts";
import { reveal, travel } from "../app/session.ts";
import { pane, showJdk } from "../app/state.ts";
import { clamp, LETTER, viewOf } from "../drawing/geometry.ts";
import type { EventLog } from "../run/event-log.ts";
import { explain } from "../run/words.ts";
import { useRoom } from "../shell/hooks.ts";
import { stepAt } from "./lanes.ts";
import { cursor, lanes, stepByEvent } from "./model.ts";
import { Axis, describeTurn, LaneRow, NAME_MARGIN, ThreadRow, turnAt } from "./rows.tsx";
import { LANE, markNear, placeAt, type Track, xOf } from "./track.ts";

/** Under a lane, for the selected mark, which is drawn larger. */
const MARGIN = 5;

interface Props {
  range: { from: number; to: number };
  onZoom: (factor: number, about: number) => void;
  /** By a share of what is in view. */
  onPan: (share: number) => void;
}

function hasSeveralThreads({ turns }: EventLog): boolean {
  return turns.some(({ thread_id, system }) => thread_id !== turns[0]?.thread_id && (showJdk.value || !system));
}

function walk(key: KeyboardEvent): void {
  const { marks } = lanes.value;
  const end = { Home: marks[0], End: marks.at(-1) }[key.key];
  if (end) reveal(end.index);
  else if (key.key === "ArrowLeft" || key.key === "ArrowRight") stepByEvent(key.key === "ArrowLeft");
  else return;
  key.preventDefault();
}

export function LanesView({ range, onZoom, onPan }: Props) {
  const [scroller, room] = useRoom<HTMLDivElement>();
  const [scrolled, setScrolled] = useState(0);
  const [model, log, { mark: selected, at, rank }, scale] = [lanes.value, run.value?.log, cursor.value, room.type];

  const width = room.width / scale;
  const longest = model.lanes.reduce((most, { name }) => Math.max(most, name.length), 16);
  const track: Track = { width, names: Math.min(longest * LETTER + NAME_MARGIN + 2, 0.4 * width), ...range };
  const threads = log && hasSeveralThreads(log) ? log : undefined;
  const [head, body] = [(threads ? 2 : 1) * LANE, model.lanes.length * LANE + MARGIN];
  const first = Math.floor(scrolled / scale / LANE);
  const inView = model.lanes.slice(first, first + Math.ceil(room.height / scale / LANE) + 1);

  useEffect(() => {
    const element = scroller.current;
    if (!element || !selected) return;
    const [top, height] = [selected.lane * LANE * scale, element.clientHeight - head * scale];
    const toSelected = clamp(element.scrollTop, Math.min(top + (LANE + MARGIN) * scale - height, top), top);
    // Beside the profile, the lanes that matter are the first: those of the costliest methods.
    element.scrollTop = pane.value === "profile" ? 0 : toSelected;
  }, [selection.value, selected?.lane, room, head, pane.value === "profile"]);

  /** What is under the pointer. */
  const under = ({ clientX, clientY }: MouseEvent) => {
    const box = scroller.current?.getBoundingClientRect() ?? new DOMRect();
    const [x, y] = [(clientX - box.left) / scale, (clientY - box.top) / scale];
    const lane = y < head ? undefined : model.lanes[Math.floor((y - head + scrolled / scale) / LANE)];
    const place = clamp(placeAt(track, x), 0, 1);
    const isOnTrack = x >= track.names && x <= width;
    return {
      lane,
      place,
      isOnTrack,
      step: stepAt(model, place),
      mark: lane && isOnTrack ? markNear(track, lane.marks, x) : undefined,
    };
  };
  const describe = (move: MouseEvent): string => {
    const { lane, mark, step, isOnTrack } = under(move);
    const [event, turn] = [log?.events[mark?.index ?? -1], log && turnAt(log, step)];
    if (log && event) return explain(event, log.names)[0];
    if (!isOnTrack) return lane?.name ?? "";
    return `Step ${step.toLocaleString("en")}${log && turn ? `, thread ${describeTurn(log, turn)}` : ""}`;
  };
  const pick = (click: MouseEvent) => {
    const { mark, step, isOnTrack } = under(click);
    if (mark) reveal(mark.index);
    else if (isOnTrack && model.marks.length > 0) travel({ to: "moment", moment: { step, operations: 0 } });
  };
  const turnWheel = (wheel: WheelEvent) => {
    if (wheel.ctrlKey || wheel.metaKey) onZoom(Math.exp(wheel.deltaY / 200), under(wheel).place);
    else if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) onPan(wheel.deltaX / room.width);
    else return;
    wheel.preventDefault();
  };

  const line = (height: number) =>
    at !== undefined &&
    at >= range.from &&
    at <= range.to && <rect class="cursor" x={xOf(track, at) - 0.5} width={1} height={height} />;
  return (
    <div
      class="lanes"
      ref={scroller}
      tabIndex={0}
      role="slider"
      aria-label="Event"
      aria-valuemin={0}
      aria-valuemax={model.marks.length}
      aria-valuenow={Math.min(rank + 1, model.marks.length)}
      aria-valuetext={log && selectedEvent.value && explain(selectedEvent.value, log.names)[0]}
      onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
      onKeyDown={walk}
      onClick={pick}
      onWheel={turnWheel}
      onMouseMove={(move) => {
        move.currentTarget.title = describe(move);
        move.currentTarget.style.cursor = under(move).mark ? "pointer" : "";
      }}
    >
      <svg class="lanes-head" {...viewOf({ width, height: head, scale })} aria-hidden="true">
        <Axis track={track} lanes={model} />
        {threads && <ThreadRow track={track} lanes={model} log={threads} y={LANE} running={selectedThread.value} />}
        {threads && line(head)}
      </svg>
      <svg {...viewOf({ width, height: body, scale })} aria-hidden="true">
        {inView.map((lane, offset) => (
          <LaneRow
            key={first + offset}
            track={track}
            lane={lane}
            y={(first + offset) * LANE}
            selected={selected?.lane === first + offset ? selected : undefined}
          />
        ))}
        {line(body)}
      </svg>
    </div>
  );
}
