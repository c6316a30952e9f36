/** Reading a chart of live ranges: what a range is called, and where things are in it. */
import type { ChartOperation, ChartRange, ChartVariable, Position, RegisterChart } from "../vm.ts";

/** A value, or a variable with all its values. */
export type Picked = { range: number; variable?: undefined } | { range?: undefined; variable: number };

export interface Chart extends RegisterChart {
  /** For each range, the variables that it is: the program's own first. */
  owners: ChartVariable[][];
}

export function withOwners(chart: RegisterChart): Chart {
  const owners = chart.ranges.map((): ChartVariable[] => []);
  for (const variable of chart.variables.toSorted((a, b) => Number(a.at.jdk) - Number(b.at.jdk))) {
    for (const range of variable.ranges) owners[range]?.push(variable);
  }
  return { ...chart, owners };
}

/** Its variable's name, or else the IR's. */
export function labelOf({ owners, ranges }: Chart, range: number): string {
  return owners[range]?.[0]?.name ?? `v${ranges[range]?.value}`;
}

export function locationOf({ locations }: Chart, range: ChartRange): string {
  return locations[range.location]?.name ?? "";
}

/** The operation that computes a value or, for a block's parameter, the block's first. */
export function definitionOf({ operations }: Chart, range: ChartRange): ChartOperation | undefined {
  return operations[range.defined >> 1];
}

/** The operation that a paused run does next, if it is in this compilation. */
export function nextOperation({ operations }: Chart, paused: Position | undefined): number | undefined {
  const isNext = ({ node, block }: ChartOperation) =>
    node === null ? block === paused?.ends_block : node === paused?.node;
  const index = operations.findIndex(isNext);
  return index < 0 ? undefined : index;
}

/** The ranges that hold their locations just before an operation. */
export function liveBefore({ ranges }: Chart, operation: number): number[] {
  const isLive = ({ spans }: ChartRange) => spans.some(([start, end]) => start <= 2 * operation && 2 * operation < end);
  return ranges.flatMap((range, index) => (isLive(range) ? [index] : []));
}

export function rangesOf({ variables }: Chart, picked: Picked | undefined): number[] {
  if (!picked) return [];
  return picked.variable === undefined ? [picked.range] : (variables[picked.variable]?.ranges ?? []);
}
