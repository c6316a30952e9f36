/** What two runs of one program did differently. */
import type { Run } from "./run.ts";
import type { Story } from "./story.ts";
import { count, shortMethod } from "./words.ts";

export interface Difference {
  subject: string;
  /** What each run did; empty if the matter never came up. */
  sides: [string, string];
  /** The event, in the first run. */
  index?: number;
}

type Outcomes = Map<string, { index: number; outcomes: string[] }>;

function gather(story: Story, withJdk: boolean) {
  const [decisions, deopts]: [Outcomes, Outcomes] = [new Map(), new Map()];
  const add = (to: Outcomes, subject: string, index: number, outcome: string) => {
    if (!to.has(subject)) to.set(subject, { index, outcomes: [] });
    to.get(subject)?.outcomes.push(outcome);
  };
  story.all().forEach((event, index) => {
    if (!withJdk && !story.isOwn(event)) return;
    if (event.kind === "inline") {
      const subject = `${shortMethod(event.caller)}, ${event.line ? `line ${event.line}` : `@${event.bci}`} → ${shortMethod(event.callee)}`;
      add(decisions, subject, index, event.inlined ? "✓ inlined" : `✕ ${event.message}`);
    } else if (event.kind === "deopt") {
      add(deopts, `${event.frames.map(({ method }) => shortMethod(method)).join(" › ")}: ${event.reason}`, index, "");
    }
  });
  return { decisions, deopts };
}

function differing(ours: Outcomes, theirs: Outcomes, summarise: (outcomes: string[]) => string): Difference[] {
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((subject): Difference[] => {
    const side = (of: Outcomes) => summarise(of.get(subject)?.outcomes ?? []);
    return side(ours) === side(theirs)
      ? []
      : [{ subject, sides: [side(ours), side(theirs)], index: ours.get(subject)?.index }];
  });
}

function printed(run: Run): string[] {
  return run.output.value
    .map(({ stream, text }) => (stream === "in" ? "" : text))
    .join("")
    .split("\n");
}

export function differences(ours: Run, theirs: Run, withJdk: boolean) {
  const [left, right] = [gather(ours.story, withJdk), gather(theirs.story, withJdk)];
  const [first, second] = [printed(ours), printed(theirs)];
  const lines = Array.from({ length: Math.max(first.length, second.length) }, (_, line): Difference => {
    return { subject: `Line ${line + 1}`, sides: [first[line] ?? "", second[line] ?? ""] };
  });
  return {
    decisions: differing(left.decisions, right.decisions, (all) => [...new Set(all)].sort().join(", ")),
    deopts: differing(left.deopts, right.deopts, (all) => (all.length ? count(all.length, "time") : "")),
    output: lines.filter(({ sides }) => sides[0] !== sides[1]),
  };
}

/** The figures by which runs are compared. */
export function totals({ story, cost }: Run, withJdk: boolean): Record<string, number> {
  const events = story.all().filter((event) => withJdk || story.isOwn(event));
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
