/** Finding in a run what a step names. `src/course/syllabus/claims.rs` does the same for `siphon check`, and the two must agree. */

import { goalOf, type Selection } from "../run/bookmark.ts";
import { className, methodName } from "../run/identity.ts";
import { mapLines } from "../run/lines.ts";
import type { Run } from "../run/run.ts";
import type { LessonStep } from "../store/lesson.ts";
import { type Lesson, matches, programAt } from "../store/lesson.ts";
import { textOf } from "../store/program.ts";
import type { ClassChoice, ClassListing, Goal, Pattern, StackPicture, VmEvent } from "../vm.ts";
import type { Thing, When } from "./inspecting.ts";
import type { Member } from "./views.ts";

function eventLike({ log }: Run, pattern: Pattern, within?: Pattern | null, last?: boolean): number | undefined {
  const isIt = (event: VmEvent) =>
    // A pattern that names no kind may have been written before there were remarks.
    (event.kind !== "remark" || pattern.kind === "remark") &&
    matches(event, pattern) &&
    (!within || matches(log.compilationOf(event)?.event, within));
  const index = last ? log.events.findLastIndex(isIt) : log.events.findIndex(isIt);
  return index < 0 ? undefined : index;
}

/** `line` is one of the lesson's own text, which the reader may have moved. They may have renamed an only file too. */
export function lineIn(run: Run, lesson: Lesson, { file }: LessonStep, line: number) {
  const sources = run.built.value?.sources ?? [];
  const isAlone = sources.length === 1 && lesson.sources.length === 1;
  const source = sources.find(({ name }) => name === file || isAlone);
  const [then, now] = [textOf(programAt(lesson, 0), file ?? ""), source && textOf(run.program, source.name)];
  const moved = then && now && mapLines(then, now).forwards(line);
  return source && moved ? { path: source.path, line: moved } : undefined;
}

export async function momentOf(run: Run, lesson: Lesson, step: LessonStep): Promise<Selection | undefined> {
  if (!step.line) {
    const event = step.event ? eventLike(run, step.event, step.within, step.last) : undefined;
    return event === undefined ? undefined : { event };
  }
  const [place, index] = [lineIn(run, lesson, step, step.line), step.after ? eventLike(run, step.after) : -1];
  if (!place || index === undefined) return undefined;
  const stop = await run.travel(
    index < 0 ? { to: "start" } : { to: "event", index },
    { to: "line", file: place.path, line: place.line, visits: step.visit ?? 1 },
    ...Array<Goal>(step.bytecodes ?? 0).fill({ to: "next", by: "bytecode" }),
  );
  return stop.found ? { stop } : undefined;
}

/** `named` is `Class::name`, perhaps with a descriptor. */
export async function memberNamed(run: Run, named: string): Promise<Member | undefined> {
  const home = (await run.ask<ClassChoice[]>("ask_classes")).find(({ name }) => name === className(named));
  const listing = home && (await run.ask<ClassListing | null>("ask_class", [home.name, home.loader_id, "", ""]));
  const method = listing?.methods.find(({ name, descriptor }) => [name, name + descriptor].includes(methodName(named)));
  return home && method && [home.name, home.loader_id, method.name, method.descriptor];
}

export async function threadNamed(run: Run, moment: Selection, wanted: string): Promise<number | undefined> {
  const { dump } = await run.threadsAt(goalOf(moment), 0);
  return dump.threads.find(({ name }) => name.thread === wanted)?.name.thread_id;
}

/** What a variable refers to, in the youngest frame that has one of that name. */
export async function objectIn(run: Run, moment: Selection, variable: string): Promise<[Thing, When] | undefined> {
  const among = (picture: StackPicture | null | undefined, when: When): [Thing, When] | undefined => {
    const meanings = [...(picture?.words ?? []), ...(picture?.registers ?? [])].flatMap((word) => word.meanings);
    const live = meanings.filter((it) => it.variable === variable && !it.dead).sort((a, b) => a.frame - b.frame);
    const address = live.find(({ frame, object }) => frame === live[0]?.frame && object)?.object;
    return address ? [{ address }, when] : undefined;
  };
  if (moment.stop) return among(moment.stop.picture, "pause");
  const event = await run.event(moment.event);
  if (event.kind === "violation" && event.picture) return among(event.picture, "event");
  const move = "moves" in event ? event.moves.findLast((it) => it.variable === variable) : undefined;
  if (move?.object) {
    return [{ address: move.object, removed: move.from.origin === "removed" ? move.from.object : undefined }, "event"];
  }
  return among((await run.threadsAt(goalOf(moment), event.thread_id)).picture, "pause");
}
