/** A row for each register and spill slot, a column for each operation, and a bar for as long as a value is live. */
import { pickSource, selectedSource } from "../app/selection.ts";
import { clamp, clip, fit, LETTER, viewOf } from "../drawing/geometry.ts";
import { methodName, sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import type { Room } from "../shell/hooks.ts";
import type { Activation, ChartOperation, ChartRange } from "../vm.ts";
import { type Chart, labelOf, locationOf, type Picked, rangesOf } from "./chart.ts";

const [LABELS, ROW, BAR, LINES, LOOP, NAMES, KEY] = [56, 16, 13, 16, 7, 84, 18];
const [NARROWEST, WIDEST, NAME_LETTERS] = [15, 40, 14];
/** A long bar repeats its name this often, so that one is in view however the chart is scrolled. */
const NAME_EVERY = 200;
const TONES = [
  ["named", "variable"],
  ["temporary", "temporary"],
  ["call", "spilled: call"],
  ["no-register", "spilled: no register"],
];
const keyWidth = (text = "") => 30 + 5.6 * text.length;

interface Props {
  chart: Chart;
  names: Names;
  title: string;
  room: Room;
  picked: Picked | undefined;
  /** The operation that the paused run does next. */
  next: number | undefined;
  /** How far the chart has been scrolled to the right, in pixels. */
  scrolled: number;
  onPick: (range: number) => void;
}

/** Operations that follow each other and come from one line. */
function linesOf(operations: ChartOperation[]) {
  const runs: { first: number; length: number; at: Activation }[] = [];
  for (const [index, { at }] of operations.entries()) {
    const last = runs.at(-1);
    if (last && (!at || (at.line === last.at.line && at.source_file === last.at.source_file))) last.length++;
    else if (at) runs.push({ first: index, length: 1, at });
  }
  return runs;
}

function layOut({ operations, ranges, loops }: Chart, room: number) {
  const rows = [...new Set(ranges.map(({ location }) => location))].sort((a, b) => a - b);
  const depths = loops.map(([first, last]) => loops.filter(([from, to]) => from <= first && last <= to).length);
  const digits = Math.max(...new Set(operations.map(({ at }) => String(at?.line ?? "").length)));
  const column = clamp((room - LABELS - 40) / operations.length, Math.max(NARROWEST, 6 * digits + 6), WIDEST);
  const top = LINES + LOOP * Math.max(0, ...depths) + 4;
  const bottom = top + ROW * rows.length;
  const keys = TONES.reduce((sum, [, text]) => sum + keyWidth(text), 0);
  const width = Math.max(LABELS + column * operations.length + 40, keys);
  return { rows, depths, column, top, bottom, width, height: bottom + NAMES + KEY };
}

export function RangeChart({ chart, names, title, room, picked, next, scrolled, onPick }: Props) {
  const fitted = fit(room, (width) => layOut(chart, width));
  // A chart that has to be scrolled sideways anyway need not be small as well.
  const isLow = !fitted.fits && fitted.height * room.type <= room.height;
  const layout = isLow ? { ...fitted, scale: room.type } : fitted;
  const { rows, depths, column, top, bottom, width, scale } = layout;
  const x = (halves: number) => LABELS + (halves * column) / 2;
  const chosen = rangesOf(chart, picked);
  const spill = chosen.length === 1 ? chart.ranges[chosen[0] as number]?.spill : null;
  const lit = selectedSource.value;
  const isLit = (at: Activation) => !!at.line && at.line === lit?.line && sourcePositionOf(at).path === lit.path;
  const nameOf = ({ name, callee }: ChartOperation) => (callee ? `call ${names.method(callee)}` : name);

  const bar = (range: ChartRange, index: number) => {
    const [y, label] = [top + ROW * rows.indexOf(range.location) + (ROW - BAR) / 2, labelOf(chart, index)];
    const tone = range.spill?.cause ?? (chart.owners[index]?.length ? "named" : "temporary");
    const isBlamed = spill?.cause === "no-register" && spill.holders.includes(index);
    const state = chosen.includes(index) ? "picked" : isBlamed ? "blamed" : "";
    return (
      <g
        key={range.value}
        role="button"
        tabindex={-1}
        aria-pressed={chosen.includes(index)}
        class={`range ${tone} ${state}`}
        onClick={() => onPick(index)}
      >
        <title>{`${label} in ${locationOf(chart, range)}`}</title>
        {range.spans.map(([start, end]) => {
          const length = x(end) - x(start) - 1;
          const letters = (length - 3) / (LETTER * 0.91);
          const isNamed = label.length <= letters || (chart.owners[index]?.length && letters >= 4);
          const copies = isNamed ? Math.max(Math.floor(length / NAME_EVERY), 1) : 0;
          return [
            <rect key={start} x={x(start) + 0.5} y={y} width={length} height={BAR} rx={3} />,
            Array.from({ length: copies }, (_, copy) => (
              <text key={copy} x={x(start) + 2.5 + (copy * length) / copies} y={y + 10}>
                {clip(label, letters)}
              </text>
            )),
          ];
        })}
      </g>
    );
  };

  const operation = (each: ChartOperation, index: number) => {
    const isBlamed = spill?.cause === "call" && spill.calls.includes(index);
    const line = each.at && names.line(each.at);
    return (
      <g
        key={index}
        role="button"
        tabindex={-1}
        class={`operation ${each.is_call ? "is-call" : ""} ${isBlamed ? "blamed" : ""}`}
        onClick={() => pickSource(each.at ? sourcePositionOf(each.at) : undefined)}
      >
        <title>{`${nameOf(each)}${line ? `, ${line}` : ""}, block b${each.block}`}</title>
        {each.is_call && <path d={`M${x(2 * index + 1)} ${top}V${bottom + 2}`} />}
        {each.node === null && <path class="block-end" d={`M${x(2 * index + 2)} ${top}V${bottom}`} />}
        <text transform={`translate(${x(2 * index + 1) - 3} ${bottom + 6}) rotate(60)`}>
          {clip(each.callee ? `${methodName(each.callee.method)}()` : each.name, NAME_LETTERS)}
        </text>
      </g>
    );
  };

  const labels = (
    <>
      <text class="column-title" x={2} y={12}>
        line
      </text>
      {rows.map((location, row) => (
        <text key={location} class="register" x={2} y={top + ROW * row + 12}>
          {chart.locations[location]?.name}
        </text>
      ))}
    </>
  );
  return (
    <svg class="drawing ranges" {...viewOf(layout)} role="group" aria-label={title}>
      {rows.map((location, row) => {
        const isSpill = chart.locations[location]?.kind === "spill";
        return isSpill && <rect key={location} class="slot" y={top + ROW * row} width={width} height={ROW} />;
      })}
      {linesOf(chart.operations).map(({ first, length, at }) => (
        <g
          key={first}
          role="button"
          tabindex={-1}
          class={isLit(at) ? "line lit" : "line"}
          onClick={() => pickSource(sourcePositionOf(at))}
        >
          <title>{`${names.method(at)}, ${names.line(at) ?? "no line"}`}</title>
          {isLit(at) && (
            <rect class="lit-line" x={x(2 * first)} y={LINES} width={length * column} height={bottom - LINES} />
          )}
          <rect x={x(2 * first) + 0.5} y={1} width={length * column - 1} height={LINES - 2} rx={2} />
          <text x={x(2 * first) + 3} y={12}>
            {at.line}
          </text>
        </g>
      ))}
      {chart.loops.map(([first, last], index) => {
        const y = LINES + LOOP * (depths[index] ?? 1) - 3;
        return (
          <g key={first} class="loop">
            <path d={`M${x(2 * first) + 27} ${y}H${x(2 * last + 2) - 1}v4M${x(2 * first) + 1} ${y + 4}v-4h3`} />
            <text x={x(2 * first) + 6} y={y + 3}>
              loop
            </text>
          </g>
        );
      })}
      {chart.operations.map(operation)}
      {chart.ranges.map(bar)}
      {next !== undefined && <path class="next" d={`M${x(2 * next)} 0V${bottom + 4}`} />}
      {labels}
      {TONES.map(([tone, text], index) => {
        const left = TONES.slice(0, index).reduce((sum, [, before]) => sum + keyWidth(before), 2);
        return (
          <g key={tone} class={`key ${tone}`} transform={`translate(${left} ${bottom + NAMES + 3})`}>
            <rect width={14} height={10} rx={3} />
            <text x={18} y={9}>
              {text}
            </text>
          </g>
        );
      })}
      {scrolled > 0 && (
        <g class="pinned-titles" transform={`translate(${scrolled / scale} 0)`}>
          <rect x={-16} width={LABELS + 12} height={bottom} />
          {labels}
        </g>
      )}
    </svg>
  );
}
