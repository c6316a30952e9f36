/** Under `siphon serve --course`, the page follows the course's folder as its author edits it. */
import { useEffect, useState } from "preact/hooks";
import { course, partAt, parts, refreshCourse } from "../app/course.ts";
import { opening } from "../app/latest.ts";
import { openPlace, restore } from "../app/opening.ts";
import { question, tell } from "../app/telling.ts";
import { isEdited, isStandingIn, lessonStep, workspace } from "../app/workspace.ts";
import { count } from "../run/words.ts";

const POLL_MILLISECONDS = 1000;

function warnOfEdits(): void {
  if (!workspace.value.lesson || !isEdited()) return;
  tell("You have edited this lesson's program in the page, and those edits hide the files in its folder.", {
    label: "Show the folder's files",
    take: restore,
  });
}

/** The addresses that the parts had when the page last caught up, by their places. */
const addresses = () => new Map(parts.value.map(({ place, url }) => [place, url]));

async function catchUp(before: Map<string, string>): Promise<void> {
  const { id, title, lesson } = workspace.value;
  const [then, now] = [lesson?.url ?? before.get(id), partAt(id)?.url];
  if (isStandingIn() && before.size === 0 && parts.value[0]) return openPlace(parts.value[0].place);
  if (!then || then === now) return;
  await openPlace(id, now ? lessonStep.value : 0);
  if (now) warnOfEdits();
  else tell(`The course no longer has "${title}".`);
}

export function Following() {
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    let [known, timer] = [addresses(), 0];
    const poll = async () => {
      if (!document.hidden) {
        setLost(!(await refreshCourse()));
        if (!opening.isBusy.value && !question.value) {
          const before = known;
          known = addresses();
          await catchUp(before);
        }
      }
      if (timer) timer = window.setTimeout(poll, POLL_MILLISECONDS);
    };
    timer = window.setTimeout(poll, POLL_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      timer = 0;
    };
  }, []);
  useEffect(warnOfEdits, [workspace.value.id]);

  const mistakes = course.value?.mistakes ?? [];
  if (!isLost && mistakes.length === 0) return null;
  return (
    <section class="mistakes" aria-label="Mistakes in the course" aria-live="polite" tabindex={0}>
      {isLost ? (
        <p>siphon serve is not answering, so the page is not following your edits.</p>
      ) : (
        <>
          <p>
            <b>{`The course's folder has ${count(mistakes.length, "mistake")}.`}</b> Until that is mended, a lesson or
            assignment stays as it was when it last worked.
          </p>
          {mistakes.map((mistake, index) => (
            <pre key={index}>{mistake}</pre>
          ))}
        </>
      )}
    </section>
  );
}
