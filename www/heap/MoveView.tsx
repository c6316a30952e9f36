/** One object followed through a collection, with the word that refers to it. */

import { inspect } from "../app/inspecting.ts";
import { clip, LETTER } from "../drawing/geometry.ts";
import { pressable } from "../drawing/pressable.ts";
import { frameName } from "../frames/labels.ts";
import { BASELINE, PADDING } from "../frames/layout.ts";
import type { Names } from "../run/names.ts";
import { bareAddress } from "../run/words.ts";
import type { Followed } from "../vm.ts";
import { describePath, frameTone, PATH_COLUMNS, pathLines, rootName } from "./cells.ts";
import { generationTone, hex, objectLabel, size, typeLabel } from "./labels.ts";
import { type Collection, chosen, type Moment, useHeap } from "./moments.ts";
import { type Figure, type Picture, Sheet } from "./Sheet.tsx";

const [HEAD, STAGE, CAPTION, BOX, ARROW, UNDER] = [18, 52, 17, 31, 28, 9];

interface Holder {
  /** What sort of word it is, where it is, and its own name. */
  sort: string;
  place: string;
  name: string;
  tone: string;
}

/** The last link of the path to the object. */
function holderOf({ path }: Followed, names: Names): Holder | undefined {
  const [root, before, last] = [path?.roots[0], path?.steps.at(-2), path?.steps.at(-1)];
  if (before && last?.through) {
    const sort = before.object.class.dimensions ? "element" : "field";
    return { sort, place: `in the ${typeLabel(before.object.class, names)}`, name: last.through, tone: "tone-plain" };
  }
  if (root?.root === "word") {
    const { word, frame } = root;
    const sort = word.register ? "register" : "stack word";
    return {
      sort,
      place: `${word.place} in ${frameName(frame, names)}`,
      name: word.variable ?? word.label,
      tone: frameTone(frame),
    };
  }
  if (root?.root === "static") {
    return {
      sort: "static field",
      place: `of ${typeLabel(root.field.class, names)}`,
      name: root.field.field,
      tone: "tone-plain",
    };
  }
  return root && { sort: "reference", place: rootName(root, names), name: "reference", tone: "tone-plain" };
}

interface BoxProps {
  x: number;
  width: number;
  tone: string;
  name: string;
  /** Goes after the name, and is never cut. */
  address?: string;
  note: string;
  press?: () => void;
}

function Box({ x, width, tone, name, address = "", note, press }: BoxProps) {
  const letters = (width - 2 * PADDING) / LETTER;
  return (
    <g
      class={`card ${tone}`}
      transform={`translate(${x} ${CAPTION})`}
      {...(press && { ...pressable(press), tabindex: 0 })}
    >
      <title>{`${name}${address}, ${note}`}</title>
      <rect width={width} height={BOX} rx={5} />
      <text x={PADDING} y={BASELINE}>
        <tspan class="variable">{clip(name, letters - address.length)}</tspan>
        {address}
      </text>
      <text class="origin" x={PADDING} y={26}>
        {clip(note, letters * 1.2)}
      </text>
    </g>
  );
}

function Arrow({ path, x, y, tip, tone }: { path: string; x: number; y: number; tip: string; tone: string }) {
  return (
    <g class={`pointer ${tone}`}>
      <path d={path} />
      <path class="tip" d={`M${x} ${y}${tip}z`} />
    </g>
  );
}

