/** Where one line's steps went, and then what the optimiser made of it. */
import { Prose } from "../glossary/Prose.tsx";
import { AboutLine } from "../remarks/AboutLine.tsx";
import type { Names } from "../run/names.ts";
import { type Amount, byMethod, inLibrary, percent, type Totals } from "../run/profile.ts";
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

/** What the line called in the class library, and where the work was done if that was deeper down. */
function aboutLibrary(profile: Profile, line: HotLine, names: Names): string | undefined {
  const isWorthNaming = ({ steps }: Amount) => steps >= WORTH_NAMING * line.steps;
  const called = byMethod(profile, line.shares, (share) => entryToLibrary(profile, share)).filter(isWorthNaming);
  const [busiest] = inLibrary(profile, line.shares).filter(isWorthNaming);
  if (called.length === 0) return undefined;
  const parts = called
    .slice(0, 3)
    .map(({ method, steps }) => `${percent(steps, line.steps)} in ${names.method(method)}`);
  const isDeeper = busiest && !called.some(({ method }) => method === busiest.method);
  const deeper = isDeeper
    ? ` The busiest method below is ${names.method(busiest.method)}, with ${percent(busiest.steps, line.steps)}.`
    : "";
  return `Of that, the line spends ${listed(parts)}.${deeper}`;
}

export function LineFacts({ run, totals, line }: { run: Run; totals: Totals; line: HotLine }) {
  const library = aboutLibrary(totals.profile, line, run.log.names);
  const below = inLibrary(totals.profile, line.shares).map(({ method, steps }) => ({
    method,
    share: steps / line.steps,
  }));
  return (
    <>
      <h3>{sentence(`${lineName(run, line)} takes ${percent(line.steps, totals.steps)} of the run's steps`)}</h3>
      {library && <p>{library}</p>}
      <p>
        <Prose text={`Its ${count(line.steps, "step")} are spent ${whereSpent(line.shares)}.`} />
        {line.bytes > 0 && ` It allocates ${count(line.bytes, "byte")}, ${percent(line.bytes, totals.bytes)} of all.`}
      </p>
      {line.method.path && (
        <AboutLine run={run} path={line.method.path} line={line.line} method={line.method} library={below} />
      )}
    </>
  );
}
