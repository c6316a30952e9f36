/** Lays a graph out with dagre. That takes seconds for hundreds of blocks, which the page cannot stand still for. */
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { Point } from "../drawing/geometry.ts";
import type { Layout, Outline } from "./layout.ts";

/** Above this many blocks, centring each over its successors stretches some edges across the whole picture. */
const LARGE = 250;
/** Room for a block's exits, and for its edge to itself. */
const MARGIN = { x: 44, y: 14 };

function layOut({ box, blocks, edges }: Outline): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 50, edgesep: 22, ranksep: 22, ...(blocks.length > LARGE && { align: "DL" }) });
  for (const id of blocks) graph.setNode(`b${id}`, { ...box });
  // A back edge is laid out as if it ran forwards, so that a loop's header stays above its body.
  const links = edges.map(({ key, from, to, closesLoop, labelWidth }) => {
    const [v, w] = closesLoop ? [to, from] : [from, to];
    const link = { v: `b${v}`, w: `b${w}`, name: key };
    graph.setEdge(link, { width: labelWidth, height: labelWidth && 12, labelpos: "c" });
    return { link, key, closesLoop };
  });
  layout(graph);

  // The size that dagre reports leaves out edges that pass outside all the blocks.
  const { width: inner = 0, height: tall = 0 } = graph.graph();
  const xs = links.flatMap(({ link }) => graph.edge(link).points?.map(({ x }) => x) ?? []);
  const left = xs.reduce((least, x) => Math.min(least, x), 0) - MARGIN.x;
  const width = xs.reduce((most, x) => Math.max(most, x), inner) + MARGIN.x - left;
  const height = tall + 2 * MARGIN.y;
  const placed = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: x - left, y: y + MARGIN.y });
  const centres = blocks.map((id) => [id, placed(graph.node(`b${id}`))] as const);
  const routes = links.map(({ link, key, closesLoop }) => {
    const points = graph.edge(link).points?.map(placed) ?? [];
    return [key, { points: closesLoop ? points.toReversed() : points, label: placed(graph.edge(link)) }] as const;
  });
  return { width, height, centres: new Map(centres), routes: new Map(routes) };
}

addEventListener("message", ({ data }: MessageEvent<Outline>) => postMessage(layOut(data)));
