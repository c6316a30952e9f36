/** A control-flow graph as a picture. */
import { useMemo } from "preact/hooks";
import { clip, LETTER, type Point, viewOf } from "../drawing/geometry.ts";
import { count } from "../run/words.ts";
import { type Block, roleOf } from "./blocks.ts";
import { shortTally } from "./ir-words.ts";
import { BOX, edgeKey, edgeLabel, type Layout } from "./layout.ts";
import { spell } from "./line.ts";

const [HALF_WIDTH, HALF_HEIGHT, PADDING] = [BOX.width / 2, BOX.height / 2, 6];
const LETTERS = (BOX.width - 2 * PADDING) / LETTER;
/** How far the shading of a loop reaches beyond its blocks, by depth. Deeper loops are shaded as the last is. */
const HALOS = [13, 8, 4];

/** A line through the points, with its corners rounded. */
function through(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index ? "L" : "M"}${x} ${y}`;
    const before = points[index - 1] ?? next;
    return `L${(before.x + x) / 2} ${(before.y + y) / 2}Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

function Arrow({ points, kind }: { points: Point[]; kind: string }) {
  const [from, to] = points.slice(-2);
  if (!from || !to) return null;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return (
    <g class={`arrow ${kind}`}>
      <path d={through(points)} />
      <path class="tip" d="M0 0L-7 3.5V-3.5z" transform={`translate(${to.x} ${to.y}) rotate(${degrees})`} />
    </g>
  );
}

function toItself({ x, y }: Point): Point[] {
  const [side, out] = [x - HALF_WIDTH, x - HALF_WIDTH - 26];
  return [side, out, out, side].map((x, index) => ({ x, y: y + (index < 2 ? 13 : -13) }));
}

function edgesOf(blocks: Map<number, Block>, layout: Layout) {
  return [...blocks.values()].flatMap(({ id, shape }) => {
    const centre = layout.centres.get(id);
    if (!shape || !centre) return [];
    return shape.edges.map((edge) => {
      const route = layout.routes.get(edgeKey(shape, edge));
      const depth = shape.loops.filter((header) => blocks.get(edge.to)?.shape?.loops.includes(header)).length;
      const [key, text] = [edgeKey(shape, edge), edgeLabel(shape, edge)];
      return { ...edge, key, text, depth, points: route?.points ?? toItself(centre), label: route?.label };
    });
  });
}

/** All that lies behind the blocks: loops, edges and their labels. */
function Flow({ blocks, layout }: Pick<Props, "blocks" | "layout">) {
  const edges = edgesOf(blocks, layout);
  const halos = HALOS.map((reach, level) => {
    const boxes = [...blocks.values()].flatMap(({ id, shape }) => {
      const at = shape && shape.loops.length > level && layout.centres.get(id);
      return at ? `M${at.x - HALF_WIDTH} ${at.y - HALF_HEIGHT}h${BOX.width}v${BOX.height}h${-BOX.width}z` : [];
    });
    const outline = [...boxes, ...edges.filter(({ depth }) => depth > level).map(({ points }) => through(points))];
    const style = { class: `halo depth-${level}`, "stroke-width": 2 * reach, "stroke-linejoin": "round" as const };
    return outline.length > 0 && <path key={reach} d={outline.join("")} {...style} />;
  });
  return (
    <>
      {halos}
      {edges.map(({ key, points, way, closes_loop, count }) => (
        <Arrow key={key} points={points} kind={`${closes_loop ? "back" : way} ${count === 0 ? "unseen" : ""}`} />
      ))}
      {edges.map(({ key, text, label }) => {
        const width = text.length * LETTER;
        return (
          text &&
          label && (
            <g key={key} class="edge-label" transform={`translate(${label.x - width / 2} ${label.y - 6})`}>
              <rect x={-2} width={width + 4} height={13} rx={3} />
              <text y={10}>{text}</text>
            </g>
          )
        );
      })}
    </>
  );
}

