import { useEffect } from "preact/hooks";
import { isLive } from "../app/course.ts";
import { opening } from "../app/latest.ts";
import { isCovered } from "../app/learning.ts";
import { bringFiles } from "../app/opening.ts";
import { runProgram } from "../app/running.ts";
import { run } from "../app/selection.ts";
import { activity } from "../app/session.ts";
import { side, wide } from "../app/state.ts";
import { notice, question } from "../app/telling.ts";
import { shownStep } from "../app/views.ts";
import { currentStep } from "../app/workspace.ts";
import { SourcePanel } from "../editor/SourcePanel.tsx";
import { Guide } from "../lesson/Guide.tsx";
import { isBeingChecked } from "../store/local.ts";
import { Timeline } from "../timeline/Timeline.tsx";
import { Boundary } from "./Boundary.tsx";
import { Console } from "./Console.tsx";
import { Header } from "./Header.tsx";
import { Inspector } from "./Inspector.tsx";
import { onDemand } from "./on-demand.tsx";
import { Button, Empty } from "./parts.tsx";
import { QuestionDialog } from "./Question.tsx";
import { Splitter } from "./Splitter.tsx";

const Following = onDemand(async () => (await import("../lesson/Following.tsx")).Following, "floats");
const Outlines = onDemand(async () => (await import("../lesson/Outlines.tsx")).Outlines, "floats");

function listen(): () => void {
  const listening = new AbortController();
  // In the capture phase, so that the editor does not paste a dropped file into the open one.
  const options = { signal: listening.signal, capture: true };
  const runs = (key: KeyboardEvent) => {
    if (key.key === "Enter" && (key.ctrlKey || key.metaKey) && !document.querySelector("dialog[open]"))
      void runProgram();
  };
  const takesFiles = (drag: DragEvent) => {
    if (!drag.dataTransfer?.types.includes("Files")) return;
    drag.preventDefault();
    drag.stopPropagation();
    if (drag.type === "drop") void bringFiles([...drag.dataTransfer.files]);
  };
  addEventListener("keydown", runs, options);
  addEventListener("dragover", takesFiles, options);
  addEventListener("drop", takesFiles, options);
  return () => listening.abort();
}

function Notice() {
  if (!notice.value) return null;
  const { text, action } = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="notice" role="alert">
      <p>{text}</p>
      {action && <Button onClick={action.take}>{action.label}</Button>}
      <Button quiet icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

/** Stands in for what would give a prediction's answer away. None of that is drawn, so a screen reader has no more. */
function Cover({ of, label, children }: { of: string; label: string; children: string }) {
  return (
    <section class={`${of} cover`} aria-label={label}>
      <Empty>{children}</Empty>
    </section>
  );
}

function Pointing() {
  const shown = shownStep.value;
  const points = shown && !isCovered.value && (shown.step.point.length > 0 || shown.step.variable);
  return points ? <Outlines key={shown} step={shown.step} /> : null;
}

export function App() {
  useEffect(listen, []);
  const phase = run.value?.phase.value;
  // A reader who has edited the program may have to read javac's errors, or to type its input.
  const coversOutput = isCovered.value && phase !== "failed" && phase !== "waiting";
  const keepsGuide = currentStep.value?.with.includes("whole-width");
  return (
    <>
      <Header />
      <Notice />
      {isLive.value && !isBeingChecked && <Following />}
      <main
        class={wide.value && !isCovered.value ? `wide ${keepsGuide ? "guided" : ""}` : ""}
        data-side={side.value}
        data-activity={opening.isBusy.value ? "opening" : activity.value}
      >
        <div class="half writing">
          <Guide />
          <SourcePanel />
          <Splitter name="output" label="Height of the output" sizes="below" />
          {coversOutput ? (
            <Cover of="console" label="Output">
              The output is covered too.
            </Cover>
          ) : (
            <Console />
          )}
        </div>
        <Splitter name="writing" label="Width of the editor" sizes="left" />
        <div class="half watching">
          {isCovered.value ? (
            <Cover of="inspector" label="The selected moment">
              Predict first. The pictures are covered until you have answered the question, or pressed "Show me".
            </Cover>
          ) : (
            <>
              <Inspector />
              <Splitter name="timeline" label="Height of the timeline" sizes="below" />
              <Boundary subject={[run.value]}>
                <Timeline />
              </Boundary>
            </>
          )}
        </div>
      </main>
      <Pointing />
      {question.value && <QuestionDialog key={question.value} {...question.value} />}
    </>
  );
}
