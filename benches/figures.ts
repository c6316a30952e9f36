// Summaries, and tables in Markdown.

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[sorted.length >> 1] ?? Number.NaN;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The geometric mean of ratios, with each that is below 1 counted as 1, so that wins hide no losses. */
export function meanOfLosses(ratios: readonly number[]): number {
  return geometricMean(ratios.map((each) => Math.max(each, 1)));
}

export function time(milliseconds: number): string {
  return milliseconds.toFixed(milliseconds < 10 ? 2 : milliseconds < 100 ? 1 : 0);
}

export function ratio(value: number): string {
  return `${value.toFixed(2)}x`;
}

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeading(title: string, first: string, ...columns: string[]): void {
  console.log(`\n${title}\n`);
  printRow(first, ...columns);
  printRow("---", ...columns.map(() => "--:"));
}
