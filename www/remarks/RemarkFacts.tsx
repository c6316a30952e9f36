/** What lies behind one remark, or a count of them all. */
import { pickSource } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import { Prose } from "../glossary/Prose.tsx";
import type { Compilation, EventLog } from "../run/event-log.ts";
import { type CodePoint, calleeOf, sourcePositionOf } from "../run/identity.ts";
import { atLine, compilationName, count, topicName } from "../run/words.ts";
import type { EventOf } from "../vm.ts";
import { thingKey } from "./findings.ts";

const MOST_LISTED = 50;

export function RemarksSummary({ compilation: { event, remarks } }: { compilation: Compilation }) {
  const byTopic = Map.groupBy(remarks, (it) => topicName(it.event));
  const missing = event.remarks - remarks.length;
  return (
    <>
      <h3>This compilation</h3>
      <ul>
        {[...byTopic].map(([topic, all]) => (
          <li key={topic}>
            <Prose text={`${all.filter((it) => it.event.done).length} of ${count(all.length, topic)} optimised`} />
          </li>
        ))}
      </ul>
      <p>
        {event.remarks === 0 && <Prose text="It has no allocation, range check, lock or loop." />}
        {remarks.length > 0 && "Pick a remark to see what you could change."}
        {missing > 0 && ` The record of events had no room for ${count(missing, "remark")}.`}
      </p>
    </>
  );
}

interface Props {
  remark: EventOf<"remark">;
  compilation: Compilation;
  log: EventLog;
}

export function RemarkFacts({ remark, compilation, log }: Props) {
  const [{ advice, blame, own, own_blame }, { names }] = [remark, log];
  const call = compilation.sites.find(
    ({ event }) => !event.inlined && event.parent === blame?.site && event.bci === blame.bci,
  );
  const key = thingKey(remark);
  const elsewhere = [...log.compilations.values()].flatMap((other) => {
    const same = other !== compilation && other.remarks.find(({ event }) => thingKey(event) === key);
    return same ? { ...same, name: compilationName(other.event, names) } : [];
  });
  const Place = ({ point, inside }: { point: CodePoint | null; inside: CodePoint }) => (
    <>
      {point && (
        <button type="button" class="link" onClick={() => pickSource(sourcePositionOf(point))}>
          {names.method(point) + atLine(point, names)}
        </button>
      )}
      {point?.method !== inside.method && (
        <p class="muted">{`${point ? "It leads to " : ""}${names.method(inside)}${atLine(inside, names)}.`}</p>
      )}
    </>
  );
  return (
    <>
      <h3>What you could change</h3>
      <p>
        <Prose text={advice ?? (remark.done ? "Nothing needs to change." : "Nothing here is worth changing.")} />
      </p>
      <h3>Where it is written</h3>
      <Place point={own} inside={remark} />
      {blame && <h3>{remark.done ? "Thanks to" : "The place to blame"}</h3>}
      {blame && <Place point={own_blame} inside={blame} />}
      {call && (
        <p>
          <button type="button" class="link" onClick={() => reveal(call.index, "inlining")}>
            {`Why was ${names.method(calleeOf(call.event))} not inlined?`}
          </button>
        </p>
      )}
      {elsewhere.length > 0 && <h3>In other compilations</h3>}
      <ul class="plain">
        {elsewhere.slice(0, MOST_LISTED).map(({ index, event, name }) => (
          <li key={index}>
            <button type="button" class="link" onClick={() => reveal(index)}>
              {`${event.done ? "✓ Optimised" : "✕ Not optimised"} in ${name}`}
            </button>
          </li>
        ))}
      </ul>
      {elsewhere.length > MOST_LISTED && <p class="muted">{`And ${elsewhere.length - MOST_LISTED} more.`}</p>}
    </>
  );
}
