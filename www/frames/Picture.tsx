/** One moment of a thread's stack and registers, as part of an SVG drawing. */
import { signal } from "@preact/signals";
import { count, shortValue } from "../run/words.ts";
import type { StackPicture, StackWord } from "../vm.ts";
import {
  BASELINE,
  clip,
  curve,
  GUTTER,
  LETTER,
  leftOf,
  type Placed,
  type PlacedRow,
  ROW,
  rightOf,
  TITLE,
} from "./geometry.ts";
import { Ring } from "./Ring.tsx";
import { describeWord, holdsValue, toneOf } from "./rows.ts";

/** What the pointer or the keyboard is on, in words. */
export const pointedAt = signal<string | undefined>(undefined);

interface Props {
  placed: Placed;
  title: string;
  /** The side on which pointers are drawn. */
  gutter: "left" | "right";
  lit?: ReadonlySet<number>;
  /** Words whose values are still on their way. */
  awaited?: ReadonlySet<number>;
  /** Answers true if it has something better to say about a word than its contents. */
  onPoint?: (address: number | undefined) => boolean;
}

export function Picture({ placed, title, gutter, lit, awaited, onPoint }: Props) {
  const { picture, stack, registers } = placed;
  const point = (word?: StackWord) => {
    if (!onPoint?.(word?.address)) pointedAt.value = word && describeWord(picture, word);
  };
  return (
    <g class="picture" data-arch={picture.arch}>
      {picture.collection_disabled && <NoCollection placed={placed} />}
      <text class="column-title" x={stack.x} y={stack.y + 15}>
        {title}
      </text>
      <text class="column-title" x={registers.x} y={registers.y + 15}>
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
              picture={picture}
              word={row.word}
              band={row.frame}
              width={width}
              lit={lit?.has(row.word.address)}
              awaited={awaited?.has(row.word.address)}
              onPoint={point}
            />
          ) : row.kind === "heading" ? (
            <g class={`frame-heading ${toneOf(picture, row.frame)}`}>
              <title>{`${row.text}: ${row.note}`}</title>
              <rect width={width} height={ROW} rx={3} />
              <Heading text={`#${(row.frame ?? 0) + 1} ${row.text}`} note={row.note} width={width} />
            </g>
          ) : (
            <g class={`fold ${toneOf(picture, row.frame)}`}>
              <title>{`${count(row.words.length, "word")} folded away`}</title>
              <rect class="cell" width={width} height={height} />
              <rect class="band" width={3} height={height} />
              <text x={8} y={11}>
                {row.text && clip(`⋯ ${row.text}`, width / 6)}
              </text>
            </g>
          )}
        </g>
      ))}
      <rect class="stack-end" x={stack.x} y={stack.y + stack.height} width={1} height={1} />
      <Pointers placed={placed} gutter={gutter} />
    </g>
  );
}

function Heading({ text, note, width }: { text: string; note: string; width: number }) {
  const letters = (width - 12) / LETTER;
  const shortNote = text.length + note.length + 1 > letters ? note.replace(/, line \d+/, "") : note;
  return (
    <>
      <text class="name" x={6} y={BASELINE}>
        {clip(text, letters - shortNote.length - 1)}
      </text>
      <text x={width - 6} y={BASELINE} text-anchor="end">
        {shortNote}
      </text>
    </>
  );
}

interface WordProps {
  picture: StackPicture;
  word: StackWord;
  /** The frame that the word lies in, which need not be the one that uses it. */
  band: number | undefined;
  width: number;
  lit: boolean | undefined;
  awaited: boolean | undefined;
  onPoint: (word?: StackWord) => void;
}

function Word({ picture, word, band, width, lit, awaited, onPoint }: WordProps) {
  const [first, second] = word.meanings;
  const java = holdsValue(word);
  const meaning = word.meanings.find(({ value }) => value !== null) ?? first;
  const saved = word.meanings.find(({ role }) => role === "saved-register");
  const owned = (each: typeof first) => (each ? `#${each.frame + 1} ${each.label}` : "");
  const plain = saved && saved !== meaning ? `#${(meaning?.frame ?? 0) + 1} in ${saved.label}` : owned(meaning);
  const label = word.overlap ? `⚠ ${owned(first)} + ${owned(second)}` : plain;

  const bits = word.bits && `0x${word.bits.replace(/^0+(?=.)/, "")}`;
  const target = meaning?.points_to == null ? meaning?.names : `→ ${shortAddress(meaning.points_to)}`;
  const value = awaited ? "" : meaning?.value == null ? (target ?? bits) : shortValue(meaning.value);
  const variable = meaning?.variable && !word.overlap ? `${meaning.variable} ` : "";
  const labelX = 8 + (word.register ? Math.max(word.register.length, 4) + 1 : 5) * LETTER;
  const letters = (width - labelX - 6) / LETTER;
  const room = Math.max(letters - label.length - 1, word.overlap ? 5 : letters * 0.55);
  const shownVariable = clip(variable, room * 0.7);
  const shownValue = clip(value, room - shownVariable.length);

  const kind = word.overlap ? "overlap" : java ? "java" : meaning?.role === "link" ? "link" : "idle";
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the focus only to be read
    <g
      class={`word ${kind} ${lit ? "lit" : ""} ${toneOf(picture, meaning?.frame)}`}
      role="img"
      tabindex={-1}
      onFocus={() => onPoint(word)}
      onBlur={() => onPoint()}
      onPointerEnter={() => onPoint(word)}
      onPointerLeave={() => onPoint()}
    >
      <title>{describeWord(picture, word)}</title>
      <rect class="cell" y={0.5} width={width} height={ROW - 1} />
      {!word.register && <rect class={`band ${toneOf(picture, band)}`} width={3} height={ROW} />}
      <text class={word.register ? "register" : "address"} x={8} y={BASELINE}>
        {word.register ?? shortAddress(word.address)}
      </text>
      <text class="label" x={labelX} y={BASELINE}>
        {clip(label, letters - shownVariable.length - shownValue.length - 1)}
      </text>
      <text class="value" x={width - 6} y={BASELINE} text-anchor="end">
        <tspan class="variable">{shownVariable}</tspan>
        {shownValue}
      </text>
    </g>
  );
}

function shortAddress(address: number): string {
  return (address & 0xffff).toString(16).padStart(4, "0");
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
