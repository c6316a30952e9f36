/** Why a method is still interpreted: its counters against their thresholds, and what its profile has seen. */
import { pickSource, selection } from "../app/selection.ts";
import { clamp, clip, LETTER, viewOf, wrap } from "../drawing/geometry.ts";
import { Prose } from "../glossary/Prose.tsx";
import { goalOf, type Selection } from "../run/bookmark.ts";
import { type CodePoint, type MethodId, methodKey, sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import type { Run } from "../run/run.ts";
import { count } from "../run/words.ts";
import { useAsync, useRoom } from "../shell/hooks.ts";
import type { TierCounters } from "../vm.ts";
import "./remarks.css";

const [ROW, NARROWEST, WIDEST, MOST_SITES] = [19, 150, 420, 200];

/** With no `moment`, they are those at the end of the run. */
export function useCounters(run: Run, id: MethodId, moment: Selection | undefined) {
  const { method, descriptor, loader_id } = id;
  const about = [{ method, descriptor, loader_id }, !moment];
  return useAsync(
    () => run.ask<TierCounters | null>("ask_counters", about, moment && goalOf(moment)),
    [run, methodKey(id), moment, run.phase.value],
  );
}

export function describeCounters(counters: TierCounters, name: string, tense: "is" | "was"): string {
  const { compile, refusal, loop_refusal, calls, calls_due, back_edges, back_edges_due, discarded } = counters;
  if (compile !== null) return `${name} has compiled code, from compilation ${compile}, which counts nothing.`;
  if (refusal) return `${name} may not be compiled: ${refusal}.`;
  const outOf = (value: number, due: number, noun: string) =>
    `${value.toLocaleString("en")} of the ${count(due, noun)}`;
  const loops = back_edges_due === null ? "" : `, and ${outOf(back_edges, back_edges_due, "back edge")} that start OSR`;
  return [
    tense === "is" ? `Calls of ${name} run in the interpreter. It has had` : `${name} was never compiled. It had`,
    `${outOf(calls, calls_due ?? 0, "call")} that it needs to be compiled${loops}.`,
    ...(loop_refusal ? [`OSR has been refused: ${loop_refusal}.`] : []),
    ...(discarded ? [`Its code has been discarded ${count(discarded, "time")}, which puts the next off.`] : []),
  ].join(" ");
}

export function MethodCounters({ run, method }: { run: Run; method: MethodId }) {
  const moment = selection.value;
  const { value: counters, error, waiting } = useCounters(run, method, moment);
  const name = run.log.names.method(method);
  if (!counters) {
    const absent = counters === null ? `The class of ${name} has not been loaded at this moment.` : "";
    return (
      <p class="counters muted" aria-busy={waiting}>
        {error ?? absent}
      </p>
    );
  }
  const when = moment ? "At the selected moment" : "At the end of the run";
  return (
    <section class="counters" aria-label="Counters and profile" aria-busy={waiting}>
      <p>
        <Prose text={describeCounters(counters, name, "is")} />
      </p>
      <CountersPicture run={run} method={method} counters={counters} when={when} />
    </section>
  );
}

/** A heading if it has no bar. */
interface Row {
  label: string;
  bar?: { share: number; figure: string };
  point?: CodePoint;
}

function rowsOf(counters: TierCounters, method: MethodId, names: Names, when: string, letters: number): Row[] {
  const against = (label: string, value: number, due: number | null): Row => {
    const figure = [value, ...(due === null ? [] : [due])].map((it) => it.toLocaleString("en")).join(" of ");
    return { label, bar: { share: due === null ? 0 : Math.min(value / (due || 1), 1), figure } };
  };
  const isWaiting = counters.compile === null;
  const rows: Row[] = [{ label: when }, against("calls", counters.calls, isWaiting ? counters.calls_due : null)];
  if (counters.back_edges > 0 || counters.back_edges_due !== null) {
    rows.push(against("back edges", counters.back_edges, counters.back_edges_due));
  }
  const reached = counters.sites.filter(({ outcomes }) => outcomes.some((it) => it.count > 0));
  for (const { bci, line, what, outcomes } of reached.slice(0, MOST_SITES)) {
    const point = { ...method, source_file: counters.source_file, bci, line };
    const total = outcomes.reduce((sum, it) => sum + it.count, 0);
    rows.push({ label: [names.line(point), `bci ${bci}: ${what}`].filter(Boolean).join(", "), point });
    for (const { label, loader_id, count: seen } of outcomes) {
      const bar = { share: seen / total, figure: seen.toLocaleString("en") };
      rows.push({ label: loader_id === null ? label : names.class(label, loader_id), bar, point });
    }
  }
  const unreached = counters.sites.length - reached.length;
  const notes = [
    !counters.is_profiled && "Its branches and receivers are not being counted.",
    reached.length > MOST_SITES && `${reached.length - MOST_SITES} more are not shown.`,
    unreached > 0 && `Not reached: ${count(unreached, "branch or call", "branches and calls")}.`,
  ];
  rows.push(...notes.flatMap((note) => wrap(note || "", letters)).map((label) => ({ label })));
  return rows;
}

export function CountersPicture(props: { run: Run; method: MethodId; counters: TierCounters; when: string }) {
  const [holder, room] = useRoom<HTMLDivElement>();
  const width = clamp(room.width / room.type, NARROWEST, WIDEST);
  const rows = rowsOf(props.counters, props.method, props.run.log.names, props.when, width / LETTER);
  return (
    <div ref={holder}>
      <svg
        class="drawing counts"
        {...viewOf({ width, height: rows.length * ROW + 6, scale: room.type })}
        role="img"
        aria-label={rows.map(({ label, bar }) => (bar ? `${label}: ${bar.figure}` : label)).join("; ")}
      >
        {rows.map(({ label, bar, point }, at) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: each heading names its line, so the click is only a short cut
          <g
            key={at}
            class={point ? "placed" : ""}
            transform={`translate(0 ${at * ROW})`}
            onClick={() => pickSource(point && sourcePositionOf(point))}
          >
            <text class={bar ? "" : "column-title"} y={13}>
              {clip(label, width / LETTER - (bar ? bar.figure.length + 1 : 0))}
            </text>
            {bar && (
              <>
                <rect class="track" y={16} width={width} height={3} />
                <rect class="filled" y={16} width={width * bar.share} height={3} />
                <text x={width} y={13} text-anchor="end">
                  {bar.figure}
                </text>
              </>
            )}
          </g>
        ))}
      </svg>
    </div>
  );
}
