/** An assignment's questions. The answers live in the student's file, which the grader's own code reads. */
import { useState } from "preact/hooks";
import { putFiles } from "../app/files.ts";
import { program } from "../app/state.ts";
import { named } from "../run/build.ts";
import { useAsync } from "../shell/hooks.ts";
import { Markdown } from "../shell/Markdown.tsx";
import { textOf } from "../store/program.ts";
import type { Question, ShownAnswer } from "../vm.ts";
import { type Assignment, readAnswers } from "../worker/reader.ts";

const STRING = String.raw`"""[^]*?"""|'{3}[^]*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'`;
const VALUE = String.raw`${STRING}|\[(?:${STRING}|#.*|[^\]"'#])*\]|[^#\r\n]*[^#\s]|`;

/** Only the value changes, so the student's comments stay. A key needs no escaping: the assignment's reader sees to that. */
function withAnswer(file: string, key: string, answer: string | string[]): string {
  const value = JSON.stringify(answer).replaceAll("\x7f", "");
  const line = new RegExp(String.raw`^([ \t]*["']?${key}["']?[ \t]*=[ \t]*)(?:${VALUE})`, "m");
  if (line.test(file)) return file.replace(line, (_, start) => start + value);
  return `${file}${file === "" || file.endsWith("\n") ? "" : "\n"}${key} = ${value}\n`;
}

function Field(props: { question: Question; answer: ShownAnswer; onChange: (answer: ShownAnswer) => void }) {
  const { question, answer, onChange } = props;
  const [id, choices, picked] = [`question-${question.key}`, question.choices ?? [], answer.picked ?? []];
  const pick = (index: number, isPicked: boolean) => {
    const others = question.several ? picked.filter((each) => each !== index) : [];
    onChange({ text: "", picked: isPicked ? [...others, index].sort((a, b) => a - b) : others });
  };
  const isUnusable = !answer.picked || (picked.length > 1 && !question.several);
  return (
    <fieldset aria-labelledby={id}>
      <div id={id}>
        <Markdown text={question.text} />
      </div>
      {choices.length === 0 && (
        <input
          aria-labelledby={id}
          autocomplete="off"
          spellcheck={false}
          value={answer.text}
          onInput={({ currentTarget }) => onChange({ text: currentTarget.value, picked: null })}
        />
      )}
      {question.several && <p class="muted">Choose all that are right.</p>}
      {choices.map((choice, index) => (
        <label class="check" key={choice}>
          <input
            type={question.several ? "checkbox" : "radio"}
            name={id}
            checked={!isUnusable && picked.includes(index)}
            onChange={({ currentTarget }) => pick(index, currentTarget.checked)}
          />
          <Markdown text={choice} />
        </label>
      ))}
      {choices.length > 0 && isUnusable && (
        <p class="text-refused">{`Your file has "${answer.text}", which is not one of the choices.`}</p>
      )}
    </fieldset>
  );
}

export function AnswersForm({ assignment: { task, handout } }: { assignment: Assignment }) {
  const file = textOf(program.value, task.answers_file) ?? "";
  const read = useAsync(() => readAnswers(named([handout]), task.student, file), [handout, task.student, file]);
  // Reading the file back takes a moment, and typing cannot wait for that.
  const [written, setWritten] = useState<{ file: string; answers: ShownAnswer[] }>();
  const answers = written?.file === file ? written.answers : read.value;
  const change = ({ key, choices, several }: Question, index: number, answer: ShownAnswer) => {
    const texts = answer.picked?.flatMap((each) => choices?.[each] ?? []);
    const text = withAnswer(file, key, (several ? texts : texts?.[0]) ?? answer.text);
    setWritten({ file: text, answers: answers?.with(index, answer) ?? [] });
    putFiles([{ name: task.answers_file, text }]);
  };
  return (
    <section class="answers" aria-label="Questions" aria-busy={read.waiting}>
      <h2>
        Questions <small>{`Your answers are kept in ${task.answers_file}`}</small>
      </h2>
      {read.error ? (
        <p class="text-refused">{`The questions will be here again once this is put right. ${read.error}`}</p>
      ) : (
        task.questions.map((question, index) => {
          const answer = answers?.[index];
          const onChange = (next: ShownAnswer) => change(question, index, next);
          return answer && <Field key={question.key} question={question} answer={answer} onChange={onChange} />;
        })
      )}
    </section>
  );
}
