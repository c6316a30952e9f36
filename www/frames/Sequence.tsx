/** A rebuild in three columns: the old frame, the values read out of it, and the new frames that they go to. */
import { useMemo, useState } from "preact/hooks";
import { inspect } from "../app/inspecting.ts";
import { along, clip, curve, LETTER, type Point, viewOf } from "../drawing/geometry.ts";
import { pressHandlers } from "../drawing/pressable.ts";
import type { ValueMove } from "../vm.ts";
import { describeMove, placeName } from "./beats.ts";
import { clipValue, shownValue, toneOf } from "./labels.ts";
import { BASELINE, GUTTER, HEADING_LINE, leftOf, lettersIn, PADDING, rightOf, TITLE } from "./layout.ts";
import { Picture, pointedAt } from "./Picture.tsx";
import { CARD, layOut, nameOf, type Subject } from "./rebuild-layout.ts";
import { Scrolling } from "./Scrolling.tsx";

interface Props extends Subject {
  /** A whole number is a beat at rest. On the way to it, its values are in flight. */
  time: number;
}

export function Sequence(props: Props) {
  const { event, beats, time, names, compact, room } = props;
  const layout = useMemo(() => layOut(props), [event, compact, room]);
  const middle = event.kind === "deopt" ? "Debug information" : "Live values";
  const titles = [
    { x: GUTTER, text: "Before" },
    { x: layout.middleX, text: middle },
    { x: layout.rightX, text: "After" },
  ];
  const [pointed, setPointed] = useState<ValueMove[]>([]);
  const point = (moves: ValueMove[]) => {
    setPointed(moves);
    pointedAt.value = moves[0] && describeMove(event, moves[0], names);
    return moves.length > 0;
  };

  const beat = beats[Math.ceil(time)];
  const before = layout.stages[beat?.before ?? 0];
  if (!beat || !before) return null;
  const after = layout.stages[beat.after ?? -1];
  const flight = time % 1 || undefined;
  const sourceOf = ({ from }: ValueMove) => ("address" in from ? from.address : -1);
  const arrived = (move: ValueMove) => move.to_stage <= (beat.after ?? -1);

  /** A later frame may move a value on, as a callee does when it saves its caller's registers. */
  const targetOf = (move: ValueMove) => {
    if (!after || !arrived(move)) return undefined;
    const then = event.stages[move.to_stage]?.picture;
    const was = [...(then?.words ?? []), ...(then?.registers ?? [])].find(({ address }) => address === move.to);
    const meaning = was?.meanings.find(({ label }) => label === move.slot) ?? was?.meanings[0];
    const frame = (meaning?.frame ?? 0) + frameCount(after.picture) - frameCount(then);
    const words = [...after.picture.words, ...after.picture.registers];
    const now = words.find((word) => word.meanings.some((it) => it.frame === frame && it.label === meaning?.label));
    const address = now?.address ?? move.to;
    return { address, row: after.at.get(address), tone: toneOf(after.picture, frame) };
  };
  const flying = (move: ValueMove) => flight && (after ? move.to_stage === beat.after : beat.read);
  const cards = beat.read ? layout.cards.map((card) => ({ ...card, target: targetOf(card.move) })) : [];
  const addresses = (keep: (move: ValueMove) => unknown) =>
    new Set(cards.flatMap(({ move, target }) => (target && keep(move) ? [target.address] : [])));
  const oldTone = toneOf(
    before.picture,
    before.picture.frames.findIndex(({ tier }) => tier !== "entry" && tier !== "native"),
  );

  const journeys = cards.map((card) => {
    const from = before.at.get(sourceOf(card.move));
    const centre = card.y + CARD / 2;
    const incoming = from && ([rightOf(from), { x: card.x, y: centre }] as const);
    const outgoing = card.target?.row && ([{ x: card.x + card.width, y: centre }, leftOf(card.target.row)] as const);
    return { ...card, incoming, outgoing, lit: pointed.includes(card.move) ? "lit" : "" };
  });

  return (
    <svg
      class={`drawing ${pointed.length ? "pointing" : ""}`}
      {...viewOf(layout)}
      role="group"
      aria-label="The stack before and after"
    >
      <Picture
        placed={before}
        title="Before"
        when="event"
        gutter="left"
        lit={new Set(pointed.map(sourceOf))}
        onPoint={(address) => point(beat.read ? event.moves.filter((move) => sourceOf(move) === address) : [])}
      />
      <text class="column-title" x={layout.middleX} y={layout.middleY + BASELINE}>
        {middle}
      </text>
      {beat.read && cards.length === 0 && (
        <text class="origin" x={layout.middleX} y={layout.middleY + TITLE + 14}>
          No value is live here.
        </text>
      )}
      {after ? (
        <Picture
          placed={after}
          title="After"
          when="event"
          gutter="right"
          lit={addresses((move) => pointed.includes(move))}
          awaited={addresses(flying)}
          onPoint={(address) =>
            point(cards.filter(({ target }) => target && target.address === address).map((it) => it.move))
          }
        />
      ) : (
        <g class="vacant" transform={`translate(0 ${layout.rightY})`}>
          <text class="column-title" x={layout.rightX} y={BASELINE}>
            After
          </text>
          <rect x={layout.rightX} y={TITLE} width={layout.column} height={96} rx={6} />
          <text x={layout.rightX + layout.column / 2} y={TITLE + 52} text-anchor="middle">
            no new frame yet
          </text>
        </g>
      )}
      {journeys.map(({ move, heading, x, y, width, incoming, outgoing, target, lit }) => (
        <g key={y} class={`journey ${lit} ${target?.tone ?? "tone-plain"}`}>
          {incoming && <path class={`flow ${oldTone}`} d={curve(...incoming)} />}
          {outgoing && <path class="flow" d={curve(...outgoing)} />}
          {heading.map((line, index) => (
            <text key={line} class="group" x={x} y={y - 5 - (heading.length - 1 - index) * HEADING_LINE}>
              {line}
            </text>
          ))}
          {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the focus only to be read */}
          <g
            class={`card from-${move.from.origin}`}
            transform={`translate(${x} ${y})`}
            data-variable={move.variable ?? undefined}
            tabindex={0}
            role="img"
            aria-label={describeMove(event, move, names)}
            onPointerEnter={() => point([move])}
            onPointerLeave={() => point([])}
            onFocus={() => point([move])}
            onBlur={() => point([])}
            {...(move.object && pressHandlers(() => open(move)))}
          >
            <Card move={move} value={shownValue(move, names)} width={width} />
          </g>
        </g>
      ))}
      {journeys.map(({ move, y, incoming, outgoing, target }) => {
        const way = after ? outgoing : incoming;
        if (!way || !flight || !flying(move)) return null;
        return (
          <Token
            key={y}
            at={along(way[0], way[1], flight)}
            text={shownValue(move, names)}
            tone={target?.tone ?? oldTone}
          />
        );
      })}
      <Scrolling layout={layout} focus={layout.focus} titles={titles} />
    </svg>
  );
}

