/** Opening a link: its program, or else the user's work on that, and then its moment. */
import { batch } from "@preact/signals";
import { find, type Selection } from "../run/bookmark.ts";
import type { Run } from "../run/run.ts";
import { checksum } from "../store/checksum.ts";
import { asInFirstRelease } from "../store/first-release.ts";
import type { Shared } from "../store/link.ts";
import { type Program, same } from "../store/program.ts";
import { load, newId } from "../store/saved.ts";
import { openAssignment, openAssignmentAt, readHandout, starterOf } from "./assignments.ts";
import { opening, type Wait } from "./latest.ts";
import { runProgram } from "./running.ts";
import { pickedThread, stage } from "./selection.ts";
import { show, showFailedRun, showMostTelling, startRun, wish } from "./session.ts";
import { comparedWith, embedded, isOfAssignment, PANES, program } from "./state.ts";
import { notice, tell } from "./telling.ts";
import { enter, enterNew } from "./workspace.ts";

/** Switching a setting is looking at a program. Changing anything else is work on it. */
const withoutSettings = (whole: Program) => ({ ...whole, settings: undefined });

/** A link's program has a place of its own, so that it overwrites nothing, and the link leads there each time. */
const placeFor = (shared: Shared): string => `link-${checksum([withoutSettings(shared.program), shared.assignment])}`;

async function enterProgram(wait: Wait, { program: given, title }: Shared, id: string): Promise<void> {
  const saved = embedded ? undefined : await wait(load(id));
  if (saved) return enter({ id, title: saved.title, original: given }, saved);
  const name = title?.replace(/^Shared: /, "") ?? given.files[0]?.name ?? "a program";
  enterNew(`Shared: ${name}`, given, undefined, id);
}

async function gradedMoment(
  wait: Wait,
  current: Run,
  { event, visit, cost }: NonNullable<Shared["graded"]>,
): Promise<Selection | undefined> {
  // A position means nothing in another run.
  if (cost !== undefined && cost !== current.cost.value) {
    tell("This run differs from the one that was graded. The report may be from another release of Siphon.");
    return undefined;
  }
  if (event !== undefined && current.log.events[event]) return { event };
  const stop = visit && (await wait(current.travel({ to: "start" }, { to: "line", ...visit })));
  return stop?.found ? { stop } : undefined;
}

async function momentIn(
  wait: Wait,
  current: Run,
  { moment, event, stop, cost, graded }: Shared,
): Promise<Selection | undefined> {
  if (graded) return gradedMoment(wait, current, graded);
  if (stop) return { stop: await wait(current.travel({ to: "moment", moment: stop })) };
  if (event !== undefined) {
    // The first release had no remarks, so its links do not count them.
    const index = current.log.events.flatMap(({ kind }, at) => (kind === "remark" ? [] : at))[event];
    return index === undefined ? undefined : { event: index };
  }
  const found = moment && (await wait(find(current, moment)));
  if (found || !moment || !cost || current.phase.value !== "paused") return found;
  // The same moment may cost more to reach in this release than in the sender's.
  await wait(current.resume(undefined, 3 * cost));
  return wait(find(current, moment));
}

/** With a `place`, the link is opened there, even if there is work on it elsewhere. */
export async function openLink(wait: Wait, shared: Shared, place?: string): Promise<void> {
  const assignment = shared.assignment && (await wait(readHandout(shared.assignment)));
  const starter = assignment && starterOf(assignment);
  const given = starter && shared.program.files.length === 0 ? starter : shared.program;
  const isStarter = same([given.files, given.policy], [starter?.files, starter?.policy]);
  if (!assignment) await enterProgram(wait, shared, place ?? placeFor(shared));
  else if (isStarter && !place) await openAssignment(wait, assignment);
  else await openAssignmentAt(wait, place ?? placeFor(shared), assignment, given);

  // Such a starter is only a template, so the student's variant never equals it.
  if (isStarter && assignment?.task.has_variants) return void runProgram();
  if (same(withoutSettings(program.value), withoutSettings(given))) {
    program.value = given;
    return runToMoment(shared);
  }
  if (!notice.value) {
    const take = () => opening.start((later) => openLink(later, shared, newId()));
    tell("You have worked on this before, and here is your work.", { label: "Open the link's own version", take });
  }
  void runProgram();
}

function runToMoment(shared: Shared): void {
  void wish(async (during) => {
    const isCounted = shared.stop !== undefined || shared.event !== undefined;
    const toRun = isCounted ? asInFirstRelease(program.value) : program.value;
    const started = await startRun(during, { program: toRun, typed: shared.typed, until: shared.cost });
    if (started.phase.value === "failed") return;
    const moment = await momentIn(during, started, shared);
    const where = PANES.find((name) => name === shared.pane && (!isOfAssignment(name) || shared.assignment));
    if (!moment) {
      if (shared.moment || shared.event !== undefined)
        tell("The moment that this link names does not happen in this run.");
      return shared.graded ? showFailedRun(started, during) : showMostTelling(started, during);
    }
    batch(() => {
      show(moment, where, "picked");
      comparedWith.value = shared.comparedWith;
      [stage.value, pickedThread.value] = [shared.stage, shared.thread];
    });
  });
}
