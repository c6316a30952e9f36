import { useEffect, useRef } from "preact/hooks";
import { changeId } from "../app/assignments.ts";
import { checks, runChecks, showMoment, stopChecks } from "../app/checking.ts";
import { saveZip } from "../app/sharing.ts";
import { program } from "../app/state.ts";
import { workspace } from "../app/workspace.ts";
import { scrollTo } from "../shell/hooks.ts";
import { Button } from "../shell/parts.tsx";
import { same } from "../store/program.ts";
import { AnswersForm } from "./AnswersForm.tsx";
import "./checks.css";

export function ChecksPane() {
  const { id, assignment } = workspace.value;
  const latest = checks.value?.id === id && same(checks.value.handout, assignment?.handout) ? checks.value : undefined;
  const [busy, result] = [latest?.state === "checking", latest?.state === "done" ? latest : undefined];
  const { files, policy } = program.value;
  const results = useRef<HTMLElement>(null);
  // The questions come first, and may fill the pane.
  useEffect(() => {
    if (latest && !busy) scrollTo(results.current?.parentElement, ".results");
  }, [latest?.state]);
  if (!assignment) return null;
  const { task } = assignment;
  return (
    <>
      <div class="toolbar">
        <Button primary icon="play" disabled={busy} onClick={runChecks}>
          {busy ? "Checking…" : "Run the checks"}
        </Button>
        {busy && (
          <Button icon="stop" onClick={stopChecks}>
            Stop checking
          </Button>
        )}
        <span class="spacer" />
        <Button icon="save" onClick={() => saveZip("submission.zip")}>
          Save the submission
        </Button>
      </div>
      <section class="surface checks" tabindex={0} aria-label="Questions and checks">
        {task.student && (
          <p class="variant">
            <span>
              This is the variant for <b>{task.student}</b>.
            </span>
            {task.has_variants && <Button onClick={changeId}>Change the id</Button>}
          </p>
        )}
        {task.questions.length > 0 && <AnswersForm key={id} assignment={assignment} />}
        <section class="results" ref={results} aria-label="Results" aria-live="polite" aria-busy={busy}>
          {latest?.state === "failed" && <p class="text-refused">{`The checks could not be run: ${latest.error}`}</p>}
          {result && (
            <>
              <h2>
                {`${result.report.score} of ${result.report.max_score} points`}{" "}
                {!same([result.program.files, result.program.policy], [files, policy]) && (
                  <small>before your latest changes</small>
                )}
              </h2>
              {result.report.message && <pre class="text-refused">{result.report.message}</pre>}
            </>
          )}
          <p class="muted">
            These are the checks that you can see. The grader may have more.
            {task.questions.length > 0 && " An answer that has no check here is marked only when you hand in."}
          </p>
          <ul class="plain">
            {result?.report.checks.map((each, index) => (
              <li key={each.name} class={each.passed ? "passed" : "failed"}>
                <h3>
                  <span class={each.passed ? "text-inlined" : "text-refused"}>
                    {each.passed ? "✓ Passed" : "✕ Failed"}
                  </span>{" "}
                  {each.name} <small>{`${each.score} of ${each.max_score}`}</small>
                </h3>
                {each.message && <pre>{each.message}</pre>}
                {each.moment && task.checks[index]?.needs_run && (
                  <Button onClick={() => showMoment(result.program, each, task.checks[index]?.visit)}>
                    Show the moment
                  </Button>
                )}
              </li>
            )) ??
              task.checks.map(({ name, needs_hidden }) => (
                <li key={name}>
                  <h3>{name}</h3>
                  {needs_hidden && <p class="muted">Its points also depend on a hidden check.</p>}
                </li>
              ))}
          </ul>
        </section>
      </section>
    </>
  );
}
