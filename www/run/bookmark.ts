/** Finding a moment of one run in another: after an edit, on the other convention, or in a later release. */
import type { Bookmark, EventName } from "../store/link.ts";
import type { Goal, Stop, VmEvent } from "../vm.ts";
import type { EventLog } from "./event-log.ts";
import { calleeOf, callerOf, className, type MethodId, methodName } from "./identity.ts";
import type { Names } from "./names.ts";
import type { Run } from "./run.ts";

/** An event, or a moment between events at which the run has been paused. */
export type Selection = { event: number; stop?: undefined } | { event?: undefined; stop: Stop };

/** The goal that leads to a selection. */
export function goalOf(selected: Selection): Goal {
  return selected.stop ? { to: "moment", moment: selected.stop.moment } : { to: "event", index: selected.event };
}

/** Loaders are left out, since their numbers belong to one run. The count of occurrences tells their copies apart. */
export function portableMethod({ method, descriptor }: MethodId, names: Names): string {
  return `${names.portable(className(method))}::${methodName(method)}${descriptor}`;
}

function subjectOf(event: VmEvent, names: Names): string {
  const spell = (id: MethodId) => portableMethod(id, names);
  if (event.kind === "deopt") return event.frames.map(spell).join(" ");
  if (event.kind === "inline") return `${spell(callerOf(event))} ${spell(calleeOf(event))}`;
  if (event.kind === "remark") return `${spell(event)} ${event.topic}`;
  if (event.kind === "class-load") return names.portable(event.class);
  if (event.kind === "compile") return `${spell(event)}${event.osr_bci === null ? "" : " osr"}`;
  if (event.kind === "loader") return event.name;
  if (event.kind === "violation") return event.rule;
  if (event.kind === "warning") return event.subject;
  return "method" in event ? spell(event) : "";
}

function eventsLike({ events, names }: EventLog, kind: string, subject: string): number[] {
  return events.flatMap((event, index) => (event.kind === kind && subjectOf(event, names) === subject ? [index] : []));
}

function nameEvent(log: EventLog, index: number): EventName | undefined {
  const event = log.events[index];
  if (!event) return undefined;
  const subject = subjectOf(event, log.names);
  return { kind: event.kind, subject, occurrence: eventsLike(log, event.kind, subject).indexOf(index) + 1 };
}

/** The last event before a pause that the program alone decides, as a collection is not. */
function anchorOf(log: EventLog, stop: Stop): number {
  const isFirm = (event: VmEvent) => ["class-load", "compile", "osr", "deopt"].includes(event.kind) && log.isOwn(event);
  return log.events.findLastIndex((event, index) => index < stop.events && isFirm(event));
}

const goalAt = (index: number): Goal => (index < 0 ? { to: "start" } : { to: "event", index });

export async function bookmark(run: Run, selected: Selection): Promise<Bookmark> {
  if (!selected.stop) return { event: nameEvent(run.log, selected.event) };
  const anchor = anchorOf(run.log, selected.stop);
  return { event: nameEvent(run.log, anchor), pause: await run.landmark(goalAt(anchor), selected.stop.moment) };
}

/** Where a bookmark leads in this run, if what it names happens here. */
export async function find(run: Run, { event, pause }: Bookmark): Promise<Selection | undefined> {
  const index = event ? eventsLike(run.log, event.kind, event.subject)[event.occurrence - 1] : -1;
  if (index === undefined) return undefined;
  if (!pause) return index < 0 ? undefined : { event: index };
  const { later, ...line } = pause;
  const stop = await run.travel(goalAt(index), { to: "line", ...line }, { to: "later", by: later });
  return stop.found ? { stop } : undefined;
}