function figureOf(followed: Followed, was: number, holder: Holder, { event }: Collection, names: Names): Figure {
  const { object, was_young } = followed;
  const [type, bytes] = [typeLabel(object.class, names), size(followed.size)];
  const captions = [
    `1. Before the collection, the ${holder.sort} holds the object's address.`,
    "2. The object is copied, and a forwarding pointer replaces the original's class word.",
    `3. The ${holder.sort} is given the new address, as is every other reference to the object.`,
  ];
  const titles = [
    was_young ? "Young generation" : "Old generation, before",
    `The ${holder.sort}`,
    event.major ? "Old generation, after" : "Old generation",
  ];
  const draw = (whole: number) => {
    const width = (whole - 2 * ARROW - 2) / 3;
    const [left, middle, right, y] = [1, 1 + width + ARROW, 1 + 2 * (width + ARROW), CAPTION + BOX / 2];
    const [from, to, foot] = [left + width / 2, right + width / 2, CAPTION + BOX];
    const original = {
      x: left,
      width,
      name: type,
      address: `@${hex(was)}`,
      press: () => inspect({ address: was }, "before"),
    };
    return (
      <g class="move">
        {[left, middle, right].map((x, index) => (
          <text key={x} class="column-title" x={x} y={BASELINE}>
            {titles[index]}
          </text>
        ))}
        {captions.map((caption, stage) => (
          <g key={caption} class="stage" transform={`translate(0 ${HEAD + stage * STAGE + (stage === 2 ? UNDER : 0)})`}>
            <text class="reason" x={1} y={BASELINE - 1}>
              {caption}
            </text>
            {stage === 0 && <Box {...original} tone={generationTone(was_young)} note={bytes} />}
            {stage === 1 && (
              <Box {...original} tone="tone-plain" note={`forwarded to ${bareAddress(object.address)}`} />
            )}
            {stage === 2 && (
              <Box x={left} width={width} tone="tone-plain from-constant" name="" note="its space is used again" />
            )}
            <Box
              x={middle}
              width={width}
              tone={holder.tone}
              name={holder.name}
              address={` = ${bareAddress(stage < 2 ? was : object.address)}`}
              note={holder.place}
            />
            {stage > 0 && (
              <Box
                x={right}
                width={width}
                tone="tone-old"
                name={type}
                address={`@${hex(object.address)}`}
                note={`the copy, ${bytes}`}
                press={() => inspect({ address: object.address }, "event")}
              />
            )}
            {stage < 2 && (
              <Arrow path={`M${middle} ${y}h${-ARROW}`} x={middle - ARROW} y={y} tip="l7 -4v8" tone={holder.tone} />
            )}
            {stage === 1 && (
              <Arrow path={`M${from} ${foot}v${UNDER}H${to}V${foot}`} x={to} y={foot} tip="l-4 6h8" tone="tone-plain" />
            )}
            {stage === 2 && (
              <Arrow path={`M${right} ${y}h${-ARROW}`} x={right} y={y} tip="l-7 -4v8" tone={holder.tone} />
            )}
          </g>
        ))}
      </g>
    );
  };
  return { height: HEAD + 3 * STAGE + UNDER, leastWidth: 500, draw };
}

function pictureOf(followed: Followed, moment: Moment, collection: Collection): Picture | string {
  const [{ object, path }, { names }] = [followed, moment.run.log];
  const [label, holder] = [
    objectLabel({ ...object, address: object.was ?? object.address }, names),
    holderOf(followed, names),
  ];
  const words =
    object.was === null
      ? `${label} is old, so this minor collection left it where it is.`
      : object.was === object.address
        ? `${label} was copied, and its copy happens to have the same address.`
        : `${label} ${followed.was_young ? "was promoted to" : "moved to"} ${bareAddress(object.address)}.`;
  if (!path) return `${words} No root reaches it now.`;
  const lines = [{ title: "Why is this alive?" }, { note: describePath(path) }, ...pathLines(path, moment)];
  const figure = object.was !== null && holder ? figureOf(followed, object.was, holder, collection, names) : undefined;
  return {
    words: `${words} To follow another, click "moved from" under Roots, or open any object.`,
    columns: PATH_COLUMNS,
    lines,
    figure,
  };
}

export function MoveView({ moment, collection }: { moment: Moment; collection: Collection }) {
  const choice = chosen.value?.collection === collection.event ? chosen.value : undefined;
  const asked = useHeap<Followed>(moment, "ask_followed", { address: choice?.was });
  const nothing = choice
    ? `${choice.label} died in this collection. Nothing kept it alive, so it was not copied, and its space will be used again.`
    : "No object moved in this collection. Try another one.";
  const forget = () => {
    chosen.value = undefined;
  };
  return (
    <Sheet
      label="Move"
      asked={asked}
      picture={(followed) => (followed ? pictureOf(followed, moment, collection) : nothing)}
    >
      {choice && asked.value === null && (
        <button type="button" class="link" onClick={forget}>
          Follow a survivor instead
        </button>
      )}
    </Sheet>
  );
}
