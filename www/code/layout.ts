/**
 * Where blocks and edges go. Every block and edge of several passes is laid out as one graph, and each pass draws its
 * own part of that. So a block stays where it is for as long as it exists.
 */
import { useEffect, useState } from "preact/hooks";
import { clip, LETTER, type Point, type Size } from "../drawing/geometry.ts";
import type { IrBlock, IrEdge, IrPass, IrWay } from "../vm.ts";

export const BOX: Size = { width: 186, height: 47 };

export interface Outline {
  box: Size;
  blocks: number[];
  edges: { key: string; from: number; to: number; closesLoop: boolean; labelWidth: number }[];
}

export interface Layout extends Size {
  centres: Map<number, Point>;
  /** A block's edge to itself has none. */
  routes: Map<string, { points: Point[]; label: Point }>;
}

const WAYS: Record<IrWay, string> = {
  always: "",
  true: "true",
  false: "false",
  case: "case",
  default: "default",
  returns: "returns",
  throws: "throws",
};

export const edgeKey = (from: IrBlock, edge: IrEdge) => `${from.id} ${edge.to}`;

export function edgeLabel(from: IrBlock, { way, keys, count }: IrEdge): string {
  const when = clip(`${WAYS[way]} ${keys.join(",")}`.trim(), 16);
  return count === null ? when : `${when} ×${count.toLocaleString("en")}${from.counts === "all-callers" ? "*" : ""}`;
}

function outlineOf(passes: IrPass[]): Outline {
  const [blocks, edges] = [new Set<number>(), new Map<string, Outline["edges"][number]>()];
  for (const block of passes.flatMap((pass) => pass.blocks)) {
    blocks.add(block.id);
    for (const edge of block.edges.filter(({ to }) => to !== block.id)) {
      const key = edgeKey(block, edge);
      const labelWidth = Math.max(edgeLabel(block, edge).length * LETTER, edges.get(key)?.labelWidth ?? 0);
      edges.set(key, { key, from: block.id, to: edge.to, closesLoop: edge.closes_loop, labelWidth });
    }
  }
  return { box: BOX, blocks: [...blocks], edges: [...edges.values()] };
}

type Subject = IrPass | IrPass[];
const layouts = new WeakMap<Subject, Layout | "failed">();

/** The layout of one pass or of them all, once it is ready. */
export function useLayout(subject: Subject): Layout | "failed" | undefined {
  const [, setFinished] = useState<Subject>();
  useEffect(() => {
    if (typeof layouts.get(subject) === "object") return;
    const worker = new Worker(new URL("./layout-worker.ts", import.meta.url), { type: "module" });
    const finish = (result: Layout | "failed") => {
      layouts.set(subject, result);
      setFinished(subject);
      worker.terminate();
    };
    worker.addEventListener("message", ({ data }) => finish(data));
    worker.addEventListener("error", (error) => {
      error.preventDefault();
      finish("failed");
    });
    worker.postMessage(outlineOf([subject].flat()));
    return () => worker.terminate();
  }, [subject]);
  return layouts.get(subject);
}
