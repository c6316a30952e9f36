/** In words: where each variable went, and why a value has the location that it has. */
import { pickSource } from "../app/selection.ts";
import { showJdk } from "../app/state.ts";
import { Prose } from "../glossary/Prose.tsx";
import { methodKey, sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import { atLine, count, listed } from "../run/words.ts";
import { Toggle } from "../shell/parts.tsx";
import type { ChartOperation, ChartRange, ChartVariable } from "../vm.ts";
import { type Chart, definitionOf, labelOf, liveBefore, locationOf, type Picked } from "./chart.ts";

const MOST_LISTED = 6;

export interface FactsProps {
  chart: Chart;
  names: Names;
  onPick: (picked: Picked) => void;
}

function some(items: string[]): string {
  const more = items.length - MOST_LISTED;
  return listed(more > 1 ? [...items.slice(0, MOST_LISTED), `${more} more`] : items);
}

/** The values of one variable are told apart by their names in the IR. */
function Values({ chart, ranges, areNamesakes, onPick }: FactsProps & { ranges: number[]; areNamesakes?: boolean }) {
  const nameOf = (index: number) => (areNamesakes ? `v${chart.ranges[index]?.value}` : labelOf(chart, index));
  return (
    <p class="values">
      {ranges.map((index) => (
        <button key={index} type="button" class="link" onClick={() => onPick({ range: index })}>
          {`${nameOf(index)} in ${locationOf(chart, chart.ranges[index] as ChartRange)}`}
        </button>
      ))}
    </p>
  );
}

function Calls({ calls, names }: { calls: ChartOperation[]; names: Names }) {
  const said = ({ callee, name, at }: ChartOperation) =>
    `${callee ? names.method(callee) : `a ${name}`}${at ? atLine(at, names) : ""}`;
  const distinct = [...new Map(calls.map((call) => [said(call), call.at]))];
  return (
    <p class="values">
      {distinct.slice(0, MOST_LISTED).map(([text, at]) => (
        <button key={text} type="button" class="link" onClick={() => pickSource(at ? sourcePositionOf(at) : undefined)}>
          {text}
        </button>
      ))}
      {distinct.length > MOST_LISTED && `and ${count(distinct.length - MOST_LISTED, "more call")}`}
    </p>
  );
}

function origin(chart: Chart, range: ChartRange, names: Names): string {
  const made = definitionOf(chart, range);
  const where = made?.at ? atLine(made.at, names) : "";
  if (range.defined === 0) return "arrives when the compiled code is entered";
  if (range.defined % 2 === 0) return `is a block parameter (a phi), made where paths meet${where}`;
  return `is the result of the ${made?.callee ? `call of ${names.method(made.callee)}` : made?.name}${where}`;
}

function WhySpilled({ range, ...props }: FactsProps & { range: ChartRange }) {
  const { spill, kind } = range;
  if (!spill) return null;
  if (spill.cause === "call") {
    const calls = spill.calls.flatMap((call) => props.chart.operations[call] ?? []);
    return (
      <>
        <p>
          <Prose text="It was spilled because a call may overwrite every register, and it is live across:" />
        </p>
        <Calls calls={calls} names={props.names} />
      </>
    );
  }
  const sort = kind === "float" || kind === "double" ? "floating-point" : "general";
  const why = spill.holders.length > 0 ? "was free where it is defined. These had them:" : "may be used at all.";
  return (
    <>
      <p>
        <Prose text={`It was spilled because no ${sort} register ${why}`} />
      </p>
      <Values {...props} ranges={spill.holders} />
    </>
  );
}

function AboutRange({ index, ...props }: FactsProps & { index: number }) {
  const { chart, names } = props;
  const range = chart.ranges[index];
  if (!range) return null;
  const owners = [...new Set(chart.owners[index]?.map(({ name, at }) => `${name} in ${names.method(at)}`))];
  const named =
    owners.length > 0 ? `The source calls it ${some(owners)}.` : "It is a temporary, with no name of its own.";
  const kept = "No operation reads it. It is kept for the interpreter, in case of a deoptimisation.";
  return (
    <>
      <h3>{`${labelOf(chart, index)} is in ${range.spill ? "spill slot" : "register"} ${locationOf(chart, range)}`}</h3>
      <WhySpilled range={range} {...props} />
      <p>
        <Prose text={`This ${range.kind}, v${range.value} in the IR, ${origin(chart, range, names)}.`} /> {named}{" "}
        {range.is_only_for_deopt && <Prose text={kept} />}
      </p>
    </>
  );
}

/** In a few words, for the list. */
function whereabouts(chart: Chart, { ranges, constants, removed, has_unread_value }: ChartVariable): string {
  const locations = new Set(ranges.map((index) => locationOf(chart, chart.ranges[index] as ChartRange)));
  const places = [...(removed ? ["removed object"] : []), ...locations];
  if (places.length > 0) return some(places);
  if (has_unread_value) return "dead";
  return constants.length > 0 ? `constant ${some(constants)}` : "not in this code";
}

function fates({ ranges, constants, removed, has_unread_value }: ChartVariable, names: Names): string[] {
  const isOnly = ranges.length === 0 && !has_unread_value && !removed;
  const sentences = [
    ranges.length > 1 &&
      `It is ${ranges.length} values, since in SSA form each assignment, each merge and each copy of the code makes a new one. Pick one to see why it is where it is.`,
    removed &&
      `The allocation of its ${names.class(removed)} was removed (scalar replacement), so only the values of its fields are left.`,
    constants.length > 0 &&
      `${isOnly ? "It is" : "In places it is"} ${constants.length > 1 ? "one of the constants" : "the constant"} ${some(constants)}. A constant is built into the operations that use it, and needs no register.`,
    has_unread_value &&
      ranges.length === 0 &&
      !removed &&
      "It is dead: nothing in the finished code reads what is computed for it, so it needs no place. Either the program does not use it on the paths that were compiled, or the optimiser folded it into its uses.",
  ].filter((each) => typeof each === "string");
  if (sentences.length > 0 || ranges.length > 0) return sentences;
  return [
    "This code never gives it a value. Either its lines were left to the interpreter, as lines that have never run are, or it was dead by the time that OSR entered the loop.",
  ];
}

function AboutVariable({ variable, ...props }: FactsProps & { variable: ChartVariable }) {
  const [first] = variable.ranges;
  const sentences = fates(variable, props.names);
  const fate = sentences.length > 0 && (
    <p>
      <Prose text={sentences.join(" ")} />
    </p>
  );
  if (first !== undefined && variable.ranges.length === 1) {
    return (
      <>
        <AboutRange index={first} {...props} />
        {fate}
      </>
    );
  }
  return (
    <>
      <h3>{`${variable.name} in ${props.names.method(variable.at)}`}</h3>
      {fate}
      <Values {...props} ranges={variable.ranges} areNamesakes />
    </>
  );
}

function Summary({ chart: { ranges, locations } }: { chart: Chart }) {
  const spilled = (cause: string) => ranges.filter(({ spill }) => spill?.cause === cause).length;
  const [calls, crowded] = [spilled("call"), spilled("no-register")];
  const used = new Set(ranges.flatMap(({ location, spill }) => (spill ? [] : [location])));
  const use = (wanted: string, noun: string) => {
    const ofKind = locations.flatMap(({ kind }, index) => (kind === wanted ? index : []));
    return `${ofKind.filter((index) => used.has(index)).length} of ${count(ofKind.length, noun)}`;
  };
  const hasFloats = [...used].some((index) => locations[index]?.kind === "floating");
  const registers =
    use("general", "integer register") + (hasFloats ? ` and ${use("floating", "floating-point one")}` : "");
  const reasons = [
    calls > 0 && `${calls} for living across a call`,
    crowded > 0 && `${crowded} for want of a register`,
  ];
  const spills =
    calls + crowded > 0 ? `Spilled: ${listed(reasons.filter((each) => each !== false))}.` : "None is spilled.";
  const text = `The code has ${count(ranges.length, "value")}, and uses ${registers}. ${spills}`;
  return (
    <p>
      <Prose text={`${text} Each bar is a live range. Pick one, or a variable.`} />
    </p>
  );
}

export function Explanation({ picked, next, ...props }: FactsProps & { picked?: Picked; next?: number }) {
  const { chart } = props;
  const variable = chart.variables[picked?.variable ?? -1];
  return (
    <div class="explanation" aria-live="polite">
      {variable && <AboutVariable variable={variable} {...props} />}
      {picked?.range !== undefined && <AboutRange index={picked.range} {...props} />}
      {!picked && <Summary chart={chart} />}
      {next !== undefined && (
        <>
          <h3>{`Live now, before the ${chart.operations[next]?.name}`}</h3>
          <Values {...props} ranges={liveBefore(chart, next)} />
        </>
      )}
    </div>
  );
}

export function Variables({ chart, names, picked, onPick }: FactsProps & { picked?: Picked }) {
  const all = [...chart.variables.entries()];
  const hidesSome = all.some(([, { at }]) => at.jdk) && all.some(([, { at }]) => !at.jdk);
  const shown = all.filter(([, { at }]) => !at.jdk || showJdk.value || !hidesSome);
  const methods = [...new Map(shown.map(([, { at }]) => [methodKey(at), at]))];
  return (
    <div class="variables">
      {methods.map(([key, method]) => (
        <section key={key}>
          <h3>{`Variables of ${names.method(method)}`}</h3>
          {shown.map(
            ([index, variable]) =>
              methodKey(variable.at) === key && (
                <button
                  key={index}
                  type="button"
                  class="variable-row"
                  aria-pressed={picked?.variable === index}
                  onClick={() => onPick({ variable: index })}
                >
                  <code>{variable.name}</code> <small>{whereabouts(chart, variable)}</small>
                </button>
              ),
          )}
        </section>
      ))}
      {chart.lacks_names && <p class="muted">Some of this code has no names for its variables in its class file.</p>}
      {hidesSome && <Toggle state={showJdk}>The JDK's variables</Toggle>}
    </div>
  );
}