/** A removed object opens on its recipe. */
function open({ object, from }: ValueMove): void {
  inspect({ address: object ?? undefined, removed: from.origin === "removed" ? from.object : undefined }, "event");
}

function frameCount(picture: { older_frames: number; frames: unknown[] } | undefined): number {
  return picture ? picture.older_frames + picture.frames.length : 0;
}

function Card({ move, value, width }: { move: ValueMove; value: string; width: number }) {
  const [{ from }, name, letters] = [move, nameOf(move), lettersIn(width)];
  const origin =
    from.origin === "constant"
      ? "a constant"
      : from.origin === "removed"
        ? "removed object"
        : `in ${placeName(from.name)}`;
  return (
    <>
      <rect width={width} height={CARD} rx={5} />
      <text x={PADDING} y={13}>
        <tspan class="variable">{name}</tspan>{" "}
        <tspan class="value">{clipValue(value, letters - name.length - 1)}</tspan>
      </text>
      <text class="origin" x={PADDING} y={25}>
        {clip(origin, letters * 1.1)}
      </text>
    </>
  );
}

function Token({ at, text, tone }: { at: Point; text: string; tone: string }) {
  const shown = clip(text, 14);
  const width = shown.length * LETTER + 12;
  return (
    <g class={`token ${tone}`} transform={`translate(${at.x} ${at.y})`}>
      <rect x={-width / 2} y={-9} width={width} height={18} rx={9} />
      <text y={4} text-anchor="middle">
        {shown}
      </text>
    </g>
  );
}
