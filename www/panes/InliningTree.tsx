/** A compilation as boxes within boxes: an inlined method lies inside its caller, and a real call hangs outside. */
import { clamp, clip, LETTER } from "../frames/geometry.ts";
import type { Compilation } from "../run/story.ts";
import { compilationName, count, shortClass, shortMethod } from "../run/words.ts";
import { reveal } from "../state.ts";
import type { EventOf } from "../vm.ts";

const HEAD = 25;
const LINE = 15;
const GAP = 6;
const INDENT = 16;
/** The widest that a letter of the reasons' font is, on average. */
const PROSE_LETTER = 6.3;

interface Box {
  index: number;
  site: EventOf<"inline">;
  reason: string[];
  depth: number;
  y: number;
  height: number;
}

/** SVG does not wrap text by itself. */
function wrap(text: string, width: number): string[] {
  const letters = Math.floor((width - 34) / PROSE_LETTER);
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "gsu")) ?? [];
}

function widthAt(depth: number, whole: number): number {
  return whole - 4 - depth * (INDENT + GAP);
}

function layOut({ sites }: Compilation, width: number) {
  const children = Map.groupBy(sites, ({ event }) => event.parent);
  const boxes: Box[] = [];
  const within = (parent: number | null, depth: number, top: number, lines: number): number => {
    let y = top + HEAD + lines * LINE;
    for (const { index, event } of children.get(parent) ?? []) {
      const verdict = `${event.inlined ? "Inlined" : "Stays a call"}${event.line ? ` at line ${event.line}` : ""}`;
      const reason = wrap(`${verdict}. ${event.explanation}`, widthAt(depth, width));
      const box = { index, site: event, reason, depth, y, height: 0 };
      boxes.push(box);
      box.height = within(event.site, depth + 1, y, reason.length) - y;
      y += box.height + GAP;
    }
    return y;
  };
  return { boxes, height: within(null, 1, 2, 1) + 2 };
}

function tagOf({ binding, pragma, callee_bytes, compared }: EventOf<"inline">): string {
  const how = typeof binding === "string" ? [] : ["guard" in binding ? "guarded" : "assumed"];
  const limit = compared?.value === callee_bytes ? `, limit ${compared.limit}` : "";
  return [...(pragma ? [`@${shortClass(pragma.name)}`] : []), ...how, `${callee_bytes} B${limit}`].join(" · ");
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

export function InliningTree(props: { compilation: Compilation; selected: number | undefined; width: number }) {
  const { compilation, selected } = props;
  const deepest = Math.max(0, ...compilation.sites.map(({ event }) => event.depth));
  const width = Math.max(clamp(props.width, 320, 900), 300 + deepest * (INDENT + GAP));
  const { boxes, height } = layOut(compilation, width);
  const { event } = compilation;
  const isRoot = !boxes.some(({ index }) => index === selected);
  return (
    <svg
      class="drawing tree"
      width={width}
      height={height}
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: SVG has no interactive elements of its own
      role="tree"
      aria-label={compilationName(event)}
      onKeyDown={moveFocus}
    >
      <Node
        index={compilation.index}
        depth={0}
        y={2}
        height={height - 4}
        width={width}
        kind="root"
        name={compilationName(event)}
        tag={`${event.bytes} B`}
        reason={[`Compiled to ${count(event.operations, "operation")}.${boxes.length ? "" : " It makes no calls."}`]}
        selected={isRoot}
      />
      {boxes.map(({ site, ...box }) => (
        <Node
          key={box.index}
          {...box}
          width={width}
          kind={site.inlined ? "inlined" : "refused"}
          name={shortMethod(site.callee)}
          tag={tagOf(site)}
          selected={box.index === selected}
        />
      ))}
    </svg>
  );
}

interface NodeProps extends Omit<Box, "site"> {
  width: number;
  kind: "root" | "inlined" | "refused";
  name: string;
  tag: string;
  selected: boolean;
}

function Node({ index, depth, y, height, width: whole, kind, name, tag, reason, selected }: NodeProps) {
  const width = widthAt(depth, whole);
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
      <text class="glyph" x={9} y={17}>
        {{ root: "■", inlined: "✓", refused: "✕" }[kind]}
      </text>
      <text class="name" x={25} y={17}>
        {clip(name, (width - 44 - tag.length * LETTER) / 7.3)}
      </text>
      <text class="tag" x={width - 9} y={17} text-anchor="end">
        {tag}
      </text>
      {reason.map((line, number) => (
        <text key={number} class="reason" x={25} y={32 + number * LINE}>
          {`${line} `}
        </text>
      ))}
    </g>
  );
}
