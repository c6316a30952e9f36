/** What a run has to say about one source file, in the lines of the text that was run. */

import { selection } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import type { Compilation, EventLog, Indexed } from "../run/event-log.ts";
import { calleeOf, methodKey, pointOf, sourcePositionOf } from "../run/identity.ts";
import { trapName } from "../run/terms.ts";
import { compilationName, explain, topicName } from "../run/words.ts";
import type { EventOf, SourceMap } from "../vm.ts";
import type { Mark } from "./marks.ts";

type Decision = Indexed<EventOf<"inline">>;

const MOST_EXPLAINED = 4;

/** A mark may stand for several events. Each click selects the next. */
function selectInTurn(indexes: number[]): () => void {
  return () => reveal(indexes[(indexes.indexOf(selection.value?.event ?? -1) + 1) % indexes.length] ?? 0);
}

function titleOf(all: Indexed[], log: EventLog): string {
  const tell = ({ event }: Indexed) => {
    const compilation = log.compilationOf(event)?.event;
    return `${compilation ? `In ${compilationName(compilation, log.names)}: ` : ""}${explain(event, log.names).join(" ")}`;
  };
  const told = [...new Set(all.map(tell))];
  const rest =
    told.length > MOST_EXPLAINED ? [`And ${told.length - MOST_EXPLAINED} more: each click selects the next.`] : [];
  return [...told.slice(0, MOST_EXPLAINED), ...rest].join("\n");
}

const callKey = (method: string, descriptor: string, bci: number): string => `${method}${descriptor}@${bci}`;

/**
 * The decisions about each written call: those of the chosen compilation, or else of the last that met the call. One
 * compilation decides a call once for each receiver and depth, and each loader's copy of it is decided by itself.
 */
function decisionsByCall(log: EventLog, chosen: Compilation | undefined): Map<string, Decision[]> {
  const byCopy = new Map<string, Decision[]>();
  const callOf = ({ event }: Decision) => callKey(event.caller, event.caller_descriptor, event.bci);
  for (const { sites } of [...log.compilations.values(), ...(chosen ? [chosen] : [])]) {
    const own = sites.filter(({ event }) => !event.caller_jdk);
    for (const [copy, all] of Map.groupBy(own, (site) => `${site.event.caller_loader_id} ${callOf(site)}`)) {
      byCopy.set(copy, all);
    }
  }
  return Map.groupBy([...byCopy.values()].flat(), callOf);
}

function callMarks(log: EventLog, source: SourceMap, chosen: Compilation | undefined): Mark[] {
  const decided = decisionsByCall(log, chosen);
  // javac copies some calls: those in a finally block, and those that initialise a field.
  const written = Map.groupBy(source.calls, ({ line, column }) => `${line}:${column}`);
  return [...written.values()].flatMap((copies) => {
    const all = copies.flatMap(({ method, descriptor, bci }) => decided.get(callKey(method, descriptor, bci)) ?? []);
    const [call] = copies;
    if (!call || all.length === 0) return [];
    const inlined = all.filter(({ event }) => event.inlined).length;
    return {
      line: call.line,
      name: call,
      kind: inlined === all.length ? "inlined" : inlined === 0 ? "refused" : "mixed",
      title: titleOf(all, log),
      select: selectInTurn(all.map(({ index }) => index)),
    };
  });
}

const BY_IMPORTANCE = ["allocation", "lock", "range-check", "loop"];
const rankOf = ({ topic }: EventOf<"remark">) => BY_IMPORTANCE.indexOf(topic);

/** One mark to a line. As with calls, the chosen compilation speaks first, and else the last that met the bytecode. */
function remarkMarks(log: EventLog, { path }: SourceMap, chosen: Compilation | undefined): Mark[] {
  const byBytecode = new Map<string, Compilation["remarks"]>();
  for (const { remarks } of [...log.compilations.values(), ...(chosen ? [chosen] : [])]) {
    // Nobody looks for news of a check that the library had inside it, and that is gone.
    const worthMarking = remarks.filter(({ event }) => !(event.done && event.jdk && event.topic === "range-check"));
    const here = worthMarking.filter(({ event: { own } }) => own && sourcePositionOf(own).path === path);
    const groups = Map.groupBy(here, ({ event: { own } }) => (own ? `${methodKey(own)}@${own.bci}` : ""));
    for (const [bytecode, all] of groups) byBytecode.set(bytecode, all);
  }
  const byLine = Map.groupBy([...byBytecode.values()].flat(), ({ event }) => event.own?.line ?? 0);
  return [...byLine].map(([line, all]) => {
    const kept = all.filter(({ event }) => !event.done).sort((a, b) => rankOf(a.event) - rankOf(b.event));
    const inOrder = [...kept, ...all.filter(({ event }) => event.done)];
    return {
      line,
      kind: kept.length === 0 ? "optimised" : kept.some(({ event }) => event.advice) ? "kept" : "harmless",
      label: [...new Set((kept.length > 0 ? kept : all).map(({ event }) => topicName(event)))].join(", "),
      title: titleOf(inOrder, log),
      select: selectInTurn(inOrder.map(({ index }) => index)),
    };
  });
}

function rebuildMarks(log: EventLog, { path }: SourceMap): Mark[] {
  const here = log.events.flatMap((event, index) => {
    const point = event.kind === "osr" || event.kind === "deopt" ? pointOf(event) : undefined;
    return point?.line && sourcePositionOf(point).path === path ? { index, event, line: point.line } : [];
  });
  return [...Map.groupBy(here, ({ line, event }) => `${line} ${event.kind}`).values()].flatMap((all) => {
    const [first] = all;
    if (!first) return [];
    const others = all.length > 1 ? ` This happened here ${all.length} times: each click selects the next.` : "";
    return {
      line: first.line,
      kind: first.event.kind === "osr" ? "osr" : "deopt",
      title: explain(first.event, log.names).join(" ") + others,
      select: selectInTurn(all.map(({ index }) => index)),
    };
  });
}

function trapMarks({ index, event, sites }: Compilation, { path }: SourceMap): Mark[] {
  const here = event.traps.filter(({ site, line }) => {
    const inlined = sites.find((each) => each.event.site === site);
    return line && sourcePositionOf(inlined ? calleeOf(inlined.event) : event).path === path;
  });
  return [...Map.groupBy(here, ({ line }) => line ?? 0)].map(([line, traps]) => ({
    line,
    kind: "trap",
    title: `Compilation ${event.id} has a trap here, which has not fired. It is for ${[...new Set(traps.map(({ reason }) => trapName(reason)))].join("; ")}.`,
    select: () => reveal(index),
  }));
}

export function annotate(log: EventLog, source: SourceMap, chosen: Compilation | undefined): Mark[] {
  const rebuilds = rebuildMarks(log, source);
  const hasFired = ({ line }: Mark) => rebuilds.some((each) => each.kind === "deopt" && each.line === line);
  const traps = chosen ? trapMarks(chosen, source).filter((trap) => !hasFired(trap)) : [];
  return [...callMarks(log, source, chosen), ...remarkMarks(log, source, chosen), ...rebuilds, ...traps];
}
