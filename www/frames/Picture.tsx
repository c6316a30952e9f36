/** One moment of a thread's stack and registers, as part of an SVG drawing. */
import { signal } from "@preact/signals";
import { inspect, type When } from "../app/inspecting.ts";
import { clip, curve, LETTER } from "../drawing/geometry.ts";
import { pressHandlers } from "../drawing/pressable.ts";
import { count } from "../run/words.ts";
import type { StackWord } from "../vm.ts";
import { clipValue, describeWord, holdsValue, toneOf } from "./labels.ts";
import {
  BASELINE,
  GUTTER,
  HEADING_LINE,
  headingLines,
  leftOf,
  lettersIn,
  PADDING,
  type Placed,
  type PlacedRow,
  placeLetters,
  ROW,
  rightOf,
  TITLE,
  variableLetters,
} from "./layout.ts";
import { Ring } from "./Ring.tsx";
import type { Row } from "./rows.ts";

/** What the pointer or the keyboard is on, in words. */
export const pointedAt = signal<string | undefined>(undefined);

interface Props {
  placed: Placed;
  title: string;
  /** The side on which pointers are drawn. */
  gutter: "left" | "right";
  /** The moment of the addresses in it. Without one, its references cannot be opened. */
  when?: When;
  lit?: ReadonlySet<number>;
  /** Words whose values are still on their way. */
  awaited?: ReadonlySet<number>;
  /** Returns true if it has something better to say about a word than its contents. */
  onPoint?: (address: number | undefined) => boolean;
}

export function Picture({ placed, title, gutter, when, lit, awaited, onPoint }: Props) {
  const { picture, names, stack, registers } = placed;
  const point = (word?: StackWord) => {
    if (!onPoint?.(word?.address)) pointedAt.value = word && describeWord(picture, word, names);
  };
  return (
    <g class="picture" data-arch={picture.arch}>
      {picture.collection_disabled && <NoCollection placed={placed} />}
      <text class="column-title" x={stack.x} y={stack.y + BASELINE}>
        {title}
      </text>
      <text class="column-title" x={registers.x} y={registers.y + BASELINE}>
        {picture.windows ? "Register windows" : "Registers"}
      </text>
      {picture.windows && (
        <Ring
          picture={picture}
          windows={picture.windows}
          x={registers.x}
          y={registers.y + TITLE}
          width={registers.width}
          height={placed.ring}
        />
      )}
      {placed.rows.map(({ row, x, y, width, height }) => (
        <g key={`${x} ${y}`} transform={`translate(${x} ${y})`}>
          {row.kind === "word" ? (
            <Word
              placed={placed}
              row={row}
              width={width}
              when={when}
              lit={lit?.has(row.word.address)}
              awaited={awaited?.has(row.word.address)}
              onPoint={point}
            />
          ) : row.kind === "heading" ? (
            <g class={`frame-heading ${toneOf(picture, row.frame)}`}>
              <rect width={width} height={height} rx={3} />
              <Heading row={row} width={width} />
            </g>
          ) : (
            <g class={`fold ${toneOf(picture, row.frame)}`}>
              <title>{`${row.words.length ? `${count(row.words.length, "word")} folded away` : "Folded away"}${row.text && `: ${row.text}`}`}</title>
              <rect class="cell" width={width} height={height} />
              <rect class="band" width={3} height={height} />
              <text x={PADDING} y={10}>
                {row.text && clip(`⋯ ${row.text}`, width / 5.8)}
              </text>
            </g>
          )}
        </g>
      ))}
      <Pointers placed={placed} gutter={gutter} />
    </g>
  );
}

function Heading({ row, width }: { row: Row & { kind: "heading" }; width: number }) {
  const lines = headingLines(row, width);
  return (
    <>
      <text class="name" y={BASELINE}>
        {lines.filter(Boolean).map((line, index) => (
          <tspan key={line} x={PADDING} dy={index && HEADING_LINE}>
            {index ? ` ${line}` : line}
          </tspan>
        ))}
      </text>
      <text x={width - PADDING} y={BASELINE + (lines.length - 1) * HEADING_LINE} text-anchor="end">
        {clip(row.note, lettersIn(width))}
      </text>
    </>
  );
}

interface WordProps {
  placed: Placed;
  /** Its `frame` is the one that the word lies in, which need not be the one that uses it. */
  row: Row & { kind: "word" };
  width: number;
  when: When | undefined;
  lit: boolean | undefined;
  awaited: boolean | undefined;
  onPoint: (word?: StackWord) => void;
}

