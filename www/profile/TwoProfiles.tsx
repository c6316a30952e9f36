/** Two runs' flame graphs, to one scale, and the steps of each method in both. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { viewOf } from "../drawing/geometry.ts";
import { portableMethod } from "../run/bookmark.ts";
import { isQuickToProfile, profilingOf, type Totals } from "../run/profile.ts";
import type { Run } from "../run/run.ts";
import { useRoom } from "../shell/hooks.ts";
import { Button } from "../shell/parts.tsx";
import { boxesOf, FlameGraph, heightOf, Legend, ROW } from "./FlameGraph.tsx";
import { flamesOf } from "./flames.ts";
import { amountText } from "./words.ts";

const MOST_METHODS = 12;
/** The Profile pane has the rest. */
const MOST_DEPTH = 6;

interface Side {
  run: Run;
  totals: Totals;
}

/** Rows for the table of differences. */
export function TwoProfiles({ runs }: { runs: [Run, Run] }) {
  const [asked, setAsked] = useState<Run | undefined>(undefined);
  const isWanted = asked === runs[1] || runs.every(isQuickToProfile);
  useEffect(() => {
    if (isWanted) for (const run of runs) void profilingOf(run).catchUp();
  }, [...runs, isWanted]);
  if (!isWanted) {
    return (
      <tbody>
        <tr class="group">
          <th colSpan={3} scope="rowgroup">
            Profiles: these runs take a while to profile.{" "}
            <Button onClick={() => setAsked(runs[1])}>Profile both</Button>
          </th>
        </tr>
      </tbody>
    );
  }
  const profilings = runs.map(profilingOf);
  const sides = runs.flatMap((run) => {
    const totals = profilingOf(run).totals.value;
    return totals?.isWhole ? { run, totals } : [];
  });
  const error = profilings.find(({ error }) => error.value)?.error.value;
  const sum = (of: (run: Run) => number) => of(runs[0]) + of(runs[1]);
  const done = sum((run) => profilingOf(run).progress.value ?? profilingOf(run).totals.value?.steps ?? 0);
  const [ours, theirs] = sides;
  const waiting = error ?? `profiling, ${Math.floor((100 * done) / sum(({ cost }) => cost.value))}% done`;
  return (
    <tbody aria-busy={!theirs && !error}>
      <tr class="group">
        <th colSpan={3} scope="rowgroup">
          {theirs ? "Profiles: each method's steps, with those of the library that it calls" : `Profiles: ${waiting}`}
        </th>
      </tr>
      {ours && theirs && <Rows sides={[ours, theirs]} />}
    </tbody>
  );
}

function Rows({ sides }: { sides: [Side, Side] }) {
  const rows = new Map<string, { name: string; amounts: number[] }>();
  for (const [index, { run, totals }] of sides.entries()) {
    for (const { method, steps } of totals.methods) {
      // An edit may well change a method's parameters, so overloads count as one.
      const id = { ...method, descriptor: "" };
      const key = `${method.loader_id} ${portableMethod(id, run.log.names)}`;
      const row = rows.get(key) ?? { name: run.log.names.method(method).replace(/\(.*\)/, ""), amounts: [0, 0] };
      row.amounts[index] = (row.amounts[index] ?? 0) + steps;
      rows.set(key, row);
    }
  }
  const costliest = [...rows].sort(([, left], [, right]) => Math.max(...right.amounts) - Math.max(...left.amounts));
  const allocated = { name: "Bytes allocated, in all", amounts: sides.map(({ totals }) => totals.bytes) };
  return (
    <>
      <tr>
        <td colSpan={3} class="two-flames">
          <Flames sides={sides} />
        </td>
      </tr>
      {[...costliest.slice(0, MOST_METHODS), ["", allocated] as const].map(([key, { name, amounts }]) => {
        const [first = 0, second = 0] = amounts;
        return (
          <tr key={key} class={first === second ? "same" : ""}>
            <th scope="row">{name}</th>
            <td>{first ? first.toLocaleString("en") : "–"}</td>
            <td>
              {second ? second.toLocaleString("en") : "–"}{" "}
              {first > 0 && second > 0 && first !== second && <small>× {(second / first).toPrecision(3)}</small>}
            </td>
          </tr>
        );
      })}
      {rows.size > MOST_METHODS && (
        <tr>
          <td colSpan={3} class="muted">{`These are the ${MOST_METHODS} costliest of ${rows.size} methods.`}</td>
        </tr>
      )}
    </>
  );
}

function Flames({ sides }: { sides: [Side, Side] }) {
  const [holder, room] = useRoom<HTMLDivElement>();
  const [width, longest] = [room.width / room.type, Math.max(...sides.map(({ totals }) => totals.steps))];
  const flames = useMemo(
    () => sides.map(({ totals }) => flamesOf(totals, "steps").filter(({ depth }) => depth <= MOST_DEPTH)),
    sides.map(({ totals }) => totals),
  );
  let end = ROW + 2;
  const graphs = sides.map(({ run, totals }, index) => {
    const all = flames[index] ?? [];
    const [y, boxes] = [end, boxesOf(all, all[0], Math.max((width * totals.steps) / longest, 2))];
    end += heightOf(boxes) + ROW + 4;
    const heading = `${index ? "The other" : "This run"}: ${amountText(totals.steps, "steps")}`;
    return (
      <g key={index ? "theirs" : "ours"}>
        <text class="column-title" y={y + 12}>
          {heading}
        </text>
        <FlameGraph boxes={boxes} names={run.log.names} measure="steps" y={y + ROW} title="All" />
      </g>
    );
  });
  return (
    <div ref={holder}>
      <svg
        class="drawing"
        role="img"
        aria-label={`Both flame graphs, to one scale and ${MOST_DEPTH} calls deep`}
        {...viewOf({ width, height: end, scale: room.type })}
      >
        <Legend y={0} />
        {graphs}
      </svg>
    </div>
  );
}
