/** What became of each allocation, range check, lock and loop in the selected compilation, and why. */
import { selectedCompilation, selectedEvent, selection } from "../app/selection.ts";
import type { Compilation, EventLog } from "../run/event-log.ts";
import type { Run } from "../run/run.ts";
import { CompilationSplit } from "../shell/CompilationSplit.tsx";
import type { Room } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import { MethodCounters } from "./MethodCounters.tsx";
import { RemarkFacts, RemarksSummary } from "./RemarkFacts.tsx";
import { RemarkList } from "./RemarkList.tsx";
import "./remarks.css";

export function RemarksView({ run }: { run: Run }) {
  const [compilation, event, position] = [
    selectedCompilation.value,
    selectedEvent.value,
    selection.value?.stop?.position,
  ];
  // Nothing in a method is optimised while it is interpreted, so there the question is why it has not been compiled.
  const interpreted = event?.kind === "not-compiled" ? event : position?.compile === null && position.activation;
  if (interpreted) {
    return (
      <div class="surface">
        <MethodCounters run={run} method={interpreted} />
      </div>
    );
  }
  if (compilation) return <Remarks log={run.log} compilation={compilation} />;
  return (
    <Empty>
      None of the program's methods has been compiled, so nothing has been optimised. Step to a line to see how near its
      method is.
    </Empty>
  );
}

function Remarks({ log, compilation }: { log: EventLog; compilation: Compilation }) {
  const event = selectedEvent.value;
  const draw = (room: Room) => (
    <RemarkList compilation={compilation} names={log.names} selected={selection.value?.event} room={room} />
  );
  return (
    <CompilationSplit log={log} compilation={compilation} label="Remarks" draw={draw}>
      {event?.kind === "remark" ? (
        <RemarkFacts remark={event} compilation={compilation} log={log} />
      ) : (
        <RemarksSummary compilation={compilation} />
      )}
    </CompilationSplit>
  );
}
