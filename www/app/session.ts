/**
 * The one owner of running and travelling.
 *
 * Whatever the user asks for is a *wish*: run, go on, select, step. A new wish ends the one before it, so a slow journey
 * cannot move the selection after a quick click. A run goes on without its wish, and still stops at its breakpoints.
 */

import { batch, computed, signal } from "@preact/signals";
import { goalOf, type Selection } from "../run/bookmark.ts";
import { holdsMethod } from "../run/event-log.ts";
import type { MethodId } from "../run/identity.ts";
import { Run, type RunOptions, type Typed } from "../run/run.ts";
import { SCHEDULE_SEED } from "../run/tuning.ts";
import type { Program } from "../store/program.ts";
import type { Goal, Stop, Stride } from "../vm.ts";
import { Machine } from "../worker/machine.ts";
import { breakpointsInRun } from "./breakpoints.ts";
import { Latest, type Wait } from "./latest.ts";
import { isLong } from "./profiling.ts";
import { run, selection, setSelection } from "./selection.ts";
import { openFile, type Pane, pane, program, side } from "./state.ts";
import { lacking, shownStep } from "./views.ts";

const machine = new Machine();
const wishes = new Latest();

export const activity = computed(() => (run.value?.isBusy() ? "running" : wishes.isBusy.value ? "travelling" : "idle"));

/** Whether this run has been looking for breakpoints, and whether it has met one. */
export const watch = signal<"off" | "watching" | "met">("off");

/** Whether the user picked the selected moment. If the page did, it may pick a better one. */
let isPicked = false;
/** The steps that led to the selection. The opposite step goes back along them, which can lead to an event. */
let trail: { from: Selection; by: Stride; backwards: boolean }[] = [];
/** Quick presses wait their turn, so that each counts. */
let steps: { by: Stride; backwards: boolean }[] = [];

export function wish(work: (wait: Wait) => Promise<unknown> | undefined): Promise<void> {
  steps = [];
  shownStep.value = undefined;
  return wishes.start(work);
}

/**
 * For use within a wish. A moment is `picked` by the user, `kept` from the run before, or `suggested` by the page. Only
 * the first turns the editor to another file: the others come when a run ends, perhaps in the middle of typing.
 */
export function show(
  next: Selection | undefined,
  where?: Pane,
  how: "picked" | "kept" | "suggested" = "suggested",
): void {
  [isPicked, trail] = [how !== "suggested", []];
  setSelection(next, where, how === "picked");
}

export function pickedSelection(): Selection | undefined {
  return isPicked ? selection.value : undefined;
}

/** Selects an event, and turns to the pane that has most to say about it. */
export function reveal(index: number, where?: Pane): void {
  void wish(() => void show({ event: index }, where, "picked"));
}

export function travel(...goals: Goal[]): void {
  const current = run.value;
  if (current) void wish(async (wait) => show({ stop: await wait(current.travel(...goals)) }, undefined, "picked"));
}

export function stepBy(by: Stride, backwards: boolean): void {
  const current = run.value;
  if (!current || steps.push({ by, backwards }) > 1) return;
  const queue = steps;
  shownStep.value = undefined;
  void wishes.start(async (wait) => {
    try {
      for (let step = queue[0]; step; step = queue[0]) {
        await takeStep(current, step.by, step.backwards, wait);
        queue.shift();
      }
    } finally {
      queue.length = 0;
    }
  });
}

async function takeStep(current: Run, by: Stride, backwards: boolean, wait: Wait): Promise<void> {
  const [from, last] = [selection.value, trail.at(-1)];
  isPicked = true;
  if (last?.by === by && last.backwards !== backwards) return setSelection(trail.pop()?.from);
  const start: Goal = from ? goalOf(from) : { to: "start" };
  const stop = await wait(current.travel(start, { to: backwards ? "previous" : "next", by }));
  const { step, operations } = from?.stop?.moment ?? {};
  if (from && (step !== stop.moment.step || operations !== stop.moment.operations)) trail.push({ from, by, backwards });
  setSelection({ stop });
}

