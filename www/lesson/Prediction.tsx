/** A step that asks before it shows. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { guess, setGuess } from "../app/learning.ts";
import { showStep } from "../app/showing.ts";
import { lessonStep } from "../app/workspace.ts";
import { InlineMarkdown, Markdown } from "../shell/Markdown.tsx";
import { Button } from "../shell/parts.tsx";
import type { Prediction as Asked } from "../store/lesson.ts";

function commit(given: string | null | undefined): void {
  // The button that was pressed is about to go, and would take the keyboard's focus with it.
  document.querySelector<HTMLElement>(".guide-text")?.focus();
  setGuess(given);
  void showStep(lessonStep.value, "as they are");
}

function Question({ choices }: Asked) {
  const written = useRef<HTMLInputElement>(null);
  const submit = (event?: Event) => {
    event?.preventDefault();
    const text = written.current?.value.trim();
    if (text) commit(text);
    else written.current?.focus();
  };
  return (
    <form class="guesses" aria-label="Your prediction" onSubmit={submit}>
      {choices.map((choice) => (
        <Button key={choice} onClick={() => commit(choice)}>
          <InlineMarkdown text={choice} />
        </Button>
      ))}
      {choices.length === 0 && (
        <>
          <input ref={written} aria-label="Your guess" placeholder="Your guess" autocomplete="off" />
          <Button onClick={submit}>Check</Button>
        </>
      )}
      <Button quiet onClick={() => commit(null)}>
        Show me
      </Button>
    </form>
  );
}

const plain = (text: string): string => text.replace(/[`\s]/g, "").toLowerCase();

/** A written guess may be right in other words, so one that differs from the answer is not called wrong. */
function Verdict({ choices, answer, given }: Asked & { given: string | null }) {
  const theAnswer = answer !== null && (
    <>
      The answer: <InlineMarkdown text={answer} />
    </>
  );
  if (given === null) return <>{theAnswer}</>;
  const isChosen = choices.includes(given);
  if (answer !== null && (isChosen ? given === answer : plain(given) === plain(answer))) {
    return (
      <>
        <b class="text-inlined">✓ Right:</b> <InlineMarkdown text={answer} />
      </>
    );
  }
  return (
    <>
      {isChosen ? <b class="text-refused">✕ Not quite.</b> : `You wrote “${given}”.`} {theAnswer}
    </>
  );
}

export function Prediction(asked: Asked) {
  const [given, reveal] = [guess.value, useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => {
    const text = reveal.current?.parentElement;
    if (text && text === document.activeElement) text.scrollTop = (reveal.current?.offsetTop ?? 0) - text.offsetTop;
  }, [given]);
  if (given === undefined) return <Question {...asked} />;
  return (
    <div class="reveal" ref={reveal}>
      <p class="verdict">
        <Verdict {...asked} given={given} />{" "}
        <button type="button" class="link" onClick={() => commit(undefined)}>
          Ask again
        </button>
      </p>
      <Markdown text={asked.reveal} />
    </div>
  );
}
