/** Why one line is as slow as it is: the likeliest reasons first, each of which leads to its detail. */
import { useMemo } from "preact/hooks";
import { reveal } from "../app/session.ts";
import { Prose } from "../glossary/Prose.tsx";
import { holdsMethod } from "../run/event-log.ts";
import { type MethodId, methodKey } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { compilationName, count, listed, topicName } from "../run/words.ts";
import { type Finding, finalCompilations, findingsAt, type Remark, thingKey } from "./findings.ts";
import { CountersPicture, describeCounters, useCounters } from "./MethodCounters.tsx";
import "./remarks.css";

const [SHOWN_AT_FIRST, MOST_LISTED] = [3, 100];

interface Props {
  run: Run;
  path: string;
  line: number;
  method: MethodId;
  /** The methods of the class library that the line's steps went to, each with its share of them. */
  library?: { method: MethodId; share: number }[];
}

export function AboutLine({ run, path, line, method, library = [] }: Props) {
  const shares = new Map(library.map((it) => [methodKey(it.method), it.share]));
  const [{ log }, key] = [run, methodKey(method)];
  const { findings, optimised, holders } = useMemo(() => {
    const holders = finalCompilations(log).filter((it) => holdsMethod(it, method));
    return { ...findingsAt(log, path, line, shares), holders };
  }, [log, log.revision.value, path, line, key, String([...shares])]);
  const [latest] = holders;
  const isCut = log.isTruncated() || holders.some(({ event, remarks }) => remarks.length < event.remarks);
  const rest = findings.slice(SHOWN_AT_FIRST);
  return (
    <div class="about-line">
      {latest && findings.length === 0 && (
        <p>
          <Prose text="Compiled code keeps no allocation, range check, lock or real call from this line. Its cost comes from how often it runs, and from its runs in the interpreter." />
        </p>
      )}
      <Findings all={findings.slice(0, SHOWN_AT_FIRST)} />
      {rest.length > 0 && (
        <details>
          <summary>{`${count(rest.length, "more finding")}`}</summary>
          <Findings all={rest.slice(0, MOST_LISTED)} />
          {rest.length > MOST_LISTED && <p class="muted">{`And ${rest.length - MOST_LISTED} more.`}</p>}
        </details>
      )}
      {!latest && library.some((it) => it.method.method.startsWith("java.lang.StringConcatHelper")) && (
        <p>
          This line joins strings with +, which makes a new string and copies both parts each time.{" "}
          <b>In a loop, append to one StringBuilder.</b>
        </p>
      )}
      {!latest && <NeverCompiled run={run} method={method} />}
      {latest && (
        <p class="muted">
          <Optimised remarks={optimised} />
          {"This line was last compiled as part of "}
          <button type="button" class="link" onClick={() => reveal(latest.index, "inlining")}>
            {compilationName(latest.event, log.names)}
          </button>
          .
        </p>
      )}
      {isCut && <p class="muted">The record of events was full, so some findings may be missing.</p>}
    </div>
  );
}

function Findings({ all }: { all: Finding[] }) {
  return (
    <ul class="plain">
      {all.map(({ index, glyph, tone, title, why, advice }, at) => (
        <li key={index}>
          <span class={`text-${tone}`} aria-hidden="true">
            {glyph}
          </span>
          <p>
            <button type="button" class="link" onClick={() => reveal(index)}>
              {title}
            </button>{" "}
            <Prose text={why} />{" "}
            {advice && all.findIndex((other) => other.advice === advice) === at && (
              <b>
                <Prose text={advice} />
              </b>
            )}
          </p>
        </li>
      ))}
    </ul>
  );
}

function Optimised({ remarks }: { remarks: Remark[] }) {
  const [first] = remarks;
  if (!first) return null;
  const things = new Map(remarks.map(({ event }) => [thingKey(event), event]));
  const counts = [...Map.groupBy(things.values(), topicName)].map(([topic, all]) => count(all.length, topic));
  return (
    <>
      <button type="button" class="link" onClick={() => reveal(first.index)}>
        {`✓ Optimised here: ${listed(counts)}.`}
      </button>{" "}
    </>
  );
}

function NeverCompiled({ run, method }: { run: Run; method: MethodId }) {
  const { value: counters, error, waiting } = useCounters(run, method, undefined);
  if (waiting || !counters) return <p aria-busy={waiting}>{error}</p>;
  return (
    <>
      <p>
        <Prose text={describeCounters(counters, run.log.names.method(method), "was")} />
      </p>
      <details>
        <summary>Its counters and profile</summary>
        <CountersPicture run={run} method={method} counters={counters} when="At the end of the run" />
      </details>
    </>
  );
}
