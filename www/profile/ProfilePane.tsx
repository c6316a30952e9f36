/** Why is my program slow? The flame graph, the costliest lines, and what there is to know about one of them. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { earlierVersions } from "../app/profiling.ts";
import { pickedSource, pickSource } from "../app/selection.ts";
import { suggestMethods } from "../app/session.ts";
import { comparedWith, EARLIER_SOURCE, pane } from "../app/state.ts";
import { measured, shownStep } from "../app/views.ts";
import { viewOf } from "../drawing/geometry.ts";
import { methodKey } from "../run/identity.ts";
import { inLibrary, type Measure, percent, profilingOf, type Totals } from "../run/profile.ts";
import type { Run } from "../run/run.ts";
import { useRoom } from "../shell/hooks.ts";
import { Empty, Tabs } from "../shell/parts.tsx";
import { same } from "../store/program.ts";
import { boxesOf, FlameGraph, heightOf, Legend, ROW } from "./FlameGraph.tsx";
import { type Flame, flamesOf, isWithin, WHOLE } from "./flames.ts";
import { type HotLine, HotLines } from "./HotLines.tsx";
import { LineFacts } from "./LineFacts.tsx";
import { gainText, spenderShares } from "./words.ts";

const MEASURES: [Measure, string, string][] = [
  ["steps", "Steps", "Where the run's time went"],
  ["bytes", "Allocation", "Where the run's objects were allocated, in bytes"],
];

export function ProfilePane({ run }: { run: Run }) {
  const profiling = profilingOf(run);
  const [totals, progress, error] = [profiling.totals.value, profiling.progress.value, profiling.error.value];
  const soFar =
    progress === undefined ? undefined : `Profiling: ${Math.floor((100 * progress) / run.cost.value)}% done`;
  if (error || !totals) {
    return (
      <div aria-busy={!!soFar}>
        <Empty>{error ?? soFar ?? "This run has taken no steps."}</Empty>
      </div>
    );
  }
  const pickMeasure = (measure: Measure) => {
    measured.value = measure;
  };
  return (
    <>
      <div class="views" aria-busy={!!soFar}>
        <Tabs label="What is measured" tabs={MEASURES} current={measured.value} onPick={pickMeasure} />
        {soFar ? (
          <span class="text-compile">{`${soFar}. This is only the start of the run.`}</span>
        ) : (
          <Gain run={run} />
        )}
      </div>
      <Findings run={run} totals={totals} measure={measured.value} />
    </>
  );
}

/** What the last edit has gained, if nothing but the source has changed. */
function Gain({ run }: { run: Run }) {
  const { before } = earlierVersions(run);
  const isFair = before && same({ ...before.program, files: [] }, { ...run.program, files: [] });
  if (!isFair || run.status.value?.status !== "exited") return null;
  const compare = () => {
    [comparedWith.value, pane.value] = [EARLIER_SOURCE.before, "compare"];
  };
  return (
    <button type="button" class="link gain" title="Compare the two versions" onClick={compare}>
      {`${gainText(run.cost.value, before.cost)} before your edit`}
    </button>
  );
}

function Findings({ run, totals, measure }: { run: Run; totals: Totals; measure: Measure }) {
  const [surface, room] = useRoom<HTMLElement>();
  const [focused, setFocused] = useState(WHOLE);
  const flames = useMemo(() => flamesOf(totals, measure), [totals, measure]);
  const lines = useMemo(
    () => totals.lines.filter((line) => line[measure] > 0).sort((left, right) => right[measure] - left[measure]),
    [totals, measure],
  );
  // A line with a lambda on it belongs to two methods.
  const [preferred, setPreferred] = useState<string | undefined>(undefined);
  const place = pickedSource.value;
  const candidates = place
    ? lines.filter(({ method, line }) => method.path === place.path && line === place.line)
    : lines;
  const picked = (place && candidates.find(({ method }) => methodKey(method) === preferred)) ?? candidates[0];
  const suggest = ({ method, shares }: HotLine) =>
    suggestMethods([
      method,
      ...inLibrary(totals.profile, shares)
        .slice(0, 1)
        .map((callee) => callee.method),
    ]);
  const pick = (line: HotLine | undefined) => {
    if (!line) return;
    setPreferred(methodKey(line.method));
    suggest(line);
    pickSource({ path: line.method.path ?? undefined, line: line.line });
  };
  useEffect(() => {
    if (!totals.isWhole || pickedSource.value || !lines[0]) return;
    if (!shownStep.value?.step.event) suggest(lines[0]);
    pickedSource.value = { path: lines[0].method.path ?? undefined, line: lines[0].line };
  }, [totals]);

  const byStack = useMemo(() => new Map(flames.map((flame) => [flame.stack, flame])), [flames]);
  const open = (flame: Flame) => {
    setFocused(flame.stack);
    const within = ({ shares }: HotLine) =>
      shares.reduce((sum, share) => sum + (isWithin(byStack.get(share.stack), flame) ? share[measure] : 0), 0);
    // A box of the program's own leads to a line of that method, and one of the library's to the line that pays for it.
    const own = lines.filter(({ method }) => method === flame.method);
    const scored = (own.length > 0 ? own : lines).map((line) => ({ line, score: within(line) }));
    pick(scored.filter(({ score }) => score > 0).sort((left, right) => right.score - left.score)[0]?.line);
  };

  const width = room.width / room.type;
  const boxes = useMemo(() => boxesOf(flames, byStack.get(focused) ?? flames[0], width), [flames, focused, width]);
  const figures = useMemo(() => Object.fromEntries(spenderShares(totals.profile.shares, measure)), [totals, measure]);
  const lit = new Set(picked?.shares.map(({ stack }) => stack));
  const outside = totals[measure] - lines.reduce((sum, line) => sum + line[measure], 0);
  return (
    <div class="profile">
      <section class="surface flames" ref={surface} aria-label="Flame graph">
        <svg
          class="drawing"
          role="group"
          aria-label="Each method under its caller"
          {...viewOf({ width, height: heightOf(boxes) + ROW + 2, scale: room.type })}
        >
          <Legend y={0} figures={figures} />
          <FlameGraph
            boxes={boxes}
            names={run.log.names}
            measure={measure}
            y={ROW + 2}
            title={run.phase.value === "ended" && totals.isWhole ? "The whole run:" : "The run so far:"}
            isLit={({ stack }) => lit.has(stack)}
            onPick={open}
          />
        </svg>
      </section>
      <HotLines run={run} lines={lines} totals={totals} measure={measure} picked={picked} onPick={pick}>
        {outside > 0 &&
          `${percent(outside, totals[measure])} belongs to no line of yours: starting, exiting, and the library's own threads. `}
        {totals.profile.folded &&
          "The stacks were too deep or too many to keep apart, so some methods are not drawn under all their callers."}
      </HotLines>
      <aside class="facts" tabindex={0} aria-label="Details">
        {picked ? (
          <LineFacts run={run} totals={totals} line={picked} />
        ) : (
          <p>{`${place?.line ? `Line ${place.line}` : "The program's own code"} ${measure === "steps" ? "took no steps" : "allocated nothing"}.`}</p>
        )}
      </aside>
    </div>
  );
}
