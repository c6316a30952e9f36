/** An assignment's visible checks, run by the grader's own code. */
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { finish, javac, named } from "../run/build.ts";
import { Button } from "../shell/parts.tsx";
import { saveZip } from "../shell/Share.tsx";
import { program, report, reveal, startRun } from "../state.ts";
import { allFiles, inScenario, type Program } from "../store/program.ts";
import type { CheckResult, Report } from "../vm.ts";
import { workspace } from "../workspace.ts";

const latest = signal<{ id: string; program: Program; report: Report } | undefined>(undefined);

async function grade(): Promise<void> {
  const [{ assignment, id }, work] = [workspace.value, program.value];
  if (!assignment) return;
  const call = javac.lease();
  await call((api) => api.readAssignment(named([assignment.handout])));
  await call((api) => api.startGrading(named(allFiles(work))));
  latest.value = { id, program: work, report: await finish(() => call((api) => api.grade())) };
}

/** Repeats the run that a check looked at, and selects the event that decided it. */
async function showMoment(checked: Program, { moment }: CheckResult): Promise<void> {
  if (!moment) return;
  const started = await startRun({ program: { ...checked, ...inScenario(moment) }, stopAtBreakpoints: false });
  if (started) reveal(moment.event ?? started.story.mostTelling() ?? 0);
}

export function ChecksPane() {
  const [busy, setBusy] = useState(false);
  const result = latest.value?.id === workspace.value.id ? latest.value : undefined;
  const check = () => {
    setBusy(true);
    grade()
      .catch(report)
      .finally(() => setBusy(false));
  };
  return (
    <>
      <div class="toolbar">
        <Button primary icon="play" disabled={busy} onClick={check}>
          {busy ? "Checking…" : "Run the checks"}
        </Button>
        {busy && (
          <Button icon="stop" onClick={() => javac.release()}>
            Stop checking
          </Button>
        )}
        <span class="spacer" />
        <Button icon="save" onClick={() => saveZip("submission.zip")}>
          Save the submission
        </Button>
      </div>
      <section class="surface checks" tabindex={0} aria-label="Results" aria-live="polite">
        {result ? (
          <>
            <h2>
              {`${result.report.score} of ${result.report.max_score} points`}{" "}
              {result.program !== program.value && <small>before your latest changes</small>}
            </h2>
            {result.report.message && <pre class="text-refused">{result.report.message}</pre>}
          </>
        ) : (
          <p class="muted">These are the checks that you can see. The grader may have more.</p>
        )}
        <ul class="plain">
          {result?.report.checks.map((each) => (
            <li key={each.name} class={each.passed ? "passed" : "failed"}>
              <h3>
                <span class={each.passed ? "text-inlined" : "text-refused"}>
                  {each.passed ? "✓ Passed" : "✕ Failed"}
                </span>{" "}
                {each.name} <small>{`${each.score} of ${each.max_score}`}</small>
              </h3>
              {each.message && <pre>{each.message}</pre>}
              {each.moment && (
                <Button onClick={() => showMoment(result.program, each).catch(report)}>Show the moment</Button>
              )}
            </li>
          )) ??
            workspace.value.assignment?.task.checks.map((name) => (
              <li key={name}>
                <h3>{name}</h3>
              </li>
            ))}
        </ul>
      </section>
    </>
  );
}
