import { useEffect } from "preact/hooks";
import { selectedCompilation, selectedEvent, selection } from "../app/selection.ts";
import type { Compilation, EventLog } from "../run/event-log.ts";
import { CompilationPicker } from "../shell/CompilationPicker.tsx";
import { scrollTo, useRoom } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import { CompilationFacts, SiteFacts } from "./InliningFacts.tsx";
import { InliningTree } from "./InliningTree.tsx";

export function InliningPane({ log }: { log: EventLog }) {
  const compilation = selectedCompilation.value;
  return compilation ? (
    <Inlining log={log} compilation={compilation} />
  ) : (
    <Empty>
      None of the program's methods has been compiled. A method needs some thousands of calls, or a long loop.
    </Empty>
  );
}

function Inlining({ log, compilation }: { log: EventLog; compilation: Compilation }) {
  const [surface, room] = useRoom<HTMLElement>();
  const [event, { names }] = [selectedEvent.value, log];
  useEffect(() => scrollTo(surface.current, ".site.selected"), [event, room]);
  return (
    <>
      <div class="split">
        <section class="surface" ref={surface} aria-label="Inlining tree">
          <InliningTree compilation={compilation} names={names} selected={selection.value?.event} room={room} />
        </section>
        <aside class="facts" tabindex={0} aria-label="Details">
          {event?.kind === "inline" ? (
            <SiteFacts site={event} log={log} />
          ) : (
            <CompilationFacts compilation={compilation} names={names} />
          )}
        </aside>
      </div>
      <div class="toolbar footer">
        <CompilationPicker log={log} current={compilation} />
      </div>
    </>
  );
}
