/** A table as a drawing, so that it can be saved. Most of the Heap pane's pictures are one, or end in one. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { clip, fit, LETTER, viewOf, wrap } from "../drawing/geometry.ts";
import { pressable } from "../drawing/pressable.ts";
import { BASELINE, PADDING, ROW } from "../frames/layout.ts";
import { Prose } from "../glossary/Prose.tsx";
import { type AsyncResult, useRoom } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";

export interface Cell {
  text: string;
  style?: "variable" | "address";
  /** What a click does, and its name for those who cannot see the row. */
  press?: () => void;
  hint?: string;
}

export type Line =
  | { cells: (Cell | string)[]; tone: string; faint?: boolean; bar?: { share: number; tone: string }[] }
  | { heading: string; note?: string; tone: string; press?: () => void }
  | { title: string }
  | { note: string };

export interface Column {
  title: string;
  right?: boolean;
}

/** Something that is drawn above the table, as wide as that is. */
export interface Figure {
  height: number;
  leastWidth: number;
  draw: (width: number) => ComponentChildren;
}

const [GAP, NOTE_LINE, BAR, SANS_LETTER] = [2, 14, 3, 5.9];
const [LEAST_LETTERS, USUAL_WIDTH] = [20, 560];

const cellOf = (cell: Cell | string | undefined): Cell => (typeof cell === "object" ? cell : { text: cell ?? "" });

/** The letters of each column. If they do not all fit, the widest gives way first. */
function lettersOf(columns: Column[], lines: Line[], room: number): number[] {
  const letters = columns.map(({ title }, index) =>
    lines.reduce(
      (most, line) => Math.max(most, "cells" in line ? cellOf(line.cells[index]).text.length : 0),
      title.length,
    ),
  );
  for (let excess = letters.reduce((sum, each) => sum + each + GAP, -GAP) - room; excess > 0; excess--) {
    const widest = Math.max(...letters);
    if (widest <= LEAST_LETTERS) break;
    letters[letters.indexOf(widest)] = widest - 1;
  }
  return letters;
}

function layOut(columns: Column[], lines: Line[], figure: Figure | undefined, available: number) {
  const letters = lettersOf(columns, lines, (available - 2 * PADDING) / LETTER);
  const needed = letters.reduce((sum, each) => sum + each + GAP, -GAP) * LETTER + 2 * PADDING;
  const width = Math.max(needed, figure?.leastWidth ?? 0, Math.min(available, USUAL_WIDTH * (figure ? 1.25 : 1)));
  const spare = Math.min((width - needed) / columns.length, 4 * LETTER);
  let x = PADDING;
  const places = letters.map((each, index) => {
    const place = { x: columns[index]?.right ? x + each * LETTER : x, letters: each, right: columns[index]?.right };
    x += (each + GAP) * LETTER + spare;
    return place;
  });
  const top = figure?.height ?? 0;
  let y = top + (columns.some(({ title }) => title) ? ROW : 0);
  const placed = lines.map((line) => {
    const text = "note" in line && !("heading" in line) ? wrap(line.note, (width - 2 * PADDING) / SANS_LETTER) : [];
    const at = y + ("title" in line ? 4 : 0);
    y = at + (text.length ? text.length * NOTE_LINE + 5 : ROW + ("cells" in line && line.bar ? BAR + 1 : 0));
    return { line, y: at, text };
  });
  return { width, height: y + 2, top, places, placed };
}

type Layout = ReturnType<typeof layOut>;

function Cells({ line, layout: { width, places } }: { line: Extract<Line, { cells: unknown }>; layout: Layout }) {
  let reached = 0;
  return (
    <g class={`line ${line.tone} ${line.faint ? "faint" : ""}`}>
      <rect class="cell" y={0.5} width={width} height={ROW - 1} />
      <rect class="band" width={3} height={ROW} />
      {places.map(({ x, letters, right }, index) => {
        const { text, style, press, hint } = cellOf(line.cells[index]);
        const shown = clip(text, letters);
        const button = press && { ...pressable(press), tabindex: 0, "aria-label": hint ?? text };
        return (
          text && (
            <text key={x} class={style} x={x} y={BASELINE} text-anchor={right ? "end" : undefined} {...button}>
              {(hint || shown !== text) && <title>{hint ?? text}</title>}
              {shown}
            </text>
          )
        );
      })}
      {line.bar?.map(({ share, tone }) => {
        reached += share * width;
        return (
          <rect
            key={tone}
            class={`band ${tone}`}
            x={reached - share * width}
            y={ROW - 1}
            width={share * width}
            height={BAR}
          />
        );
      })}
    </g>
  );
}