export function endSession(): void {
  wishes.cancel();
  run.value?.stop();
  batch(() => {
    run.value = shownStep.value = undefined;
    lacking.value = {};
    show(undefined);
  });
}

interface StartOptions extends RunOptions {
  program?: Program;
  stopsAtBreakpoints?: boolean;
}

/** Runs the program until it comes to rest. For use within a wish. */
export async function startRun(wait: Wait, options: StartOptions = {}): Promise<Run> {
  const started = new Run(options.program ?? program.value, machine, options);
  batch(() => {
    run.value = started;
    watch.value = "off";
    show(undefined);
  });
  if (options.stopsAtBreakpoints) watchBreakpoints(started);
  await wait(follow(started, started.begin()));
  const failed = started.diagnostics.value.find(({ severity }) => severity === "error")?.file;
  if (failed) [openFile.value, side.value] = [failed, "program"];
  return started;
}

function watchBreakpoints(current: Run): void {
  current.breakpoints = () => {
    if (watch.value === "off" && Object.keys(breakpointsInRun.value).length > 0) watch.value = "watching";
    return breakpointsInRun.value;
  };
}

/** A breakpoint is news, and so is shown whatever has been selected meanwhile. */
async function follow(current: Run, going: Promise<void>): Promise<void> {
  await going;
  if (run.value !== current || !current.atBreakpoint.value || current.phase.value !== "paused") return;
  watch.value = "met";
  void wish(async (wait) => show({ stop: await wait(current.travel({ to: "head" })) }, undefined, "picked"));
}

/** Selects what a reader would most want to see. For use within a wish. */
export async function showMostTelling(current: Run, wait: Wait): Promise<void> {
  const [status, index] = [current.status.value, current.log.mostTelling()];
  const stays = paneThatStays();
  if (current.phase.value === "failed") return;
  if (status?.status === "halted" && current.log.events[index ?? -1]?.kind !== "violation") {
    const stop = await wait(current.travel({ to: "moment", moment: { step: current.cost.value + 1, operations: 0 } }));
    const { dump } = await wait(current.threadsAt(goalOf({ stop }), 0));
    return show({ stop }, stays ?? (dump.threads.some(({ running }) => running) ? "frames" : "threads"));
  }
  if (index === undefined) return;
  const isAboutTime = isLong(current) && current.log.events[index]?.kind !== "violation";
  show({ event: index }, stays ?? (isAboutTime ? "profile" : undefined));
}

/** For a check that failed at no one moment. Under a seeded schedule, what matters is how the threads took turns. */
export async function showFailedRun(current: Run, wait: Wait): Promise<void> {
  await showMostTelling(current, wait);
  if (current.program.settings.tuning?.[SCHEDULE_SEED] && selection.value) pane.value = "threads";
}

/** The pane that is showing, if it is about a whole run. A new run leaves such a pane open. */
export function paneThatStays(): Pane | undefined {
  return ["compare", "checks", "task", "profile"].includes(pane.value) ? pane.value : undefined;
}

/** Turns the other panes to the first of these methods that was compiled, unless the user has picked a moment. */
export function suggestMethods(methods: MethodId[]): void {
  const compilations = [...(run.value?.log.compilations.values() ?? [])];
  const [compilation] = methods.flatMap((method) => compilations.findLast((it) => holdsMethod(it, method)) ?? []);
  if (compilation && !isPicked && !selection.value?.stop) show({ event: compilation.index }, pane.value);
}

/** Goes on to the next breakpoint: from a pause, or else from the furthest moment so far. */
export function resume(from?: Stop): void {
  const current = run.value;
  if (!current || current.isBusy()) return;
  watchBreakpoints(current);
  void wish(async (wait) => {
    if (from || !isPicked) show(undefined);
    await wait(follow(current, current.resume(from && goalOf({ stop: from }))));
    if (!selection.value) await showMostTelling(current, wait);
  });
}

/** Gives the program input, which it reads when it next asks. */
export function type(lines: Typed[]): void {
  for (const line of lines) run.value?.typed.push(line);
  if (run.value?.phase.value === "waiting") resume();
}
