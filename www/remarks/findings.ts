/** What a run's events say about one line of the program, with what is likeliest to make it slow first. */
import type { Compilation, EventLog, Indexed } from "../run/event-log.ts";
import { type CodePoint, calleeOf, callerOf, methodKey, pointOf, sourcePositionOf } from "../run/identity.ts";
import { compilationName, count, plainly, remarkTitle, sentence } from "../run/words.ts";
import type { EventOf, VmEvent } from "../vm.ts";

export type Remark = Indexed<EventOf<"remark">>;
type Call = EventOf<"inline">;

export interface Finding {
  /** The event that has the detail. */
  index: number;
  glyph: string;
  tone: string;
  title: string;
  why: string;
  /** The VM's code for that. Two compilations may give one reason with different figures. */
  reason: string;
  advice?: string;
  /** A guess at its cost, which is only for putting findings in order. */
  weight: number;
}

const SMALLER = "Make it smaller: move what it seldom does to a method of its own.";
const CALL_ADVICE: Record<string, string> = {
  "virtual-call":
    "If its result does not change, call it once, before the loop. Or let it meet at most two classes, by giving each class a loop of its own.",
  "too-big": SMALLER,
  "hot-method-too-big": SMALLER,
  "already-compiled-big": SMALLER,
  "already-compiled-medium": SMALLER,
  "recursive-too-deep": "Make fewer calls: use a loop, or keep results that are needed again.",
  recursive: "Make fewer calls: use a loop, or keep results that are needed again.",
  "too-deep": "Put fewer calls between the hot loop and this one.",
  "no-inline-pragma": "Take @NoInline off it.",
  "handle-not-constant": "Keep the method handle in a static final field.",
};
const LIBRARY_CALL = "The class library does this work for your call. Make the call less often.";

const WEIGHTS = { allocation: 6, lock: 6, hiddenLoop: 8, call: 4, "range-check": 2, loop: 1, deopt: 0.5 };

/** What is in loops comes first, and what is not worth changing last. */
export function weightOf({ topic, jdk, advice, loop_depth }: Remark["event"]): number {
  return advice ? WEIGHTS[topic === "loop" && jdk ? "hiddenLoop" : topic] * (1 + loop_depth / 4) : 0;
}

/** The calls by which a site's method was inlined, innermost first. */
function callsTo(compilation: Compilation, site: number | null): Call[] {
  const call = site === null ? undefined : compilation.sites[site]?.event;
  return call ? [call, ...callsTo(compilation, call.parent)] : [];
}

/** The share of a line's runs that get this far into the library, by the profile. */
function shareOf(calls: Call[]): number {
  const own = calls.findIndex(({ caller_jdk }) => !caller_jdk);
  const shares = (own < 0 ? calls : calls.slice(0, own)).map((it) =>
    it.caller_count ? it.count / it.caller_count : 1,
  );
  return shares.reduce((product, share) => product * Math.min(share, 1), 1);
}

/** The last compilation of each method and of each OSR loop, latest first. The ones before it were thrown away. */
export function finalCompilations(log: EventLog): Compilation[] {
  const last = new Map([...log.compilations.values()].map((it) => [`${methodKey(it.event)}@${it.event.osr_bci}`, it]));
  return [...last.values()].sort((a, b) => b.index - a.index);
}

function ofRemark({ index, event }: Remark, log: EventLog, share: number): Finding {
  // What matters about a loop that the student cannot see is that it is there, and not whether it was unrolled.
  const hidden = event.topic === "loop" && event.jdk && event.advice;
  const loop = { glyph: "↻", title: `This line runs a loop in ${log.names.method(event)}.`, why: "" };
  return {
    index,
    glyph: event.done ? "✓" : "✕",
    tone: event.advice ? "compile" : "plain",
    title: remarkTitle(event, log.names),
    why: plainly(event.explanation, log.names),
    reason: event.reason,
    advice: event.advice ?? undefined,
    weight: weightOf(event) * share,
    ...(hidden ? loop : {}),
  };
}

/** The Inlining pane has the figures. Here it is enough to know the classes. */
function megamorphism({ reason, share, receivers, other_receivers }: Call, { names }: EventLog): string | undefined {
  if (reason !== "virtual-call" || !share || other_receivers === 0) return undefined;
  const classes = receivers.map((row) => names.class(row.class, row.loader_id)).join(", ");
  return `It is megamorphic: it has met objects of the classes ${classes} and more, so each call has to look up its method.`;
}

function ofCall({ index, event }: Indexed<Call>, log: EventLog, share: number): Finding {
  const { names } = log;
  const inside = event.caller_jdk ? ` in ${names.method(callerOf(event))}` : "";
  const isYours = !event.callee_jdk || ["virtual-call", "handle-not-constant"].includes(event.reason);
  return {
    index,
    glyph: "✕",
    tone: "refused",
    title: `The call of ${names.method(calleeOf(event))}${inside} was not inlined.`,
    why: megamorphism(event, log) ?? sentence(event.explanation),
    reason: event.reason,
    advice: isYours && !event.caller_jdk ? CALL_ADVICE[event.reason] : LIBRARY_CALL,
    weight: event.count === 0 && event.caller_count > 0 ? 0 : WEIGHTS.call * share,
  };
}

