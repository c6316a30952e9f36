/** One pass's blocks, each with its rows, and in words. */
import type { SourcePosition } from "../run/identity.ts";
import { count, listed } from "../run/words.ts";
import type { IrBlock, IrCounts, IrEntry, IrRow } from "../vm.ts";
import { placeOf } from "./ir-lines.ts";
import { entryOf, isHeading, type Reading } from "./ir-words.ts";

export interface Block {
  id: number;
  /** Absent if this pass removed the block. */
  shape?: IrBlock;
  rows: IrRow[];
  /** Its operations and its end, less those that were removed. */
  entries: IrEntry[];
  /** Where each row came from. */
  places: (SourcePosition | undefined)[];
  /** The place that it goes by, and that place's label. */
  place?: SourcePosition;
  where: string;
  guards: number;
  isTrap: boolean;
}

export function blocksOf({ ir, pass, names }: Reading): Map<number, Block> {
  const grouped = new Map<number, IrRow[]>();
  for (const row of pass.rows) {
    if (!grouped.get(row.block)?.push(row)) grouped.set(row.block, [row]);
  }
  const shapes = new Map(pass.blocks.map((shape) => [shape.id, shape]));
  const blocks = [...grouped].map(([id, rows]): [number, Block] => {
    const present = rows.filter(({ change }) => change !== "removed").map((row) => entryOf(ir, row.entry));
    const entries = present.filter((entry) => !isHeading(entry));
    const first = entries.find(({ origin }) => origin !== null);
    const origin = ir.origins[first?.origin ?? -1];
    const block = {
      id,
      shape: shapes.get(id),
      rows,
      entries,
      places: rows.map((row) => placeOf(ir, entryOf(ir, row.entry))),
      place: first && placeOf(ir, first),
      where: origin ? (names.line(origin) ?? names.method(origin)) : "",
      guards: entries.filter(({ operation }) => operation === "guard").length,
      isTrap: entries.at(-1)?.operation === "deoptimize",
    };
    return [id, block];
  });
  return new Map(blocks);
}

export function roleOf({ id, shape, isTrap }: Block): string {
  if (!shape) return "removed";
  if (shape.dominator === null) return "entry";
  return shape.loops[0] === id ? "loop" : isTrap ? "trap" : "";
}

/** The blocks that every path to this one goes through, the nearest first. */
export function dominatorsOf(block: Block, blocks: Map<number, Block>): number[] {
  const all = [];
  for (let above = block.shape?.dominator; above != null; above = blocks.get(above)?.shape?.dominator) all.push(above);
  return all;
}

const COUNTS: Record<IrCounts, string> = {
  own: "The counts (×) are how often the interpreter had gone each way when this was compiled.",
  "all-callers":
    "The counts (×) are how often the interpreter had gone each way. The * says that the method was inlined, and that they cover all of its callers.",
  withheld: "Its edges have no counts: the branch has been copied or rearranged since the profile counted it.",
};
const MOST_NAMED = 6;

export function describeBlock(block: Block, dominators: number[] | undefined): string {
  const { id, shape, guards, isTrap } = block;
  if (!shape) return `This pass removed b${id}: nothing leads to it, or it has been joined to the block before it.`;
  const [header, depth] = [shape.loops[0], shape.loops.length];
  const loop = header === id ? "is the header of a loop" : `is in the loop that starts at b${header}`;
  const nesting = depth > 1 ? `, ${depth} loops deep,` : "";
  const named = dominators?.slice(0, MOST_NAMED).map((above) => `b${above}`) ?? [];
  if (dominators && dominators.length > MOST_NAMED) named.push(`${dominators.length - MOST_NAMED} more`);
  const parts = [
    `Block b${id} ${depth > 0 ? `${loop}${nesting} and ` : ""}costs ${count(shape.price, "step")} each time.`,
    named.length > 0 &&
      `Every path to it goes through ${listed(named)}, which dominate${named.length > 1 ? "" : "s"} it.`,
    dominators && "A dotted arrow leads to each block from its immediate dominator.",
    guards > 0 && `It has ${count(guards, "guard")} (▽), which can exit to the interpreter.`,
    isTrap && "It ends in a trap (▼), which always exits to the interpreter.",
    shape.counts && COUNTS[shape.counts],
  ];
  return parts.filter(Boolean).join(" ");
}
