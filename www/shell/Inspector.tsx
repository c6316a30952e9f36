/** The selection in a sentence, above the pane that pictures it. */
import { FramesPane } from "../frames/FramesPane.tsx";
import { ChecksPane } from "../panes/ChecksPane.tsx";
import { CodePane } from "../panes/CodePane.tsx";
import { ComparePane } from "../panes/ComparePane.tsx";
import { InliningPane } from "../panes/InliningPane.tsx";
import { LoadersPane } from "../panes/LoadersPane.tsx";
import { badgeOf, describeStop, explain } from "../run/words.ts";
import { type Pane, pane, run, selectedEvent, selection, wide } from "../state.ts";
import { workspace } from "../workspace.ts";
import { describeRun } from "./Console.tsx";
import { Button, Empty, Tabs } from "./parts.tsx";

const PICTURES = [
  ["inlining", "Inlining"],
  ["frames", "Frames"],
  ["code", "Code"],
  ["loaders", "Loaders"],
] as const;

function Headline() {
  const [event, stop] = [selectedEvent.value, selection.value?.stop];
  const told = event ? explain(event) : stop && describeStop(stop);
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
      <p>{told[1]}</p>
    </div>
  );
}

function Body() {
  const [current, selected] = [run.value, selection.value];
  if (pane.value === "checks") return <ChecksPane key={workspace.value.id} />;
  if (current?.phase.value === "failed" && !selected) return <Empty>{current.error.value}</Empty>;
  if (!current || (current.isBusy() && (!selected || pane.value === "compare")))
    return <Empty>{describeRun(current)}</Empty>;
  switch (pane.value) {
    case "inlining":
      return <InliningPane story={current.story} />;
    case "code":
      return <CodePane run={current} />;
    case "loaders":
      return <LoadersPane story={current.story} />;
    case "compare":
      return <ComparePane run={current} />;
    case "frames":
      return selected ? (
        <FramesPane run={current} selection={selected} />
      ) : (
        <Empty>Pick a moment in the timeline.</Empty>
      );
  }
}

export function Inspector() {
  const tabs: (readonly [Pane, string])[] = [...PICTURES];
  if (workspace.value.assignment) tabs.unshift(["checks", "Checks"]);
  if (pane.value === "compare") tabs.push(["compare", "Differences"]);
  const show = (id: Pane) => {
    pane.value = id;
  };
  const widen = () => {
    wide.value = !wide.value;
  };
  return (
    <section class="inspector" aria-label="The selected moment">
      <div class="tab-bar">
        <Tabs label="Pictures" tabs={tabs} current={pane.value} onPick={show} />
        <Button quiet icon="wide" label="Use the whole width" pressed={wide.value} onClick={widen} />
      </div>
      {pane.value !== "checks" && pane.value !== "compare" && <Headline />}
      <div class="pane" role="tabpanel" aria-label={tabs.find(([id]) => id === pane.value)?.[1]}>
        <Body />
      </div>
    </section>
  );
}
