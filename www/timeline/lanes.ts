/** What the timeline shows: a lane for each method, and a place for each event. */

import type { EventLog, Indexed } from "../run/event-log.ts";
import { calleeOf, classKey, className, type MethodId, methodKey } from "../run/identity.ts";
import { badgeOf } from "../run/words.ts";

export interface Span {
  tier: "interpreted" | "compiled" | "inlined";
  from: number;
  to: number;
}

export interface Lane {
  name: string;
  method?: MethodId;
  spans: Span[];
  marks: Mark[];
}

export interface Mark {
  index: number;
  step: number;
  /** From 0 to 1. */
  at: number;
  lane: number;
  glyph: string;
  tone: string;
}

/** The methods that take much of a run. */
export interface Costly {
  methods: MethodId[];
  comeFirst: boolean;
}

export interface Lanes {
  lanes: Lane[];
  /** In the order of the run. */
  marks: Mark[];
  cost: number;
}

/**
 * Events come in bursts, with long quiet stretches between. So a place is partly an event's time and partly its rank:
 * the order is true, bursts are opened up, and the axis is labelled with the real steps.
 */
const SHARE_OF_TIME = 0.45;

/** The event at `pinned` has a mark even if it is the class library's. */
export function lanesOf(log: EventLog, total: number, withJdk: boolean, costly: Costly, pinned?: number): Lanes {
  const cost = Math.max(total, 1);
  const lanes: Lane[] = [{ name: "Classes and heap", spans: [], marks: [] }];
  const numbers = new Map<string, number>();
  const laneOf = (method: MethodId) => {
    const key = methodKey(method);
    if (!numbers.has(key))
      numbers.set(key, lanes.push({ name: log.names.method(method), method, spans: [], marks: [] }) - 1);
    return numbers.get(key) ?? 0;
  };
  if (costly.comeFirst) costly.methods.forEach(laneOf);

  const marks: Mark[] = [];
  const byIndex = new Map<number, Mark>();
  const loads = new Map<string, Mark>();
  for (const [index, event] of log.all().entries()) {
    if (event.kind === "inline" || !(withJdk || log.isOwn(event) || index === pinned)) continue;
    const method = event.kind === "not-compiled" ? event : log.compilationOf(event)?.event;
    const { glyph, tone } = badgeOf(event);
    const mark = { index, step: event.step, at: 0, lane: method ? laneOf(method) : 0, glyph, tone };
    marks.push(mark);
    lanes[mark.lane]?.marks.push(mark);
    if (event.kind === "class-load") loads.set(classKey(event.class, event.loader_id), mark);
    else if (method) byIndex.set(index, mark);
  }
  for (const [rank, mark] of marks.entries()) {
    mark.at = (SHARE_OF_TIME * mark.step) / cost + ((1 - SHARE_OF_TIME) * (rank + 1)) / (marks.length + 1);
  }

  const costlyLanes = new Set(costly.methods.map(laneOf));
  const isCostly = (method: MethodId) => costlyLanes.has(numbers.get(methodKey(method)) ?? -1);
  const placed = { lanes, marks, cost };
  const placeOfEvent = ({ index, event }: Indexed) =>
    byIndex.get(index)?.at ?? placeOfMoment(placed, event.step, index);
  for (const compilation of log.compilations.values()) {
    const { event, sites, invalidated } = compilation;
    const hasLane = numbers.has(methodKey(event));
    if (!hasLane && costlyLanes.size === 0) continue;
    const [from, to] = [placeOfEvent(compilation), invalidated ? placeOfEvent(invalidated) : 1];
    if (hasLane) lanes[laneOf(event)]?.spans.push({ tier: "compiled", from, to });
    for (const { event: site } of sites) {
      const callee = calleeOf(site);
      const isShown = site.inlined && ((hasLane && !site.callee_jdk) || isCostly(callee));
      if (isShown) lanes[laneOf(callee)]?.spans.unshift({ tier: "inlined", from, to });
    }
  }
  for (const { method, spans } of lanes) {
    const loaded = method && loads.get(classKey(className(method.method), method.loader_id));
    if (method) spans.unshift({ tier: "interpreted", from: loaded?.at ?? 0, to: 1 });
  }
  return placed;
}

/** How many of these, which are in order, come before the first one that `isAfter`. */
export function countBefore<T>(items: T[], isAfter: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isAfter(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function around({ marks, cost }: Lanes, next: number) {
  return [marks[next - 1] ?? { at: 0, step: 0 }, marks[next] ?? { at: 1, step: cost }] as const;
}

/** The place of the moment at `step`, by which `events` events had happened. */
export function placeOfMoment(lanes: Lanes, step: number, events: number): number {
  const [before, after] = around(
    lanes,
    countBefore(lanes.marks, ({ index }) => index >= events),
  );
  return before.at + (after.at - before.at) * Math.min((step - before.step) / (after.step - before.step || 1), 1);
}

export function stepAt(lanes: Lanes, at: number): number {
  const [before, after] = around(
    lanes,
    countBefore(lanes.marks, (mark) => mark.at > at),
  );
  return Math.round(before.step + ((after.step - before.step) * (at - before.at)) / (after.at - before.at || 1));
}
