/** The size of each generation over the run, and the cause of the selected collection. */
import { useMemo } from "preact/hooks";
import { selectedEvent, selection } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import { clamp, viewOf } from "../drawing/geometry.ts";
import { Prose } from "../glossary/Prose.tsx";
import type { Run } from "../run/run.ts";
import { count } from "../run/words.ts";
import { useAsync, useRoom } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import type { EventOf, HeapUse } from "../vm.ts";
import { generation, generationTone, size } from "./labels.ts";
import { type Collection, collections, neighbour, selectedRank } from "./moments.ts";

const [LEFT, RIGHT, TITLE, MARKS, AXIS] = [76, 14, 18, 26, 16];
const [LOWEST, HIGHEST] = [130, 420];
const STEPS = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

type Sample = Pick<HeapUse, "step" | "young" | "old">;

function describe({ cause, major, bytes_before, bytes_after, young_before, major_at }: EventOf<"collection">): string {
  const old = bytes_before - young_before;
  const why = {
    "young-full": `the young generation (the nursery) was full, with ${size(young_before)} in it`,
    "old-grown": `the old generation had grown to ${size(old)}, past its threshold of ${size(major_at)}`,
    requested: "the program called System.gc()",
    "heap-full": "a new object did not fit within the heap's limit (-Xmx)",
  }[cause];
  const kept = major ? `kept ${size(bytes_after)}` : `promoted ${size(bytes_after - old)} to the old generation`;
  return `This ${major ? "major" : "minor"} collection ran because ${why}. It ${kept}, and freed ${size(bytes_before - bytes_after)}.`;
}

function summary(all: Collection[], unrecorded: number): string {
  if (all.length + unrecorded === 0) {
    return "The collector has not run, because the young generation has not filled up. To provoke collections, make it smaller: put -Xmn64k in Settings › More flags.";
  }
  const majors = all.filter(({ event }) => event.major).length;
  const counts = `${count(all.length - majors, "minor collection")} and ${count(majors, "major one")}`;
  return all.length > 0 ? `The chart has ${counts}. Click one to see why it ran.` : "";
}

/** The heap is measured on either side of each collection, and at the two ends of the run. */
function samplesOf(all: Collection[], [start, end]: [HeapUse, HeapUse]): Sample[] {
  const samples: Sample[] = [start];
  for (const { event } of all) {
    const { step, young_before, bytes_before, bytes_after } = event;
    samples.push({ step, young: young_before, old: bytes_before - young_before }, { step, young: 0, old: bytes_after });
  }
  return end.collections === all.length ? [...samples, end] : samples;
}

/** Of the samples that share a column of the chart, only the first, the highest and the last are drawn. */
function areaOf(points: (readonly [x: number, y: number])[], foot: number): string {
  const columns = new Map<number, [number, number, number]>();
  for (const [x, y] of points) {
    const [first, top] = columns.get(Math.round(x)) ?? [y, y];
    columns.set(Math.round(x), [first, Math.min(top, y), y]);
  }
  const edge = [...columns].map(([x, heights]) => heights.map((y) => `L${x} ${y.toFixed(1)}`).join(""));
  return `M${LEFT} ${foot}${edge.join("")}V${foot}z`;
}

/** Round numbers of steps, from 0 to nearly the run's cost. */
function ticksOf(cost: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(cost));
  const gap = Math.max([0.5, 1, 2].map((times) => times * unit).find((each) => cost / each <= 6) ?? unit, 1);
  return Array.from({ length: Math.floor((cost * 0.98) / gap) + 1 }, (_, index) => index * gap);
}

function layOut(all: Collection[], use: [HeapUse, HeapUse], cost: number, width: number, height: number) {
  const samples = samplesOf(all, use);
  const xOf = (step: number) => LEFT + ((width - LEFT - RIGHT) * step) / cost;
  const band = (height - MARKS - AXIS) / 2;
  const strips = [true, false].map((young, index) => {
    const [top, foot] = [index * band + TITLE, (index + 1) * band];
    const bytes = (sample: Sample) => (young ? sample.young : sample.old);
    const most = samples.reduce((highest, sample) => Math.max(highest, bytes(sample)), 0);
    const points = samples.map((it) => [xOf(it.step), foot - ((foot - top) * bytes(it)) / (most || 1)] as const);
    return { young, top, foot, most, area: areaOf(points, foot) };
  });
  const marks = (major: boolean) => {
    const places = new Set(
      all.filter(({ event }) => event.major === major).map(({ event }) => Math.round(xOf(event.step))),
    );
    return [...places].map((x) => `M${x} ${2 * band + (major ? 16 : 5)}v8`).join("");
  };
  return { xOf, strips, minor: marks(false), major: marks(true), foot: 2 * band };
}

