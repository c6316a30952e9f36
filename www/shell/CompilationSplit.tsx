/** A picture of one compilation's events, the details of the selected one beside it, and the picker below. */
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { selectedEvent } from "../app/selection.ts";
import type { Compilation, EventLog } from "../run/event-log.ts";
import { CompilationPicker } from "./CompilationPicker.tsx";
import { type Room, scrollTo, useRoom } from "./hooks.ts";

interface Props {
  log: EventLog;
  compilation: Compilation;
  label: string;
  draw: (room: Room) => ComponentChildren;
  /** The details. */
  children: ComponentChildren;
}

export function CompilationSplit({ log, compilation, label, draw, children }: Props) {
  const [surface, room] = useRoom<HTMLElement>();
  useEffect(() => scrollTo(surface.current, ".site.selected"), [selectedEvent.value, room]);
  return (
    <>
      <div class="split">
        <section class="surface" ref={surface} aria-label={label}>
          {draw(room)}
        </section>
        <aside class="facts" tabindex={0} aria-label="Details">
          {children}
        </aside>
      </div>
      <div class="toolbar footer">
        <CompilationPicker log={log} current={compilation} />
      </div>
    </>
  );
}
