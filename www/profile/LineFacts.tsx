/** Where one line's steps went, and then what the optimiser made of it. */
import { Prose } from "../glossary/Prose.tsx";
import { AboutLine } from "../remarks/AboutLine.tsx";
import { amountOf, byMethod, percent, type Totals } from "../run/profile.ts";
import type { Run } from "../run/run.ts";
import { count, listed, sentence } from "../run/words.ts";
import type { Profile, Share } from "../vm.ts";
import { type HotLine, lineName } from "./HotLines.tsx";
import { whereSpent } from "./words.ts";

/** A callee with less of a line's steps than this is not worth a mention. */
const WORTH_NAMING = 0.05;

/** The method of the class library that the program's own code called, on a share's stack. */
function entryToLibrary({ stacks, methods }: Profile, { stack }: Share): number | undefined {
  let entry: number | undefined;
  for (let frame = stacks[stack]; frame && methods[frame.method]?.jdk; frame = stacks[frame.caller ?? -1]) {
    // Nobody wrote a call of the classes that stand between a call site and its target.
    if (!/^java\.lang\.invoke\.|\//.test(methods[frame.method]?.method ?? "") || entry === undefined)
      entry = frame.method;
  }
  return entry;
}

export function LineFacts({ run, totals, line }: { run: Run; totals: Totals; line: HotLine }) {
  const [{ profile }, { names }] = [totals, run.log];
  const called = byMethod(profile, line.shares, (share) => entryToLibrary(profile, share));
  const named = called.filter(({ steps }) => steps >= WORTH_NAMING * line.steps).slice(0, 3);
  const inLibrary = amountOf(called.flatMap(({ shares }) => shares)).steps;
  const share = `${percent(line.steps, totals.steps)} of the run`;
  return (
    <>
      <h3>{sentence(`${lineName(run, line)} takes ${share}`).slice(0, -1)}</h3>
      {named.length > 0 && (
        <p>
          {`Of that, ${percent(inLibrary, line.steps)} is in the class library: `}
          {listed(named.map(({ method, steps }) => `${names.method(method)} (${percent(steps, line.steps)})`))}.
        </p>
      )}
      <p>
        <Prose text={`Its ${count(line.steps, "step")} are spent ${whereSpent(line.shares)}.`} />
        {line.bytes > 0 && ` It allocates ${count(line.bytes, "byte")}, ${percent(line.bytes, totals.bytes)} of all.`}
      </p>
      {line.method.path && <AboutLine run={run} path={line.method.path} line={line.line} method={line.method} />}
    </>
  );
}