const pick = (collection: Collection | undefined) => collection && reveal(collection.index, "heap");

function moveAmongCollections(key: KeyboardEvent): void {
  const all = collections.value;
  const targets: Record<string, Collection | undefined> = {
    ArrowLeft: neighbour(true),
    ArrowRight: neighbour(false),
    Home: all[0],
    End: all.at(-1),
  };
  if (!(key.key in targets)) return;
  key.preventDefault();
  pick(targets[key.key]);
}

function Chart({
  use,
  cost,
  width,
  height,
  scale,
}: {
  use: [HeapUse, HeapUse];
  cost: number;
  width: number;
  height: number;
  scale: number;
}) {
  const [all, rank] = [collections.value, selectedRank.value];
  const { xOf, strips, minor, major, foot } = useMemo(
    () => layOut(all, use, cost, width, height),
    [all, use, cost, width, height],
  );
  const step = selection.value?.stop?.moment.step ?? selectedEvent.value?.step;
  const click = ({ clientX, currentTarget }: MouseEvent & { currentTarget: HTMLElement }) => {
    const x = (clientX - currentTarget.getBoundingClientRect().left) / scale;
    const distance = ({ event }: Collection) => Math.abs(xOf(event.step) - x) - (event.major ? 2 : 0);
    if (all.length > 0) pick(all.reduce((best, next) => (distance(next) < distance(best) ? next : best)));
  };
  return (
    <div
      role="slider"
      tabIndex={0}
      aria-label="Collection"
      aria-valuemin={0}
      aria-valuemax={all.length}
      aria-valuenow={rank + 1}
      onClick={click}
      onKeyDown={moveAmongCollections}
    >
      <svg
        class="drawing heap generations"
        {...viewOf({ width, height, scale })}
        role="img"
        aria-label="The size of each generation over the run"
      >
        {strips.map(({ young, top, foot: bottom, most, area }) => (
          <g key={top} class={generationTone(young)}>
            <text class="column-title" x={LEFT} y={top - 5}>
              {`Bytes in the ${generation(young)} generation`}
            </text>
            <path class="rule" d={`M${LEFT} ${top}H${width - RIGHT}M${LEFT} ${bottom}H${width - RIGHT}`} />
            <path class="area" d={area} />
            <text class="origin" x={LEFT - 5} y={top + 4} text-anchor="end">
              {most > 0 && size(most)}
            </text>
            <text class="origin" x={LEFT - 5} y={bottom} text-anchor="end">
              0
            </text>
          </g>
        ))}
        <text class="origin" x={width - RIGHT} y={TITLE - 5} text-anchor="end">
          Measured at each collection, and joined by straight lines
        </text>
        {["minor", "major", "steps"].map((label, row) => (
          <text
            key={label}
            class="origin"
            x={LEFT - 10}
            y={row < 2 ? foot + 12 + 11 * row : height - 4}
            text-anchor="end"
          >
            {label}
          </text>
        ))}
        <path class="minor" d={minor} />
        <path class="major" d={major} />
        {ticksOf(cost).map((tick) => (
          <text key={tick} class="origin" x={xOf(tick)} y={height - 4} text-anchor="middle">
            {STEPS.format(tick)}
          </text>
        ))}
        {step !== undefined && <path class="cursor" d={`M${xOf(step)} ${TITLE}V${foot + MARKS}`} />}
      </svg>
    </div>
  );
}

export function GenerationsView({ run }: { run: Run }) {
  const [surface, room] = useRoom<HTMLElement>();
  const [all, cost] = [collections.value, Math.max(run.cost.value, 1)];
  const { value: use, error, waiting } = useAsync(() => run.ask<[HeapUse, HeapUse]>("ask_heap_use"), [cost]);
  const unrecorded = Math.max((use?.[1].collections ?? 0) - all.length, 0);
  const selected = all[selectedRank.value]?.event;
  const why = run.log.isTruncated() ? "the record of events was full" : "-XX:+ScavengeALot records none";
  const missing =
    unrecorded > 0 && !run.isBusy()
      ? ` ${count(unrecorded, "collection is", "collections are")} not charted, because ${why}.`
      : "";
  const scale = room.type * clamp(room.width / room.type / 640, 0.85, 1.2);
  return (
    <>
      <p class="heap-words">
        {use && <Prose text={(selected ? describe(selected) : summary(all, unrecorded)) + missing} />}
      </p>
      <section class="surface" ref={surface} aria-label="Generations" aria-busy={waiting}>
        {error && <Empty>{error}</Empty>}
        {use && (
          <Chart
            use={use}
            cost={cost}
            scale={scale}
            width={Math.max(room.width / scale, 540)}
            height={clamp(room.height / scale, LOWEST, HIGHEST)}
          />
        )}
      </section>
    </>
  );
}
