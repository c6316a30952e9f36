/** What the timeline shows: a lane for each method, and a place for each event. */
import type { Story } from "../run/story.ts";
import { badgeOf, className, shortMethod } from "../run/words.ts";

export interface Span {
  tier: "interpreted" | "compiled" | "inlined";
  from: number;
  to: number;
}

export interface Lane {
  name: string;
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

export function lanesOf(story: Story, total: number, withJdk: boolean): Lanes {
  const cost = Math.max(total, 1);
  const lanes: Lane[] = [{ name: "Classes and heap", spans: [], marks: [] }];
  const numbers = new Map<string, number>();
  const laneOf = (method: string) => {
    if (!numbers.has(method)) numbers.set(method, lanes.push({ name: shortMethod(method), spans: [], marks: [] }) - 1);
    return numbers.get(method) ?? 0;
  };

  const marks: Mark[] = [];
  const byIndex = new Map<number, Mark>();
  const loads = new Map<string, Mark>();
  story.all().forEach((event, index) => {
    if (event.kind === "inline" || !(withJdk || story.isOwn(event))) return;
    const method = event.kind === "not-compiled" ? event.method : story.compilationOf(event)?.event.method;
    const { glyph, tone } = badgeOf(event);
    const mark = { index, step: event.step, at: 0, lane: method ? laneOf(method) : 0, glyph, tone };
    marks.push(mark);
    lanes[mark.lane]?.marks.push(mark);
    if (event.kind === "class-load") loads.set(event.class, mark);
    else if (method) byIndex.set(index, mark);
  });
  marks.forEach((mark, rank) => {
    mark.at = (SHARE_OF_TIME * mark.step) / cost + ((1 - SHARE_OF_TIME) * (rank + 1)) / (marks.length + 1);
  });

  for (const { index, event, sites, invalidated } of story.compilations.values()) {
    const from = byIndex.get(index)?.at;
    if (from === undefined) continue;
    const to = byIndex.get(invalidated?.index ?? -1)?.at ?? 1;
    lanes[laneOf(event.method)]?.spans.push({ tier: "compiled", from, to });
    for (const { event: site } of sites) {
      if (site.inlined && !site.callee_jdk) lanes[laneOf(site.callee)]?.spans.unshift({ tier: "inlined", from, to });
    }
  }
  for (const [method, lane] of numbers) {
    lanes[lane]?.spans.unshift({ tier: "interpreted", from: loads.get(className(method))?.at ?? 0, to: 1 });
  }
  return { lanes, marks, cost };
}

/** How many of the marks come before the first one that `isAfter`. */
export function countBefore(marks: Mark[], isAfter: (mark: Mark) => boolean): number {
  let [low, high] = [0, marks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isAfter(marks[middle] as Mark)) high = middle;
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
