/** An assignment's visible checks, run by the grader's own code. They have a worker to themselves, so Run cannot end them. */
import { signal } from "@preact/signals";
import { finish, named } from "../run/build.ts";
import { archOf, onArch } from "../run/conventions.ts";
import { messageOf } from "../run/run.ts";
import { allFiles, inScenario, type Program, type ProgramFile } from "../store/program.ts";
import type { CheckResult, LineVisit, Report } from "../vm.ts";
import { Machine, Superseded } from "../worker/machine.ts";
import { checkedRun, run } from "./selection.ts";
import { show, showFailedRun, startRun, wish } from "./session.ts";
import { pane, program } from "./state.ts";
import { edit, workspace } from "./workspace.ts";

type Outcome = { state: "checking" } | { state: "done"; report: Report } | { state: "failed"; error: string };

/** The latest checks, and what they were of. */
export const checks = signal<({ id: string; handout: ProgramFile; program: Program } & Outcome) | undefined>(undefined);

const grader = new Machine("grader");

export async function runChecks(): Promise<void> {
  const { assignment, id } = workspace.value;
  if (!assignment) return;
  const subject = { id, handout: assignment.handout, program: program.value };
  const call = grader.lease();
  checks.value = { ...subject, state: "checking" };
  try {
    await call((api) => api.startGrading(named([subject.handout]), named(allFiles(subject.program))));
    checks.value = { ...subject, state: "done", report: await finish(() => call((api) => api.grade())) };
  } catch (error) {
    if (!(error instanceof Superseded)) checks.value = { ...subject, state: "failed", error: messageOf(error) };
  }
}

export function stopChecks(): void {
  grader.release();
  checks.value = undefined;
}

/** Repeats the run that a check looked at, and selects the event or the visit to a line that decided it. */
export function showMoment(checked: Program, { name, moment }: CheckResult, visit?: LineVisit | null): void {
  if (!moment) return;
  edit({ settings: onArch(program.value.settings, archOf(moment.settings)) });
  pane.value = "frames";
  void wish(async (wait) => {
    const running = startRun(wait, { program: { ...checked, ...inScenario(moment) } });
    checkedRun.value = run.value && { run: run.value, name };
    const started = await running;
    if (moment.event !== null && started.log.events[moment.event]) show({ event: moment.event }, undefined, "picked");
    else if (visit) {
      show({ stop: await wait(started.travel({ to: "start" }, { to: "line", ...visit })) }, undefined, "picked");
    } else await showFailedRun(started, wait);
  });
}
