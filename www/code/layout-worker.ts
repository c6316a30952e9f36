/** Lays a graph out with dagre. That takes seconds for hundreds of blocks, which the page cannot stand still for. */
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { Layout, Outline } from "./layout.ts";

/** Above this many blocks, the ranking that makes edges shortest takes too long. */
const LARGE = 250;

function layOut({ box, blocks, edges }: Outline): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const ranker = blocks.length > LARGE ? "tight-tree" : "network-simplex";
  graph.setGraph({ nodesep: 50, edgesep: 22, ranksep: 22, marginx: 44, marginy: 14, ranker });
  for (const id of blocks) graph.setNode(`b${id}`, { ...box });
  // A back edge is laid out as if it ran forwards, so that a loop's header stays above its body.
  const links = edges.map(({ key, from, to, closesLoop, labelWidth }) => {
    const [v, w] = closesLoop ? [to, from] : [from, to];
    const link = { v: `b${v}`, w: `b${w}`, name: key };
    graph.setEdge(link, { width: labelWidth, height: labelWidth && 12, labelpos: "c" });
    return { link, key, closesLoop };
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const centres = blocks.map((id) => {
    const { x = 0, y = 0 } = graph.node(`b${id}`);
    return [id, { x, y }] as const;
  });
  const routes = links.map(({ link, key, closesLoop }) => {
    const { points = [], x = 0, y = 0 } = graph.edge(link);
    return [key, { points: closesLoop ? points.toReversed() : points, label: { x, y } }] as const;
  });
  return { width, height, centres: new Map(centres), routes: new Map(routes) };
}

addEventListener("message", ({ data }: MessageEvent<Outline>) => postMessage(layOut(data)));
