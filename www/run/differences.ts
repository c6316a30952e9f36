/** What two runs of one program did differently. */
import { portableMethod } from "./bookmark.ts";
import type { EventLog } from "./event-log.ts";
import { calleeOf, callerOf, type MethodId } from "./identity.ts";
import type { Run } from "./run.ts";
import { trapName } from "./terms.ts";
import { count } from "./words.ts";

export interface Difference {
  key: string;
  subject: string;
  /** What each run did; empty if the matter never came up. */
  sides: [string, string];
  /** The event, in the first run. */
  index?: number;
}

export interface Differences {
  rows: Difference[];
  /** How much was compared, if not all. */
  extent?: string;
}

type Outcomes = Map<string, { subject: string; index: number; outcomes: string[] }>;

function gather(log: EventLog, withJdk: boolean) {
  const { names } = log;
  const [decisions, deopts]: [Outcomes, Outcomes] = [new Map(), new Map()];
  const keyOf = (id: MethodId) => `${id.loader_id} ${portableMethod(id, names)}`;
  const add = (to: Outcomes, key: string, subject: string, index: number, outcome: string) => {
    if (!to.has(key)) to.set(key, { subject, index, outcomes: [] });
    to.get(key)?.outcomes.push(outcome);
  };
  for (const [index, event] of log.all().entries()) {
    if (!withJdk && !log.isOwn(event)) continue;
    if (event.kind === "inline") {
      const [caller, callee] = [callerOf(event), calleeOf(event)];
      const where = [names.method(caller), names.line(caller), `bci ${event.bci}`].filter(Boolean).join(", ");
      const outcome = event.inlined ? "✓ inlined" : `✕ ${event.message}`;
      add(
        decisions,
        `${keyOf(caller)} ${event.bci} ${keyOf(callee)}`,
        `${where} → ${names.method(callee)}`,
        index,
        outcome,
      );
    } else if (event.kind === "deopt") {
      const frames = event.frames.map((frame) => names.method(frame)).join(" › ");
      add(deopts, `${event.frames.map(keyOf)} ${event.reason}`, `${frames}: ${trapName(event.reason)}`, index, "");
    }
  }
  return { decisions, deopts };
}

function differing(ours: Outcomes, theirs: Outcomes, summarise: (outcomes: string[]) => string): Difference[] {
  return [...new Map([...theirs, ...ours])]
    .map(([key, { subject }]): Difference => {
      const side = (of: Outcomes) => summarise(of.get(key)?.outcomes ?? []);
      return { key, subject, sides: [side(ours), side(theirs)], index: ours.get(key)?.index };
    })
    .filter(({ sides }) => sides[0] !== sides[1]);
}

export const isCutShort = ({ status }: Run): boolean => status.value?.status === "halted";

function differingOutput(ours: Run, theirs: Run): Differences {
  const both = [ours.transcript.value, theirs.transcript.value];
  const [first = [], second = []] = both.map(({ start }) => start.split("\n"));
  const halted = [ours, theirs].filter(isCutShort).map(({ transcript }) => transcript.value);
  const cut = [...halted, ...both.filter(({ start, printed }) => printed > start.length)];
  // The last line of what was kept may be only part of a line.
  const whole = Math.min(
    ...cut.map(({ start }) => start.split("\n").length - 1),
    Math.max(first.length, second.length),
  );
  const show = (line: string | undefined) => (line === "" ? "(an empty line)" : (line ?? ""));
  const rows: Difference[] = [];
  for (let line = 0; line < whole; line++) {
    if (first[line] === second[line]) continue;
    // What follows the last newline is no line if it is empty.
    const [left, right] = [first, second].map((lines) =>
      line === lines.length - 1 ? lines[line] || undefined : lines[line],
    );
    if (left === undefined && right === undefined) continue;
    rows.push({ key: String(line), subject: `Line ${line + 1}`, sides: [show(left), show(right)] });
  }
  const [left = 0, right = 0] = both.map(({ printed }) => printed);
  if (left !== right && halted.length === 0 && (cut.length > 0 || rows.length === 0)) {
    rows.unshift({ key: "length", subject: "Length", sides: [count(left, "character"), count(right, "character")] });
  }
  const why = halted.length > 0 ? "a run was halted" : "the rest was not kept";
  return { rows, extent: cut.length > 0 ? `in the first ${count(whole, "line")}; ${why}` : undefined };
}

export function differences(ours: Run, theirs: Run, withJdk: boolean): Record<string, Differences> {
  const [left, right] = [gather(ours.log, withJdk), gather(theirs.log, withJdk)];
  const isCut = ours.log.isTruncated() || theirs.log.isTruncated();
  const extent = isCut ? "among the events that were recorded; a record was full" : undefined;
  const verdicts = (all: string[]) => [...new Set(all)].sort().join(", ");
  const times = (all: string[]) => (all.length ? count(all.length, "time") : "");
  return {
    "Inlining decisions": { rows: differing(left.decisions, right.decisions, verdicts), extent },
    Deoptimisations: { rows: differing(left.deopts, right.deopts, times), extent },
    Output: differingOutput(ours, theirs),
  };
}

/** The figures by which runs are compared. */
export function totals({ log, cost }: Run, withJdk: boolean): Record<string, number> {
  const events = log.all().filter((event) => withJdk || log.isOwn(event));
  const of = (kind: string) => events.filter((event) => event.kind === kind).length;
  return {
    "Cost, in steps": cost.value,
    Compilations: of("compile"),
    "Compiled operations": events.reduce((sum, event) => sum + (event.kind === "compile" ? event.operations : 0), 0),
    "Calls inlined": events.filter((event) => event.kind === "inline" && event.inlined).length,
    "On-stack replacements": of("osr"),
    Deoptimisations: of("deopt"),
    Collections: of("collection"),
  };
}