function Drawn({ line, text, layout }: { line: Line; text: string[]; layout: Layout }) {
  const letters = (layout.width - 2 * PADDING) / LETTER;
  if ("cells" in line) return <Cells line={line} layout={layout} />;
  if ("heading" in line) {
    const note = clip(line.note ?? "", letters * 0.6);
    const name = clip(line.heading, letters - note.length - GAP);
    return (
      <g class={`frame-heading ${line.tone}`} {...(line.press && { ...pressable(line.press), tabindex: 0 })}>
        {(name !== line.heading || note !== (line.note ?? "")) && <title>{`${line.heading} ${line.note ?? ""}`}</title>}
        <rect y={1} width={layout.width} height={ROW - 1} rx={3} />
        <text class="name" x={PADDING} y={BASELINE}>
          {name}
        </text>
        <text x={layout.width - PADDING} y={BASELINE} text-anchor="end">
          {note}
        </text>
      </g>
    );
  }
  if ("title" in line) {
    return (
      <text class="column-title" y={BASELINE}>
        {clip(line.title, letters)}
      </text>
    );
  }
  return (
    <text class="origin">
      {text.map((part, index) => (
        <tspan key={part} x={PADDING} y={BASELINE + index * NOTE_LINE}>
          {`${part} `}
        </tspan>
      ))}
    </text>
  );
}

export interface Picture {
  /** What it shows, in a sentence or two above it. */
  words: string;
  columns: Column[];
  lines: Line[];
  figure?: Figure;
}

interface Props<Answer> {
  label: string;
  asked: AsyncResult<Answer>;
  /** Text says why there is nothing to draw. */
  picture: (answer: Answer) => Picture | string;
  /** Controls that go beside the words. */
  children?: ComponentChildren;
}

export function Sheet<Answer>({ label, asked: { value, error, waiting }, picture, children }: Props<Answer>) {
  const [surface, room] = useRoom<HTMLElement>();
  // A link that has been pressed is gone once it has been followed, and would take the keyboard's focus with it.
  useLayoutEffect(() => {
    if (!waiting && document.hasFocus() && document.activeElement === document.body)
      surface.current?.focus({ preventScroll: true });
  }, [waiting]);
  const shown = value === undefined ? (error ?? "Going to that moment…") : picture(value);
  const drawing = typeof shown === "string" ? undefined : shown;
  const layout = drawing && fit(room, (width) => layOut(drawing.columns, drawing.lines, drawing.figure, width), 1.2);
  return (
    <>
      <p class="heap-words">
        <Prose text={drawing?.words ?? ""} /> {children}
      </p>
      <section class="surface" ref={surface} tabindex={0} aria-label={label} aria-busy={waiting}>
        {typeof shown === "string" && (
          <Empty>
            <Prose text={shown} />
          </Empty>
        )}
        {layout && (
          <svg class="drawing heap" {...viewOf(layout)} role="group" aria-label={label}>
            {drawing.figure?.draw(layout.width)}
            {layout.places.map(({ x, letters, right }, index) => (
              <text key={x} class="origin" x={x} y={layout.top + BASELINE} text-anchor={right ? "end" : undefined}>
                {clip(drawing.columns[index]?.title ?? "", letters * 1.1)}
              </text>
            ))}
            {layout.placed.map(({ line, y, text }) => (
              <g key={y} transform={`translate(0 ${y})`}>
                <Drawn line={line} text={text} layout={layout} />
              </g>
            ))}
          </svg>
        )}
      </section>
    </>
  );
}
