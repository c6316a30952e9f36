/** A compilation as boxes within boxes: an inlined method lies inside its caller, and a real call hangs outside. */
import { clamp, clip, LETTER } from "../frames/geometry.ts";
import type { Compilation } from "../run/story.ts";
import { compilationName, count, shortClass, shortMethod } from "../run/words.ts";
import { reveal } from "../state.ts";
import type { EventOf } from "../vm.ts";

const HEAD = 40;
const GAP = 6;
const INDENT = 16;
/** The widest that a letter of the reasons' font is, on average. */
const PROSE_LETTER = 6.3;

interface Box {
  index: number;
  site: EventOf<"inline">;
  depth: number;
  y: number;
  height: number;
}

function layOut({ sites }: Compilation) {
  const children = Map.groupBy(sites, ({ event }) => event.parent);
  const boxes: Box[] = [];
  const within = (parent: number | null, depth: number, top: number): number => {
    let y = top + HEAD;
    for (const { index, event } of children.get(parent) ?? []) {
      const box = { index, site: event, depth, y, height: 0 };
      boxes.push(box);
      box.height = within(event.site, depth + 1, y) - y;
      y += box.height + GAP;
    }
    return y;
  };
  return { boxes, height: within(null, 1, 2) + 2 };
}

function tagOf({ binding, pragma, callee_bytes }: EventOf<"inline">): string {
  const how = typeof binding === "string" ? [] : ["guard" in binding ? "guarded" : "assumed"];
  return [...(pragma ? [`@${shortClass(pragma.name)}`] : []), ...how, `${callee_bytes} B`].join(" · ");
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
  const { boxes, height } = layOut(compilation);
  const deepest = Math.max(0, ...boxes.map(({ depth }) => depth));
  const width = Math.max(clamp(props.width, 320, 900), 260 + deepest * (INDENT + GAP));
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
        reason={`Compiled to ${count(event.operations, "operation")}${boxes.length ? "" : ". It makes no calls."}`}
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
          reason={`${site.inlined ? "Inlined" : "Stays a call"}${site.line ? ` at line ${site.line}` : ""}: ${site.explanation}`}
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
  reason: string;
  selected: boolean;
}

function Node({ index, depth, y, height, width: whole, kind, name, tag, reason, selected }: NodeProps) {
  const width = whole - 4 - depth * (INDENT + GAP);
  return (
    <g
      class={`site ${kind} ${selected ? "selected" : ""}`}
      transform={`translate(${2 + depth * INDENT} ${y})`}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={selected}
      aria-label={`${name}. ${reason}`}
      tabindex={selected ? 0 : -1}
      onClick={() => reveal(index)}
    >
      <title>{reason}</title>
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
      <text class="reason" x={25} y={32}>
        {clip(reason, (width - 34) / PROSE_LETTER)}
      </text>
    </g>
  );
}
