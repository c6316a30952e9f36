import { useEffect, useState } from "preact/hooks";
import { run, selection } from "../app/selection.ts";
import { resume, stepBy } from "../app/session.ts";
import { showJdk } from "../app/state.ts";
import { showings } from "../app/views.ts";
import { clamp } from "../drawing/geometry.ts";
import { Button, Toggle } from "../shell/parts.tsx";
import { LanesView } from "./LanesView.tsx";
import { cursor, lanes, stepByEvent } from "./model.ts";

const WHOLE_RUN = { from: 0, to: 1 };

const STEPS = [
  ["event", stepByEvent],
  ["line", (backwards: boolean) => stepBy("line", backwards)],
  ["bytecode", (backwards: boolean) => stepBy("bytecode", backwards)],
] as const;

export function Timeline() {
  const [range, setRange] = useState(WHOLE_RUN);
  const [current, stop, { at }] = [run.value, selection.value?.stop, cursor.value];
  const size = range.to - range.from;

  const show = (from: number, wanted = size) => {
    const start = clamp(from, 0, 1 - wanted);
    setRange({ from: start, to: start + wanted });
  };
  const zoom = (factor: number, about = at ?? range.from + size / 2) => {
    const wanted = clamp(size * factor, 1e-5, 1);
    show(about - clamp((about - range.from) / size, 0, 1) * wanted, wanted);
  };
  useEffect(() => setRange(WHOLE_RUN), [current, showings.value]);
  useEffect(() => {
    if (at !== undefined && (at < range.from || at > range.to)) show(at - size / 2);
  }, [selection.value]);

  const isEmpty = lanes.value.marks.length === 0;
  const canGoOn = !current?.isBusy() && (stop ? !stop.ended : current?.phase.value === "paused");
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="toolbar">
        {STEPS.map(([unit, go]) => (
          <div key={unit} class="stepper">
            <Button quiet icon="back" label={`Previous ${unit}`} disabled={isEmpty} onClick={() => go(true)} />
            <span aria-hidden="true">{unit}</span>
            <Button quiet icon="forward" label={`Next ${unit}`} disabled={isEmpty} onClick={() => go(false)} />
          </div>
        ))}
        <Button icon="play" title="Go on to the next breakpoint" disabled={!canGoOn} onClick={() => resume(stop)}>
          Continue
        </Button>
        <p class="legend">
          <span class="interpreted">interpreted</span> <span class="inlined">inlined</span>{" "}
          <span class="compiled">compiled</span>
        </p>
        <Toggle state={showJdk}>JDK</Toggle>
        <Button quiet icon="less" label="Zoom out" disabled={size >= 1} onClick={() => zoom(2)} />
        <Button quiet icon="add" label="Zoom in" onClick={() => zoom(0.5)} />
      </div>
      <LanesView range={range} onZoom={zoom} onPan={(share) => show(range.from + size * share)} />
    </section>
  );
}
