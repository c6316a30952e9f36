/** A listing whose lines light up with the selection, and explain themselves to the pointer and to the keyboard. */
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { inspect } from "../app/inspecting.ts";
import { pickedSource, pickSource, selectedSource } from "../app/selection.ts";
import { clamp } from "../drawing/geometry.ts";
import { Prose } from "../glossary/Prose.tsx";
import { count } from "../run/words.ts";
import { scrollTo } from "../shell/hooks.ts";
import type { IrWord } from "../vm.ts";
import {
  askedAbout,
  cursor,
  INDENT,
  isLoss,
  type Line,
  lighting,
  MARKS,
  pointed,
  type Spot,
  setCursor,
  valuesIn,
} from "./line.ts";
import "./code.css";

/** A longer listing shows this many lines around the one that matters. */
const MOST_LINES = 4000;
const ROWS_BY_KEY: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

function spans(words: IrWord[], defines?: number[]): ComponentChildren {
  return words.map((word, index) =>
    typeof word === "string" ? (
      word
    ) : (
      <span key={index} data-value={word.value} class={defines?.includes(word.value) ? "defined" : undefined}>
        {word.text}
      </span>
    ),
  );
}

function contents({ words, defines, state, folded, change }: Line): ComponentChildren {
  const indent = words[0] === INDENT ? 1 : 0;
  const code = spans(words.slice(indent), defines);
  return (
    <>
      {indent > 0 && INDENT}
      {change === "removed" ? <del>{code}</del> : code}
      {state && <span class="muted">{spans(state)}</span>}
      {folded && (
        <span class="muted" data-folded={folded.join(" ")}>
          {" […]"}
        </span>
      )}
    </>
  );
}

/** The line to bring into view, or -1. */
function anchorOf(lines: Line[], wanted: Props["wanted"]): number {
  const [lit, isPicked, own] = [selectedSource.value, !!pickedSource.value, cursor.peek()];
  if (own?.lines === lines && askedAbout.peek()?.lines === lines) return own.index;
  const byLight = ["exact", "near"].flatMap((how) => [
    (line: Line) => isLoss(line.change) && lighting(line.place, lit) === how,
    (line: Line) => lighting(line.place, lit) === how,
  ]);
  const others = [wanted, (line: Line) => line.next];
  const tests = isPicked ? [...byLight, ...others] : [...others, ...byLight];
  return tests.reduce((found, test) => (found < 0 && test ? lines.findIndex(test) : found), -1);
}

interface Props {
  name: string;
  /** The same array for as long as it says the same. */
  lines: Line[];
  /** Lines to light besides the selection's. */
  marked?: (line: Line) => unknown;
  /** The lines to bring into view while nothing has been picked. */
  wanted?: (line: Line) => unknown;
  /** Controls, beside the name. */
  children?: ComponentChildren;
  footer?: ComponentChildren;
}