/** The way from one box to another, from border to border. It bows, to keep clear of an edge between the same two. */
function between(from: Point, to: Point): Point[] {
  const [start, end] = [from.y + HALF_HEIGHT, to.y - HALF_HEIGHT];
  const [left, right] = [from.x - HALF_WIDTH + 22, to.x - HALF_WIDTH + 22];
  const isFar = end - start > 2 * BOX.height;
  const middle = { x: (left + right) / 2 - (isFar ? 70 : 0), y: (start + end) / 2 };
  return [{ x: left, y: start }, middle, { x: right, y: end }];
}

function Dominators({ blocks, layout }: Pick<Props, "blocks" | "layout">) {
  const arrows = [...blocks.values()].map(({ id, shape }) => {
    const [from, to] = [layout.centres.get(shape?.dominator ?? -1), layout.centres.get(id)];
    return from && to && <Arrow key={id} points={between(from, to)} kind="dominates" />;
  });
  return <>{arrows}</>;
}

function Contents({ block }: { block: Block }) {
  const { id, shape, entries, guards, isTrap, where, rows } = block;
  const [name, changes, end] = [`b${id} ${roleOf(block)}`.trim(), shortTally(rows), entries.at(-1)];
  const price = shape ? count(shape.price, "step") : "";
  const size = shape && !changes ? `${count(entries.length, "operation")}, ${price}` : price;
  const ending = end ? spell(end.code) : "";
  const exits = `${guards > 0 ? `▽${guards}` : ""}${isTrap ? "▼" : ""}`;
  const right = { x: BOX.width - PADDING, "text-anchor": "end" };
  const stub = [BOX.width, BOX.width + 24].map((x) => ({ x, y: HALF_HEIGHT + 8 }));
  return (
    <>
      <rect width={BOX.width} height={BOX.height} rx={5} />
      <text class="name" x={PADDING} y={13}>
        {name}
      </text>
      <text class="tag" y={13} {...right}>
        {clip(where, LETTERS - name.length - 1)}
      </text>
      <text class="tag" x={PADDING} y={27}>
        {size.length > LETTERS ? price : size}
      </text>
      <text class="changes" y={27} {...right}>
        {changes}
      </text>
      <text x={PADDING} y={41}>
        {ending.length > LETTERS ? `${ending.slice(0, LETTERS - 1)}…` : ending}
      </text>
      {exits && <Arrow points={stub} kind="exit" />}
      {exits && (
        <text class="exits" x={BOX.width + 3} y={HALF_HEIGHT + 1}>
          {exits}
        </text>
      )}
    </>
  );
}

interface Props {
  title: string;
  blocks: Map<number, Block>;
  layout: Layout;
  scale: number;
  selected: number;
  showsDominators: boolean;
  /** Further classes for a block. */
  looks: (block: Block) => string;
  onPick: (block: Block) => void;
}

export function GraphDrawing({ title, blocks, layout, scale, selected, showsDominators, looks, onPick }: Props) {
  const flow = useMemo(() => <Flow blocks={blocks} layout={layout} />, [blocks, layout]);
  const boxes = useMemo(
    () => [...blocks.values()].map((block) => ({ block, contents: <Contents block={block} /> })),
    [blocks],
  );
  return (
    <svg
      class={`drawing flow-graph ${showsDominators ? "with-dominators" : ""}`}
      {...viewOf({ ...layout, scale })}
      role="group"
      aria-label={title}
    >
      {flow}
      {showsDominators && <Dominators blocks={blocks} layout={layout} />}
      {boxes.map(({ block, contents }) => {
        const centre = layout.centres.get(block.id);
        return (
          centre && (
            <g
              key={block.id}
              id={`block-${block.id}`}
              class={`basic-block is-${roleOf(block) || "plain"} ${looks(block)}`}
              transform={`translate(${centre.x - HALF_WIDTH} ${centre.y - HALF_HEIGHT})`}
              role="option"
              aria-selected={block.id === selected}
              onClick={() => onPick(block)}
            >
              {contents}
            </g>
          )
        );
      })}
    </svg>
  );
}