function ofDeopts(log: EventLog, isHere: (point: CodePoint | undefined) => boolean): Finding[] {
  const here = log.events.flatMap((event, index) =>
    event.kind === "deopt" && isHere(pointOf(event)) ? { index, event } : [],
  );
  return [...Map.groupBy(here, ({ event }) => event.reason).values()].flatMap(([first, ...rest]) =>
    first
      ? {
          index: first.index,
          glyph: "▼",
          tone: "deopt",
          title: `Compiled code was deoptimised here ${rest.length ? count(rest.length + 1, "time") : "once"}.`,
          why: plainly(first.event.explanation, log.names),
          reason: first.event.reason,
          weight: WEIGHTS.deopt * (rest.length + 1),
        }
      : [],
  );
}

/** The share of a line's steps that each method of the class library has used itself, by the method's key. */
export type LibraryShares = Map<string, number>;

/** Below this share, what a library method's own compilation has kept is no reason for the line's cost. */
const WORTH_FOLLOWING = 0.05;

/** The profile charges the library's time to the line, so what the busy methods' own code has kept belongs to it. */
function ofLibrary(all: Compilation[], log: EventLog, library: LibraryShares): Finding[] {
  const shareIn = ({ event }: Remark) => (event.own || !event.advice ? 0 : (library.get(methodKey(event)) ?? 0));
  const busy = all.flatMap(({ remarks }) => remarks.filter((remark) => shareIn(remark) >= WORTH_FOLLOWING));
  const latest = new Map(busy.toReversed().map((remark) => [thingKey(remark.event), remark]));
  return [...latest.values()].map((remark) => ofRemark(remark, log, shareIn(remark)));
}

/** `findings` may be why the line is slow. `optimised` are its other remarks. */
export function findingsAt(log: EventLog, path: string, line: number, library: LibraryShares) {
  const isHere = (point: CodePoint | null | undefined) => point?.line === line && sourcePositionOf(point).path === path;
  const all = finalCompilations(log);
  const [findings, optimised]: [Finding[], Remark[]] = [ofDeopts(log, isHere), []];
  for (const compilation of all.filter(({ own }) => own)) {
    for (const remark of compilation.remarks.filter(({ event }) => isHere(event.own))) {
      const { jdk, site, done, advice, topic } = remark.event;
      // A loop's or a check's cost is all in its own method. An object also has to be filled and collected.
      const estimate = shareOf(callsTo(compilation, site)) / (topic === "allocation" || topic === "lock" ? 2 : 20);
      const share = Math.max(estimate, library.get(methodKey(remark.event)) ?? 0);
      if (done && !advice) optimised.push(remark);
      else findings.push(ofRemark(remark, log, jdk ? share : 1));
    }
    for (const site of compilation.sites.filter(({ event }) => !event.inlined)) {
      const calls = callsTo(compilation, site.event.site);
      const written = calls.find((call) => !call.caller_jdk && call.line !== null);
      if (written && isHere(callerOf(written))) findings.push(ofCall(site, log, shareOf(calls)));
    }
  }
  // What was removed from the copy that this line inlined is no news of the library's own code.
  const told = new Set([...findings, ...optimised].map(({ index }) => remarkedBytecode(log.events[index])));
  // An inlined method's lock is placed at its call, and so is not known by its bytecode.
  const isTold = ({ index, reason }: Finding) =>
    told.has(remarkedBytecode(log.events[index])) ||
    (reason === "shared-object" && findings.some((other) => other.reason === reason));
  findings.push(...ofLibrary(all, log, library).filter((finding) => !isTold(finding)));
  const distinct = new Map(
    findings.toReversed().map((it) => [it.title + it.reason, withLaterFate(it, optimised, log)]),
  );
  return { findings: [...distinct.values()].reverse().sort((a, b) => b.weight - a.weight), optimised };
}

function remarkedBytecode(event: VmEvent | undefined): string | undefined {
  return event?.kind === "remark" ? sourcePositionOf(event).bytecode : undefined;
}

/** What tells one written thing from another, whichever compilation it is in. */
export function thingKey(remark: Remark["event"]): string {
  return `${remark.topic} ${sourcePositionOf(remark).bytecode} ${remark.own && sourcePositionOf(remark.own).bytecode}`;
}

/** A method's own code may keep what a caller that inlines it later removes. */
function withLaterFate(finding: Finding, optimised: Remark[], log: EventLog): Finding {
  const event = log.events[finding.index];
  if (event?.kind !== "remark") return finding;
  const later = optimised.find((it) => it.event.compile > event.compile && thingKey(it.event) === thingKey(event));
  const [keeper, remover] = [event, later?.event].map((it) => log.compilationOf(it)?.event);
  if (!keeper || !remover) return finding;
  const [first, second] = [keeper, remover].map((it) => compilationName(it, log.names));
  const why = `${finding.why} That is in ${first}. Later, ${second} did optimise it.`;
  return { ...finding, why, weight: finding.weight / 4 };
}