export function Column({ name, lines, marked, wanted, children, footer }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const [lit, own] = [selectedSource.value, cursor.value?.lines === lines ? cursor.value : undefined];
  const anchor = anchorOf(lines, wanted);
  const start = clamp(Math.round(anchor / 1000) * 1000 - MOST_LINES / 2, 0, Math.max(lines.length - MOST_LINES, 0));
  const shown = useMemo(() => lines.slice(start, start + MOST_LINES).map(contents), [lines, start]);
  const after = lines.length - start - shown.length;
  useEffect(() => scrollTo(list.current, `[data-line="${anchor}"]`), [lit, lines, anchor]);

  // A long listing takes too long to draw again for each move of the pointer.
  useEffect(() => {
    let glowing: Element[] = [];
    const stop = askedAbout.subscribe((spot) => {
      for (const element of glowing) element.removeAttribute("data-lit");
      const value = spot?.lines === lines ? spot.value : undefined;
      const uses = `[data-value="${value}"], [data-folded~="${value}"]`;
      glowing = value === undefined ? [] : [...(list.current?.querySelectorAll(uses) ?? [])];
      for (const element of glowing) element.setAttribute("data-lit", "");
    });
    return () => {
      for (const element of glowing) element.removeAttribute("data-lit");
      stop();
    };
  }, [lines, start]);
  useEffect(
    () => () => {
      if (pointed.peek()?.lines === lines) pointed.value = undefined;
      if (cursor.peek()?.lines === lines) setCursor(undefined);
    },
    [lines],
  );

  const spotOf = ({ target }: Event): Spot | undefined => {
    const index = (target as Element).closest<HTMLElement>("[data-line]")?.dataset.line;
    const value = (target as HTMLElement).dataset.value;
    return index ? { lines, index: Number(index), value: value ? Number(value) : undefined } : undefined;
  };
  const point = (spot?: Spot) => {
    pointed.value = spot;
  };
  const hold = (spot: Spot | undefined) => {
    point();
    pickSource(spot && lines[spot.index]?.place);
    setCursor(spot);
  };
  const press = (spot: Spot | undefined) => {
    const address = spot && lines[spot.index]?.object;
    if (address) inspect({ address });
    else hold(spot);
  };
  const move = (key: KeyboardEvent) => {
    const [rows, sideways] = [ROWS_BY_KEY[key.key], { ArrowLeft: -1, ArrowRight: 1 }[key.key]];
    const index = own?.index ?? Math.max(anchor, 0);
    if (rows) hold({ lines, index: clamp(index + rows, 0, lines.length - 1) });
    else if (sideways) {
      const { words = [], state = [] } = lines[index] ?? {};
      const values = [undefined, ...new Set(valuesIn([...words, ...state]))];
      hold({ lines, index, value: values.at((values.indexOf(own?.value) + sideways) % values.length) });
    } else if (key.key === "Enter") press(own);
    else return;
    key.preventDefault();
  };
  const enter = () => {
    if (!own && list.current?.matches(":focus-visible")) setCursor({ lines, index: Math.max(anchor, 0) });
  };
  return (
    <div class="column">
      <div class="column-head">
        <h3>{name}</h3>
        {children}
      </div>
      <div
        class="listing"
        ref={list}
        role="group"
        aria-label={name}
        tabindex={0}
        onKeyDown={move}
        onFocus={enter}
        onClick={(click) => press(spotOf(click))}
        onPointerMove={(event) => {
          const [spot, old] = [spotOf(event), pointed.peek()];
          if (spot?.lines !== old?.lines || spot?.index !== old?.index || spot?.value !== old?.value) point(spot);
        }}
        onPointerLeave={() => point()}
      >
        {start > 0 && <div class="source">{`${count(start, "earlier line")} not shown: press Home`}</div>}
        {shown.map((content, offset) => {
          const index = start + offset;
          const line = lines[index] as Line;
          const light = marked?.(line) ? "exact" : lighting(line.place, lit);
          const classes = [
            line.kind,
            line.change,
            light,
            line.next && "next",
            line.object && "reference",
            index === own?.index && "held",
          ];
          return (
            <div
              key={index}
              data-line={index}
              data-mark={line.next ? "▸" : line.change && MARKS[line.change]}
              class={classes.filter(Boolean).join(" ")}
            >
              {content}
            </div>
          );
        })}
        {after > 0 && <div class="source">{`${count(after, "later line")} not shown: press End`}</div>}
      </div>
      {footer}
    </div>
  );
}

/** Says what the line that is being asked about means, or else `otherwise`. */
export function Explanation({ otherwise }: { otherwise: string }) {
  const spot = askedAbout.value;
  return (
    <section class="explanation" aria-label="Explanation" aria-live="polite" tabindex={0}>
      <Prose text={spot?.lines[spot.index]?.explain?.(spot.value) ?? otherwise} />
    </section>
  );
}
