/** The IR and the wasm of a compilation, as lines. */
import { type SourcePosition, sourcePositionOf } from "../run/identity.ts";
import type { IrEntry, IrHistory, IrRow, Listing, Position } from "../vm.ts";
import { entryOf, explainRow, explainValue, isHeading, type Reading } from "./ir-words.ts";
import { INDENT, type Line, spell, valuesIn } from "./line.ts";

type Operation = Pick<IrEntry, "node" | "ends_block">;

export function placeOf(ir: IrHistory, { origin }: IrEntry): SourcePosition | undefined {
  const point = ir.origins[origin ?? -1];
  return point && sourcePositionOf(point);
}

/** What a line of IR is, or what a line of wasm was emitted for: a node, or the end of a block. */
function operationOf({ node, ends_block }: Operation): string | undefined {
  return node !== null ? `node ${node}` : ends_block !== null ? `end ${ends_block}` : undefined;
}

/** Whether a paused run is about to do this row. Only the last pass's result is what runs. */
export function isNext(row: IrRow, { ir, pass }: Reading, paused: Position | undefined): boolean {
  const next = paused && pass === ir.passes.at(-1) && operationOf(paused);
  return !!next && operationOf(entryOf(ir, row.entry)) === next;
}

export function irLines(rows: IrRow[], reading: Reading, showsStates: boolean, paused: Position | undefined): Line[] {
  return rows.flatMap((row): Line[] => {
    const entry = entryOf(reading.ir, row.entry);
    const [place, change] = [placeOf(reading.ir, entry), row.change ?? undefined];
    const [state, isOpen] = [entry.state?.code, showsStates || change === "new-state"];
    const line: Line = {
      words: isHeading(entry) ? entry.code : [INDENT, ...entry.code],
      state: isOpen ? state : undefined,
      folded: state && !isOpen ? valuesIn(state) : undefined,
      defines: entry.defines.map(({ value }) => value),
      kind: isHeading(entry) ? "block" : undefined,
      change,
      place,
      next: isNext(row, reading, paused),
      explain: (value) => (value === undefined ? explainRow(row, reading) : explainValue(value, reading)),
    };
    const explain = () => `One step of “${spell(entry.code)}”, whose price covers all of its steps.`;
    return [line, ...entry.steps.map((step): Line => ({ words: [step], place, explain }))];
  });
}

export function wasmLines({ ir, wasm }: Listing): Line[] {
  const finished = ir.passes.at(-1)?.rows.map((row) => entryOf(ir, row.entry));
  const entries = new Map(finished?.map((entry) => [operationOf(entry), entry]));
  entries.delete(undefined);
  return wasm.map((line) => {
    const entry = entries.get(operationOf(line));
    const purpose = entry ? `was emitted for “${spell(entry.code)}”` : "belongs to no one operation of the IR";
    return { words: [line.text], place: entry && placeOf(ir, entry), explain: () => `This WebAssembly ${purpose}.` };
  });
}
