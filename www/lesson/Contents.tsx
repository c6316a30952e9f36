/** The table of contents, with what the reader has done and where to go on. */
import { useState } from "preact/hooks";
import { course, type Part, parts } from "../app/course.ts";
import { isCovered } from "../app/learning.ts";
import { openPlace } from "../app/opening.ts";
import { showStep } from "../app/showing.ts";
import { currentStep, lessonStep, workspace } from "../app/workspace.ts";
import { count } from "../run/words.ts";
import { InlineMarkdown, Markdown } from "../shell/Markdown.tsx";
import { Button, Dialog } from "../shell/parts.tsx";
import { forgetProgress, isDone, progressAt } from "../store/progress.ts";
import "./contents.css";

const isFinished = ({ place }: Part): boolean => isDone(progressAt(place));

/** The part that was last worked on or, if that is done, the next that is not. */
function partToGoOnWith(): Part | undefined {
  const times = parts.value.map(({ place }) => progressAt(place).time ?? 0);
  const latest = times.indexOf(Math.max(...times));
  return [...parts.value.slice(latest), ...parts.value].find((part) => !isFinished(part));
}

function stateOf({ place }: Part): string {
  const progress = progressAt(place);
  const [{ seen, steps, best }, mark] = [progress, isDone(progress) ? "✓ " : ""];
  if (best) return `${mark}${best.score} of ${count(best.most, "point")} on the visible checks`;
  if (mark) return `${mark}Finished`;
  return seen && steps ? `${seen.length} of ${count(steps, "step")} seen` : "";
}

function Entry({ part, onOpen }: { part: Part; onOpen: (part: Part) => void }) {
  const lessons = parts.value.filter(({ kind }) => kind === "lesson");
  const open = (click: MouseEvent) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    onOpen(part);
  };
  return (
    <li>
      <a
        href={`?${new URLSearchParams({ [part.kind]: part.id })}`}
        aria-current={part.place === workspace.value.id && "page"}
        onClick={open}
      >
        {part.kind === "lesson" ? `${lessons.indexOf(part) + 1}. ${part.title}` : `Assignment: ${part.title}`}
      </a>
      <small class={isFinished(part) ? "text-inlined" : ""}>{stateOf(part)}</small>
      {part.summary && <InlineMarkdown text={part.summary} />}
    </li>
  );
}

function Reset() {
  const [isAsking, setAsking] = useState(false);
  const reset = () => {
    const wasRevealed = currentStep.value?.predict && !isCovered.value;
    for (const { place } of parts.value) forgetProgress(place);
    if (wasRevealed) void showStep(lessonStep.value, "as they are");
  };
  const press = () => {
    if (isAsking) reset();
    setAsking(!isAsking);
  };
  return (
    <div class="choices">
      <p class="muted" aria-live="polite">
        {isAsking
          ? "This forgets the steps that you have seen, your guesses and your scores. Your edits are kept."
          : "What you have done is kept in this browser only."}
      </p>
      <Button onClick={press}>{isAsking ? "Yes, reset it" : "Reset my progress…"}</Button>
      {isAsking && <Button onClick={() => setAsking(false)}>Keep it</Button>}
    </div>
  );
}

export function Contents({ onClose }: { onClose: () => void }) {
  const { title = "Contents", text = "", units = [] } = course.value ?? {};
  const [all, next] = [parts.value, partToGoOnWith()];
  const open = (part: Part) => {
    onClose();
    if (part.place !== workspace.value.id) void openPlace(part.place, isFinished(part) ? 0 : undefined);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="contents">
        <Markdown text={text} />
        {all.length === 0 ? (
          <p>{course.value ? "This course has no lessons or assignments yet." : "The course could not be loaded."}</p>
        ) : (
          <div class="choices">
            {next && (
              <Button primary onClick={() => open(next)}>
                {`Go on with "${next.title}"`}
              </Button>
            )}
            <p class="muted">{`${all.filter(isFinished).length} of ${all.length} done`}</p>
          </div>
        )}
        {units.map((unit, index) => {
          const listed = all.filter((part) => part.unit === index);
          if (listed.length === 0 && !unit.text) return null;
          return (
            <section key={index}>
              {unit.title && <h3>{unit.title}</h3>}
              <Markdown text={unit.text ?? ""} />
              <ul class="plain">
                {listed.map((part) => (
                  <Entry key={part.id} part={part} onOpen={open} />
                ))}
              </ul>
            </section>
          );
        })}
        {all.length > 0 && <Reset />}
      </div>
    </Dialog>
  );
}
