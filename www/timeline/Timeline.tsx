import { computed } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { clamp } from "../frames/geometry.ts";
import { explain } from "../run/words.ts";
import { useWidth } from "../shell/hooks.ts";
import { Button, Toggle } from "../shell/parts.tsx";
import { dark } from "../shell/theme.ts";
import { report, resume, reveal, run, selectedEvent, selection, showJdk, stepBy, travel } from "../state.ts";
import { countBefore, type Lanes, lanesOf, placeOfMoment, stepAt } from "./lanes.ts";
import { AXIS, LANE, namesWidth, paint, placeAt, type Viewport, xOf } from "./paint.ts";

const WHOLE_RUN = { from: 0, to: 1 };

const model = computed((): Lanes => {
  const current = run.value;
  return current ? lanesOf(current.story, current.cost.value, showJdk.value) : { lanes: [], marks: [], cost: 1 };
});

/** The selected event's position in the trace, or a position between two events. */
const position = computed(() => {
  const selected = selection.value;
  return selected?.stop ? selected.stop.events - 0.5 : selected?.event;
});

function stepByEvent(backwards: boolean): void {
  const { marks } = model.value;
  const here = position.value ?? (backwards ? Infinity : -1);
  const next = backwards
    ? marks[countBefore(marks, ({ index }) => index >= here) - 1]
    : marks[countBefore(marks, ({ index }) => index > here)];
  if (next) reveal(next.index);
}

const STEPS = [
  ["event", stepByEvent],
  ["line", (backwards: boolean) => stepBy("line", backwards).catch(report)],
  ["bytecode", (backwards: boolean) => stepBy("bytecode", backwards).catch(report)],
] as const;

export function Timeline() {
  const [scroller, width] = useWidth<HTMLDivElement>();
  const [range, setRange] = useState(WHOLE_RUN);
  const [scroll, setScroll] = useState(0);
  const lanes = model.value;
  const mostLanes = innerHeight < 800 ? 4 : 7;
  const height = AXIS + LANE * clamp(lanes.lanes.length, 3, mostLanes) + 4;
  const view: Viewport = { width, height, scroll, ...range };

  const event = selectedEvent.value;
  const marked = event?.kind === "inline" ? run.value?.story.compilationOf(event)?.index : selection.value?.event;
  const rank = countBefore(lanes.marks, ({ index }) => index >= (marked ?? position.value ?? 0));
  const selected = lanes.marks[rank]?.index === marked ? lanes.marks[rank] : undefined;
  const step = selection.value?.stop?.moment.step ?? event?.step;
  const cursor = selected?.at ?? (step === undefined ? undefined : placeOfMoment(lanes, step, position.value ?? 0));

  const show = (from: number, size: number) => {
    const start = clamp(from, 0, 1 - size);
    setRange({ from: start, to: start + size });
  };
  const zoom = (factor: number, about = cursor ?? (range.from + range.to) / 2) => {
    const [old, size] = [range.to - range.from, clamp((range.to - range.from) * factor, 1e-5, 1)];
    show(about - clamp((about - range.from) / old, 0, 1) * size, size);
  };

  useEffect(() => setRange(WHOLE_RUN), [run.value]);
  useEffect(() => {
    const size = range.to - range.from;
    if (cursor !== undefined && (cursor < range.from || cursor > range.to)) show(cursor - size / 2, size);
    const top = (selected?.lane ?? 0) * LANE;
    if (selected && (top < scroll || top > scroll + (mostLanes - 1) * LANE))
      scroller.current?.scrollTo(0, top - 2 * LANE);
  }, [selection.value]);
  useLayoutEffect(() => {
    const canvas = scroller.current?.querySelector("canvas");
    if (canvas) paint(canvas, lanes, view, cursor, selected);
  }, [lanes, width, scroll, range, cursor, selected, dark.value]);

  const markAt = ({ offsetX, offsetY }: MouseEvent) => {
    const marks = lanes.lanes[Math.floor((offsetY - AXIS + scroll) / LANE)]?.marks ?? [];
    const next = countBefore(marks, ({ at }) => xOf(view, at) > offsetX);
    const distance = ({ at }: { at: number }) => Math.abs(xOf(view, at) - offsetX);
    const near = marks.slice(Math.max(next - 1, 0), next + 1).filter((mark) => distance(mark) < 9);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  };

  const ready = lanes.marks.length > 0;
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="toolbar">
        {STEPS.map(([unit, go]) => (
          <div key={unit} class="stepper">
            <Button quiet icon="back" label={`Previous ${unit}`} disabled={!ready} onClick={() => go(true)} />
            <span aria-hidden="true">{unit}</span>
            <Button quiet icon="forward" label={`Next ${unit}`} disabled={!ready} onClick={() => go(false)} />
          </div>
        ))}
        {(selection.value?.stop || run.value?.phase.value === "paused") && (
          <Button
            icon="play"
            title="Go on to the next breakpoint"
            onClick={() => resume(!!selection.value?.stop).catch(report)}
          >
            Continue
          </Button>
        )}
        <p class="legend">
          <span class="interpreted">interpreted</span> <span class="inlined">inlined</span>{" "}
          <span class="compiled">compiled</span>
        </p>
        <Toggle state={showJdk}>JDK</Toggle>
        <Button quiet icon="less" label="Zoom out" disabled={range.to - range.from >= 1} onClick={() => zoom(2)} />
        <Button quiet icon="add" label="Zoom in" onClick={() => zoom(0.5)} />
      </div>
      <div
        class="lanes"
        ref={scroller}
        style={{ height }}
        onScroll={({ currentTarget }) => setScroll(currentTarget.scrollTop)}
      >
        <div style={{ height: Math.max(AXIS + LANE * lanes.lanes.length + 4, height) }}>
          <canvas
            style={{ width, height }}
            tabindex={0}
            role="slider"
            aria-label="Event"
            aria-valuemin={0}
            aria-valuemax={lanes.marks.length}
            aria-valuenow={Math.min(rank + 1, lanes.marks.length)}
            aria-valuetext={event && explain(event)[0]}
            onKeyDown={(key) => {
              const end = { Home: lanes.marks[0], End: lanes.marks.at(-1) }[key.key];
              if (end) reveal(end.index);
              else if (key.key === "ArrowLeft" || key.key === "ArrowRight") stepByEvent(key.key === "ArrowLeft");
              else return;
              key.preventDefault();
            }}
            onClick={(click) => {
              const mark = markAt(click);
              if (mark) return reveal(mark.index);
              if (!ready || click.offsetX < namesWidth(view)) return;
              const moment = { step: stepAt(lanes, clamp(placeAt(view, click.offsetX), 0, 1)), operations: 0 };
              travel({ to: "moment", moment }).catch(report);
            }}
            onMouseMove={(move) => {
              const under = run.value?.story.events[markAt(move)?.index ?? -1];
              move.currentTarget.title = under ? explain(under)[0] : "";
              move.currentTarget.style.cursor = under ? "pointer" : "";
            }}
            onWheel={(wheel) => {
              const size = range.to - range.from;
              if (wheel.ctrlKey || wheel.metaKey) zoom(Math.exp(wheel.deltaY / 200), placeAt(view, wheel.offsetX));
              else if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY))
                show(range.from + (size * wheel.deltaX) / width, size);
              else return;
              wheel.preventDefault();
            }}
          />
        </div>
      </div>
    </section>
  );
}
