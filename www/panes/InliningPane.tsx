import { selectedCompilation, selectedEvent, selection } from "../app/selection.ts";
import type { Compilation, EventLog } from "../run/event-log.ts";
import { CompilationSplit } from "../shell/CompilationSplit.tsx";
import type { Room } from "../shell/hooks.ts";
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
  const [event, { names }] = [selectedEvent.value, log];
  const draw = (room: Room) => (
    <InliningTree compilation={compilation} names={names} selected={selection.value?.event} room={room} />
  );
  return (
    <CompilationSplit log={log} compilation={compilation} label="Inlining tree" draw={draw}>
      {event?.kind === "inline" ? (
        <SiteFacts site={event} log={log} />
      ) : (
        <CompilationFacts compilation={compilation} names={names} />
      )}
    </CompilationSplit>
  );
}
