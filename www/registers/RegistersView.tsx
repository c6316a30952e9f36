/** "Where did my variable go?" The selected compilation's values, against its registers and spill slots. */
import "./registers.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { runTuned } from "../app/retuning.ts";
import { pickSource, selectedCompilation, selectedSource, selection } from "../app/selection.ts";
import { noteLack, shownStep } from "../app/views.ts";
import type { Compilation } from "../run/event-log.ts";
import { sourcePositionOf } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { REGISTER_LIMIT } from "../run/tuning.ts";
import { compilationName } from "../run/words.ts";
import { CompilationPicker } from "../shell/CompilationPicker.tsx";
import { scrollTo, useAsync, useRoom } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import type { RegisterChart } from "../vm.ts";
import { type Chart, definitionOf, nextOperation, type Picked, withOwners } from "./chart.ts";
import { RangeChart } from "./RangeChart.tsx";
import { Explanation, Variables } from "./RegisterFacts.tsx";

const LIMITS = [8, 6, 4, 3, 2, 1, 0];

export function RegistersView({ run }: { run: Run }) {
  const compilation = selectedCompilation.value;
  const { value, error, waiting } = useAsync(async () => {
    if (!compilation) return undefined;
    const { index, event } = compilation;
    return withOwners(await run.ask<RegisterChart>("ask_registers", event.id, { to: "event", index }));
  }, [run, compilation]);
  if (!compilation) return <Empty>Nothing was compiled. Frames shows where the interpreter keeps its variables.</Empty>;
  return (
    <>
      {value && !waiting ? (
        <Charted key={compilation} run={run} compilation={compilation} chart={value} />
      ) : (
        <div class="spacer" aria-busy={waiting}>
          <Empty>{waiting ? "Going back to that compilation…" : error}</Empty>
        </div>
      )}
      <div class="toolbar footer">
        <CompilationPicker log={run.log} current={compilation} />
        {value && <Limit limit={value.register_limit} />}
      </div>
    </>
  );
}

function Limit({ limit }: { limit: number | null }) {
  const limits = limit === null || LIMITS.includes(limit) ? LIMITS : [limit, ...LIMITS].sort((a, b) => b - a);
  return (
    <label class="register-limit">
      Run with
      <select
        aria-label="Registers of each kind"
        value={limit ?? ""}
        onChange={({ currentTarget: { value } }) => runTuned(REGISTER_LIMIT, value ? Number(value) : undefined)}
      >
        <option value="">all registers</option>
        {limits.map((each) => (
          <option key={each} value={each}>{`${each} of each kind`}</option>
        ))}
      </select>
    </label>
  );
}

/** Scrolls sideways until one of these is in view, clear of the rows' labels. */
function bringIn(surface: HTMLElement | null, selector: string): void {
  const box = surface?.getBoundingClientRect();
  const found = [...(surface?.querySelectorAll(selector) ?? [])].map((each) => each.getBoundingClientRect());
  if (!surface || !box || !found[0]) return;
  const margin = box.width / 5;
  if (found.some(({ left, right }) => right > box.left + margin && left < box.right - margin / 2)) return;
  surface.scrollLeft += found[0].left - box.left - 2 * margin;
}

function Charted({ run, compilation, chart }: { run: Run; compilation: Compilation; chart: Chart }) {
  const [surface, room] = useRoom<HTMLElement>();
  const facts = useRef<HTMLElement>(null);
  const [picked, setPicked] = useState<Picked>();
  const [scrolled, setScrolled] = useState(0);
  const [{ names }, position] = [run.log, selection.value?.stop?.position];
  const next = nextOperation(chart, position?.compile === compilation.event.id ? position : undefined);

  useEffect(() => bringIn(surface.current, ".line.lit"), [selectedSource.value]);
  useEffect(() => bringIn(surface.current, ".next"), [next]);
  useEffect(() => {
    bringIn(surface.current, ".range.picked");
    scrollTo(surface.current, ".range.picked");
  }, [picked]);

  const pick = (chosen: Picked) => {
    const range = chart.ranges[chosen.range ?? -1];
    const at = range ? definitionOf(chart, range)?.at : chart.variables[chosen.variable ?? -1]?.at;
    setPicked(chosen);
    pickSource(at ? sourcePositionOf(at) : undefined);
    // The link that was pressed may be about to go, and would take the keyboard's focus with it.
    if (facts.current?.querySelector(".explanation :focus")) surface.current?.focus();
  };
  useEffect(() => {
    const { variable: wanted, source } = shownStep.value?.step ?? {};
    if (!wanted) return;
    const named = [...chart.variables.entries()].filter(([, { name }]) => name === wanted);
    const [variable] = named.find(([, { at }]) => !at.jdk) ?? named[0] ?? [];
    if (variable === undefined) noteLack("variable", `This compilation has no variable ${wanted}.`);
    else (source ? setPicked : pick)({ variable });
  }, []);
  const moveAmongRanges = (key: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key.key];
    if (!by) return;
    key.preventDefault();
    const order = [...chart.ranges.entries()].sort(([, a], [, b]) => a.defined - b.defined).map(([index]) => index);
    const range = order[order.indexOf(picked?.range ?? -1) + by];
    if (range !== undefined) pick({ range });
  };
  const shared = { chart, names, picked };
  return (
    <div class="split with-registers">
      <section
        class="surface"
        ref={surface}
        tabindex={0}
        aria-label="Live ranges"
        onKeyDown={moveAmongRanges}
        onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollLeft)}
      >
        <RangeChart
          {...shared}
          title={`The live ranges of ${compilationName(compilation.event, names)}`}
          room={room}
          next={next}
          scrolled={scrolled}
          onPick={(range) => pick({ range })}
        />
      </section>
      <aside class="facts" ref={facts} tabindex={0} aria-label="Variables">
        <Explanation {...shared} next={next} onPick={pick} />
        <Variables {...shared} onPick={pick} />
      </aside>
    </div>
  );
}