function Word({
  placed: { picture, names },
  row: { word, text, frame },
  width,
  when,
  lit,
  awaited,
  onPoint,
}: WordProps) {
  const { meaning } = text;
  const room = lettersIn(width) - placeLetters(text) - text.label.length - 1 - variableLetters(text);
  const kind = word.overlap ? "overlap" : holdsValue(word) ? "java" : meaning?.role === "link" ? "link" : "idle";
  const address = meaning?.object;
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the focus only to be read
    <g
      class={`word ${kind} ${lit ? "lit" : ""} ${toneOf(picture, meaning?.frame)}`}
      data-variable={word.meanings.flatMap(({ variable }) => variable ?? []).join(" ") || undefined}
      role="img"
      aria-label={describeWord(picture, word, names)}
      tabindex={-1}
      onFocus={() => onPoint(word)}
      onBlur={() => onPoint()}
      onPointerEnter={() => onPoint(word)}
      onPointerLeave={() => onPoint()}
      {...(when && address && pressHandlers(() => inspect({ address }, when)))}
    >
      <rect class="cell" y={0.5} width={width} height={ROW - 1} />
      {!word.register && <rect class={`band ${toneOf(picture, frame)}`} width={3} height={ROW} />}
      <text class={word.register ? "register" : "address"} x={PADDING} y={BASELINE}>
        {text.place}
      </text>
      <text class="label" x={PADDING + placeLetters(text) * LETTER} y={BASELINE}>
        {text.label}
      </text>
      <text class="value" x={width - PADDING} y={BASELINE} text-anchor="end">
        {text.variable && <tspan class="variable">{`${clip(text.variable, variableLetters(text) - 1)} `}</tspan>}
        {awaited ? "" : clipValue(text.value, room)}
      </text>
    </g>
  );
}

function NoCollection({ placed: { stack, registers, height } }: { placed: Placed }) {
  const width = registers.x + registers.width - stack.x;
  const flagY = (registers.x === stack.x ? stack.y : registers.y) + 1;
  return (
    <g class="no-collection">
      <rect x={stack.x - 4} y={stack.y + 1} width={width + 8} height={height - stack.y - 3} rx={6} />
      <rect class="flag" x={stack.x + width - 146} y={flagY} width={150} height={ROW} rx={4} />
      <text x={stack.x + width - 71} y={flagY + BASELINE} text-anchor="middle">
        collection disabled
      </text>
    </g>
  );
}

/** Arrows from saved pointers to the words that they name. Arrows that share a stretch get a lane each. */
function Pointers({ placed, gutter }: Pick<Props, "placed" | "gutter">) {
  const arrows = placed.rows.flatMap((from) => {
    const meaning = from.row.kind === "word" ? from.row.word.meanings.find((it) => it.points_to !== null) : undefined;
    const to = placed.at.get(meaning?.points_to ?? -1);
    return meaning && to && to !== from ? [{ from, to, tone: toneOf(placed.picture, meaning.frame) }] : [];
  });
  arrows.sort((a, b) => Math.abs(a.from.y - a.to.y) - Math.abs(b.from.y - b.to.y));
  const lanes: [number, number][][] = [];
  const route = (from: PlacedRow, to: PlacedRow) => {
    if (from.x !== to.x) return { path: curve(leftOf(from), rightOf(to)), tip: rightOf(to), outwards: 1 };
    const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
    let lane = lanes.findIndex((spans) => spans.every(([start, end]) => bottom <= start || top >= end));
    if (lane < 0) lane = lanes.push([]) - 1;
    lanes[lane]?.push([top, bottom]);
    const [edge, outwards] = gutter === "left" ? [leftOf, -1] : [rightOf, 1];
    const [start, tip] = [edge(from), edge(to)];
    const x = start.x + outwards * Math.min(9 + lane * 3.5, GUTTER - 2);
    const turn = Math.sign(tip.y - start.y) * 5;
    const [leave, arrive] = [start.y + turn / 2, tip.y - turn / 2];
    const path = `M${start.x} ${leave}Q${x} ${leave} ${x} ${leave + turn}V${arrive - turn}Q${x} ${arrive} ${tip.x} ${arrive}`;
    return { path, tip: { x: tip.x, y: arrive }, outwards };
  };
  return (
    <>
      {arrows.map(({ from, to, tone }) => {
        const { path, tip, outwards } = route(from, to);
        return (
          <g key={path} class={`pointer ${tone}`}>
            <path d={path} />
            <path class="tip" d={`M${tip.x} ${tip.y}l${5 * outwards} -3v6z`} />
          </g>
        );
      })}
    </>
  );
}
