/** The selection in a sentence, above the pane that pictures it. */
import { heapView } from "../app/inspecting.ts";
import { runProgram } from "../app/running.ts";
import { checkedRun, isStale, run, selectedEvent, selectedThread, selection } from "../app/selection.ts";
import { activity, paneThatStays } from "../app/session.ts";
import { codeView, isOfAssignment, type Pane, pane, program, wide } from "../app/state.ts";
import { showings, shownStep } from "../app/views.ts";
import { workspace } from "../app/workspace.ts";
import { ExportSvg } from "../drawing/ExportSvg.tsx";
import { FramesPane, FramesTools } from "../frames/FramesPane.tsx";
import { CodePane } from "../panes/CodePane.tsx";
import { TaskPane } from "../panes/TaskPane.tsx";
import type { Run } from "../run/run.ts";
import { summarise } from "../run/summary.ts";
import { badgeOf, describeStop, explain } from "../run/words.ts";
import { asInFirstRelease } from "../store/first-release.ts";
import { same } from "../store/program.ts";
import { Boundary } from "./Boundary.tsx";
import { describeRun } from "./Console.tsx";
import { onDemand } from "./on-demand.tsx";
import { Button, Empty, Tabs } from "./parts.tsx";
import { ThreadChip } from "./ThreadChip.tsx";

const ProfilePane = onDemand(async () => (await import("../profile/ProfilePane.tsx")).ProfilePane);
const HeapPane = onDemand(async () => (await import("../heap/HeapPane.tsx")).HeapPane);
const InliningPane = onDemand(async () => (await import("../panes/InliningPane.tsx")).InliningPane);
const LoadersPane = onDemand(async () => (await import("../panes/LoadersPane.tsx")).LoadersPane);
const ThreadsPane = onDemand(async () => (await import("../panes/ThreadsPane.tsx")).ThreadsPane);
const ChecksPane = onDemand(async () => (await import("../panes/ChecksPane.tsx")).ChecksPane);
const ComparePane = onDemand(async () => (await import("../panes/ComparePane.tsx")).ComparePane);

const PICTURES = [
  ["profile", "Profile"],
  ["inlining", "Inlining"],
  ["frames", "Frames"],
  ["code", "Code"],
  ["heap", "Heap"],
  ["loaders", "Loaders"],
  ["threads", "Threads"],
] as const;

function Headline({ current }: { current: Run }) {
  const [event, stop, thread] = [selectedEvent.value, selection.value?.stop, selectedThread.value];
  const { names } = current.log;
  const told = event ? explain(event, names) : stop && describeStop(stop, names, current.status.value);
  if (!told) return null;
  const { glyph, name, tone } = event ? badgeOf(event) : { glyph: "❚❚", name: "Paused", tone: "plain" };
  return (
    <div class="headline" aria-live="polite">
      <h2>
        <span class={`badge text-${tone}`}>
          <span aria-hidden="true">{glyph}</span> {name}
        </span>{" "}
        {told[0]}
      </h2>
      <p>
        {told[1]}{" "}
        {thread && (
          <span class="in-thread">
            Thread <ThreadChip names={names} {...thread} />
          </span>
        )}
      </p>
    </div>
  );
}

/** Says so if the pictures are not of what is in the editor and the settings now. */
function Provenance({ current }: { current: Run }) {
  if (!isStale.value) return null;
  const check = checkedRun.value?.run === current ? checkedRun.value.name : undefined;
  const which = check ? `the run that the check "${check}" made` : "the run from before the latest changes";
  const provenance = same(current.program, asInFirstRelease(program.value))
    ? "This link is from Siphon's first release, so this run has that release's prices and passes."
    : `This is ${which} (${summarise(current.program)}).`;
  return (
    <p class="strip stale">
      <span>{provenance}</span>
      <button type="button" class="link" onClick={runProgram}>
        Run again
      </button>
    </p>
  );
}

/** A step may show a method or the whole heap, and the moment that is then selected has nothing to do with its words. */
function isAboutNoMoment(): boolean {
  const step = shownStep.value?.step;
  const isTimeless =
    pane.value === "code" ? codeView.value === "method" : pane.value === "heap" && heapView.value === "generations";
  return !!step && !step.event && !step.line && step.pane === pane.value && isTimeless;
}

function Body() {
  const [current, selected] = [run.value, selection.value];
  if (pane.value === "checks") return <ChecksPane />;
  if (pane.value === "task") return <TaskPane />;
  if (current?.phase.value === "failed" && !selected) return <Empty>{current.error.value}</Empty>;
  if (!current || (current.isBusy() && (!selected || paneThatStays()))) {
    return <Empty>{describeRun(current)}</Empty>;
  }
  if (pane.value === "compare") return <ComparePane run={current} />;
  if (pane.value === "profile") return <ProfilePane run={current} />;
  if (pane.value === "heap") return <HeapPane run={current} />;
  if (!selected) {
    return <Empty>{activity.value === "idle" ? "Pick a moment in the timeline." : "Going to that moment…"}</Empty>;
  }
  switch (pane.value) {
    case "inlining":
      return <InliningPane log={current.log} />;
    case "code":
      return <CodePane run={current} />;
    case "loaders":
      return <LoadersPane log={current.log} />;
    case "threads":
      return <ThreadsPane run={current} selection={selected} />;
    case "frames":
      return <FramesPane run={current} selection={selected} />;
  }
}

export function Inspector() {
  const [current, shown] = [run.value, pane.value];
  const tabs: (readonly [Pane, string])[] = [...PICTURES];
  if (workspace.value.assignment) tabs.unshift(["checks", "Checks"]);
  if (shown === "task") tabs.unshift(["task", "Task"]);
  if (shown === "compare") tabs.push(["compare", "Differences"]);
  const show = (id: Pane) => {
    pane.value = id;
  };
  const widen = () => {
    wide.value = !wide.value;
  };
  return (
    <section class="inspector" aria-label="The selected moment" aria-busy={activity.value === "travelling"}>
      <div class="tab-bar">
        <Tabs label="Pictures" tabs={tabs} current={shown} onPick={show} />
        <div class="tools">
          {shown === "frames" && <FramesTools />}
          {shown !== "loaders" && !isOfAssignment(shown) && (
            <ExportSvg name={{ code: codeView.value, heap: heapView.value }[shown as string] ?? shown} />
          )}
          <Button quiet icon="wide" label="Use the whole width" pressed={wide.value} onClick={widen} />
        </div>
      </div>
      <Boundary subject={[current, shown, selection.value]}>
        {current && !isOfAssignment(shown) && <Provenance current={current} />}
        {current && !paneThatStays() && !isAboutNoMoment() && <Headline current={current} />}
        <div key={showings.value} class="pane" role="tabpanel" aria-label={tabs.find(([id]) => id === shown)?.[1]}>
          <Body key={current && !isOfAssignment(shown) ? current : shown} />
        </div>
      </Boundary>
    </section>
  );
}
