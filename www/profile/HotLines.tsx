/** The lines of the program, the costliest first. */
import type { ComponentChildren } from "preact";
import { methodKey } from "../run/identity.ts";
import { linesOf } from "../run/lines.ts";
import { type Measure, percent, type Totals } from "../run/profile.ts";
import type { Run } from "../run/run.ts";
import { count } from "../run/words.ts";
import { baseName, textOf } from "../store/program.ts";
import { amountText } from "./words.ts";

export type HotLine = Totals["lines"][number];

const MOST_LINES = 30;

export function lineName(run: Run, { method, line }: HotLine): string {
  return run.log.names.line({ ...method, source_file: method.path && baseName(method.path), line }) ?? "";
}

function sourceOf(run: Run, { method, line }: HotLine): string | undefined {
  const file = run.fileAt(method.path ?? undefined);
  return file && linesOf(textOf(run.program, file) ?? "")[line - 1]?.trim();
}

interface Props {
  run: Run;
  lines: HotLine[];
  totals: Totals;
  measure: Measure;
  picked: HotLine | undefined;
  onPick: (line: HotLine) => void;
  /** What the list leaves out. */
  children: ComponentChildren;
}

export function HotLines({ run, lines, totals, measure, picked, onPick, children }: Props) {
  return (
    <section class="hot-lines" aria-label="The costliest lines">
      {lines.slice(0, MOST_LINES).map((line) => (
        <button
          key={`${methodKey(line.method)} ${line.line}`}
          type="button"
          aria-pressed={line === picked}
          title={amountText(line[measure], measure)}
          style={{ "--share": `${(100 * line[measure]) / totals[measure]}%` }}
          onClick={() => onPick(line)}
        >
          <b>{percent(line[measure], totals[measure])}</b>
          <span>{`${lineName(run, line)}, in ${run.log.names.method(line.method)}`}</span>
          <code>{sourceOf(run, line)}</code>
        </button>
      ))}
      <p class="muted">
        {lines.length > MOST_LINES &&
          `${count(lines.length - MOST_LINES, "cheaper line")} not listed: click one in the editor. `}
        {children}
      </p>
    </section>
  );
}
