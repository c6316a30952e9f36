/** The words above the editor: a step of a lesson, or an assignment's text. */
import site from "virtual:site";
import { openById, restore } from "../app/opening.ts";
import { missingFrom, showStep } from "../app/running.ts";
import { run } from "../app/selection.ts";
import { embedded } from "../app/state.ts";
import { isEdited, lessonStep, workspace } from "../app/workspace.ts";
import type { Lesson } from "../store/lesson.ts";
import { Lexed } from "./Lexed.tsx";
import { onDemand } from "./on-demand.tsx";
import { Button } from "./parts.tsx";

const Markdown = onDemand(async () => (await import("./Markdown.tsx")).Markdown);

function Restore() {
  if (!isEdited()) return null;
  return (
    <Button quiet onClick={restore}>
      Restore the original
    </Button>
  );
}

export function Guide() {
  const { lesson, assignment } = workspace.value;
  if (lesson) return <LessonGuide lesson={lesson} />;
  if (!assignment) return null;
  return (
    <section class="guide" aria-label="Assignment">
      <div class="guide-text" tabindex={0}>
        <h2>{assignment.task.title}</h2>
        <Markdown text={assignment.task.text} />
        <Restore />
      </div>
    </section>
  );
}

function LessonGuide({ lesson }: { lesson: Lesson }) {
  const number = lessonStep.value;
  const step = lesson.step[number];
  const isMissing = missingFrom.value?.run === run.value && missingFrom.value?.step === step;
  const isLast = number === lesson.step.length - 1;
  const following = embedded ? undefined : site.lessons[site.lessons.indexOf(lesson) + 1];
  return (
    <section class="guide" aria-label="Lesson text">
      <div class="guide-text" aria-live="polite" tabindex={0}>
        {step?.try && <h2>Try it</h2>}
        <Lexed tokens={lesson.prose[number]} />
        {isMissing && <p class="text-refused">With your changes, this no longer happens.</p>}
      </div>
      <div class="guide-steps">
        {lesson.step.map((each, index) => (
          <button
            key={each.text}
            type="button"
            class="dot"
            aria-label={each.try ? "Try it" : `Step ${index + 1}`}
            aria-current={index === number && "step"}
            onClick={() => showStep(index)}
          >
            {each.try ? "?" : index + 1}
          </button>
        ))}
        <span class="spacer" />
        <Restore />
        {(!isLast || following) && (
          <Button onClick={() => (isLast ? openById(following?.id ?? "", 0) : showStep(number + 1))}>
            {isLast ? "Next lesson" : "Next"}
          </Button>
        )}
      </div>
    </section>
  );
}
