/** The words above the editor: a step of a lesson, or an assignment's text. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Part, parts } from "../app/course.ts";
import { isCovered } from "../app/learning.ts";
import { openPlace, restore } from "../app/opening.ts";
import { showStep } from "../app/showing.ts";
import { embedded, pane, side } from "../app/state.ts";
import { lacking } from "../app/views.ts";
import { currentStep, isEdited, lessonStep, workspace } from "../app/workspace.ts";
import { Markdown } from "../shell/Markdown.tsx";
import { Button } from "../shell/parts.tsx";
import type { Lesson } from "../store/lesson.ts";
import { Prediction } from "./Prediction.tsx";

function Restore() {
  if (!isEdited()) return null;
  return (
    <Button quiet label="Restore the original" onClick={restore}>
      Restore
    </Button>
  );
}

/** The part of the course before the open one, or after it. */
function neighbour(by: -1 | 1): Part | undefined {
  const index = parts.value.findIndex(({ place }) => place === workspace.value.id);
  return embedded || index < 0 ? undefined : parts.value[index + by];
}

async function goTo({ place }: Part, step?: number): Promise<void> {
  await openPlace(place, step);
  // The button that was pressed may have gone with its guide, and the keyboard's focus with it.
  requestAnimationFrame(() => {
    if (document.activeElement === document.body) document.querySelector<HTMLElement>(".guide-text")?.focus();
  });
}

/** Goes through a lesson's steps, and from its ends on through the course. */
function Onwards({ step = 0, steps = 1 }: { step?: number; steps?: number }) {
  const [before, after] = [step === 0 && neighbour(-1), step === steps - 1 && neighbour(1)];
  return (
    <>
      <Button
        quiet
        icon="back"
        label={`Previous ${before ? before.kind : "step"}`}
        disabled={step === 0 && !before}
        onClick={() => (before ? goTo(before) : showStep(step - 1))}
      />
      {(after || step < steps - 1) && (
        <Button title={after ? after.title : undefined} onClick={() => (after ? goTo(after, 0) : showStep(step + 1))}>
          {after ? `Next ${after.kind}` : "Next"}
        </Button>
      )}
    </>
  );
}

export function Guide() {
  const { id, lesson, assignment } = workspace.value;
  if (lesson) return <LessonGuide lesson={lesson} />;
  if (!assignment) return null;
  // A long task needs more room than there is above the editor.
  const isInPane = pane.value === "task";
  const move = () => {
    [pane.value, side.value] = [isInPane ? "checks" : "task", "pictures"];
  };
  return (
    <section class="guide" aria-label="Assignment">
      <div class="guide-steps guide-title">
        <h2>{assignment.task.title}</h2>
        <Restore />
        <Button quiet icon="wide" label="Read the task in the large pane" pressed={isInPane} onClick={move} />
        {(neighbour(-1) || neighbour(1)) && <Onwards />}
      </div>
      {!isInPane && (
        <div key={id} class="guide-text" tabindex={0}>
          <Markdown text={assignment.task.text} />
        </div>
      )}
    </section>
  );
}

function LessonGuide({ lesson }: { lesson: Lesson }) {
  const [number, step] = [lessonStep.value, currentStep.value];
  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void text.current?.scrollTo(0, 0), [lesson.id, number]);
  const toTry = lesson.step.filter((each) => each.try).length;
  const nameOf = (isToTry: boolean, index: number) =>
    !isToTry ? `Step ${index + 1}` : toTry > 1 ? `Try it, step ${index + 1}` : "Try it";
  return (
    <section class="guide" aria-label="Lesson text">
      <div class="guide-text" ref={text} aria-live="polite" tabindex={0}>
        {step?.try && <h2>Try it</h2>}
        <Markdown text={step?.text ?? ""} />
        {step?.predict && <Prediction key={step} {...step.predict} />}
        {!isCovered.value && (
          <p class={step?.try ? "lacking" : "text-refused lacking"}>{Object.values(lacking.value).join(" ")}</p>
        )}
      </div>
      <div class="guide-steps">
        <div class="dots">
          {lesson.step.map((each, index) => (
            <button
              key={index}
              type="button"
              class="dot"
              aria-label={nameOf(each.try, index)}
              aria-current={index === number && "step"}
              onClick={() => showStep(index)}
            >
              {each.try ? "?" : index + 1}
            </button>
          ))}
        </div>
        <Restore />
        <Onwards step={number} steps={lesson.step.length} />
      </div>
    </section>
  );
}
