/** A compilation as boxes within boxes: an inlined method lies inside its caller, and a real call hangs outside. */
import { useMemo } from "preact/hooks";
import { reveal } from "../app/session.ts";
import { clamp, fit, LETTER, viewOf, wrap } from "../drawing/geometry.ts";
import type { Compilation } from "../run/event-log.ts";
import { calleeOf, callerOf } from "../run/identity.ts";
import { type Names, simpleName } from "../run/names.ts";
import { atLine, compilationName, count } from "../run/words.ts";
import type { Room } from "../shell/hooks.ts";
import type { EventOf } from "../vm.ts";

const HEAD = 23;
const LINE = 14;
const GAP = 5;
const INDENT = 15;
/** What a box's text leaves free, for its glyph and its margins. */
const MARGINS = 34;
/** The widest that a letter of the names' font is, and one of the reasons' font on average. */
const [NAME_LETTER, PROSE_LETTER] = [7.3, 6.2];
const [NARROWEST_BOX, WIDEST_TREE, LARGEST_SCALE] = [260, 900, 1.15];

/** What a box says. */
interface Content {
  index: number;
  kind: "root" | "inlined" | "refused";
  name: string;
  tag: string;
  reason: string;
}

interface Box extends Content {
  depth: number;
  y: number;
  width: number;
  height: number;
  /** The name is never cut. If the tag does not fit beside it, that goes with the reason. */
  lines: { name: string[]; tag?: string; reason: string[] };
}

function contentOf({ index, event }: Compilation["sites"][number], names: Names): Content {
  const verdict = `${event.inlined ? "Inlined" : "Stays a call"}${atLine(callerOf(event), names)}`;
  const kind = event.inlined ? "inlined" : "refused";
  return {
    index,
    kind,
    name: names.method(calleeOf(event)),
    tag: tagOf(event),
    reason: `${verdict}. ${event.explanation}`,
  };
}

function layOut({ index, event, sites }: Compilation, names: Names, available: number) {
  const deepest = sites.reduce((most, site) => Math.max(most, site.event.depth), 0);
  const whole = clamp(available, NARROWEST_BOX + deepest * (INDENT + GAP), WIDEST_TREE);
  const children = Map.groupBy(sites, (site) => site.event.parent);
  const boxes: Box[] = [];
  const add = (content: Content, site: number | null, depth: number, y: number): number => {
    const width = whole - 4 - depth * (INDENT + GAP);
    const name = wrap(content.name, (width - MARGINS) / NAME_LETTER);
    const hasRoom =
      !content.tag || (name[0]?.length ?? 0) * NAME_LETTER + (content.tag.length + 1) * LETTER <= width - MARGINS;
    const reason = wrap(
      hasRoom ? content.reason : `${content.reason} (${content.tag})`,
      (width - MARGINS) / PROSE_LETTER,
    );
    const box = {
      ...content,
      depth,
      y,
      width,
      height: 0,
      lines: { name, tag: hasRoom ? content.tag : undefined, reason },
    };
    boxes.push(box);
    let bottom = y + HEAD + (name.length - 1 + reason.length) * LINE;
    for (const child of children.get(site) ?? [])
      bottom = add(contentOf(child, names), child.event.site, depth + 1, bottom) + GAP;
    box.height = bottom - y;
    return bottom;
  };
  const reason = `Compiled to ${count(event.operations, "IR operation")}.${sites.length ? "" : " The inliner met no call in it."}`;
  const root: Content = {
    index,
    kind: "root",
    name: compilationName(event, names),
    tag: count(event.bytes, "byte"),
    reason,
  };
  return { boxes, width: whole, height: add(root, null, 0, 2) + 2 };
}

function tagOf({ binding, pragma, callee_bytes, compared }: EventOf<"inline">): string {
  const how = typeof binding === "string" ? [] : ["guard" in binding ? "guarded" : "assumed"];
  const limit = compared?.quantity === "bytecode size" ? `, limit ${compared.limit}` : "";
  return [
    ...(pragma ? [`@${simpleName(pragma.name)}`] : []),
    ...how,
    ...(callee_bytes ? [count(callee_bytes, "byte") + limit] : []),
  ].join(" · ");
}

function moveFocus(key: KeyboardEvent & { currentTarget: SVGSVGElement }): void {
  const all = [...key.currentTarget.querySelectorAll<SVGGElement>(".site")];
  const by = { ArrowUp: -1, ArrowDown: 1, Enter: 0, " ": 0 }[key.key];
  const next = by === undefined ? undefined : all[all.indexOf(key.target as SVGGElement) + by];
  if (!next) return;
  key.preventDefault();
  next.focus();
  next.dispatchEvent(new MouseEvent("click"));
}

interface Props {
  compilation: Compilation;
  names: Names;
  selected: number | undefined;
  room: Room;
}

export function InliningTree({ compilation, names, selected, room }: Props) {
  const layout = useMemo(
    () => fit(room, (width) => layOut(compilation, names, width), LARGEST_SCALE),
    [compilation, compilation.sites.length, compilationName(compilation.event, names), room],
  );
  const lit = layout.boxes.find(({ index }) => index === selected) ?? layout.boxes[0];
  return (
    <svg
      class="drawing tree"
      {...viewOf(layout)}
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: SVG has no interactive elements of its own
      role="tree"
      aria-label={compilationName(compilation.event, names)}
      onKeyDown={moveFocus}
    >
      {layout.boxes.map((box) => (
        <Node key={box.index} box={box} selected={box === lit} />
      ))}
    </svg>
  );
}

function Node({ box: { index, depth, y, width, height, kind, lines }, selected }: { box: Box; selected: boolean }) {
  const baseline = (line: number) => 16 + line * LINE;
  return (
    <g
      class={`site ${kind} ${selected ? "selected" : ""}`}
      transform={`translate(${2 + depth * INDENT} ${y})`}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={selected}
      tabindex={selected ? 0 : -1}
      onClick={() => reveal(index)}
    >
      <rect width={width} height={height} rx={7} />
      <text class="glyph" x={9} y={baseline(0)}>
        {{ root: "■", inlined: "✓", refused: "✕" }[kind]}
      </text>
      {lines.name.map((line, number) => (
        <text key={number} class="name" x={25} y={baseline(number)}>
          {line}
        </text>
      ))}
      <text class="tag" x={width - 9} y={baseline(0)} text-anchor="end">
        {lines.tag}
      </text>
      {lines.reason.map((line, number) => (
        <text key={number} class="reason" x={25} y={baseline(lines.name.length + number)}>
          {`${line} `}
        </text>
      ))}
    </g>
  );
}
