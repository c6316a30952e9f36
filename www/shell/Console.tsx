import { useLayoutEffect, useRef } from "preact/hooks";
import type { Run } from "../run/run.ts";
import { count, describeEnd } from "../run/words.ts";
import { pickPlace, report, resume, run } from "../state.ts";
import { downloaded } from "../worker/machine.ts";
import { Button } from "./parts.tsx";

export function describeRun(current: Run | undefined): string {
  if (!current || (current.isBusy() && downloaded.value !== undefined)) return "Loading the VM…";
  const steps = count(current.cost.value, "step");
  return {
    compiling: "Compiling with javac…",
    running: `Running: ${steps}`,
    waiting: "Waiting for input",
    paused: `Stopped after ${steps}`,
    ended: `${describeEnd(current.status.value)} after ${steps}`,
    failed: "Did not run",
  }[current.phase.value];
}

export function Console() {
  const current = run.value;
  const text = useRef<HTMLPreElement>(null);
  const output = current?.output.value;
  const waiting = current?.phase.value === "waiting";
  useLayoutEffect(() => text.current?.scrollTo(0, text.current.scrollHeight), [output, waiting]);

  const status = current?.status.value;
  const failure = status?.status === "halted" ? status.detail.message : current?.error.value;
  const dropped = current?.outputDropped.value;
  return (
    <section class="console" aria-label="Output">
      <div class="console-title">
        <h2>Output</h2>
        <p role="status" aria-live={current?.isBusy() ? "off" : "polite"} data-phase={current?.phase.value}>
          {describeRun(current)}
        </p>
      </div>
      <pre ref={text} tabindex={0}>
        {current?.diagnostics.value.map(({ text, file, line, severity }) => (
          <button
            key={text}
            type="button"
            class={`diagnostic ${severity}`}
            onClick={() => pickPlace({ method: "", file: file?.split("/").at(-1), line })}
          >
            {text.trimEnd()}
          </button>
        ))}
        {dropped ? <span class="muted">{`(${count(dropped, "earlier character")} not kept)\n`}</span> : null}
        {output?.map(({ stream, text }, index) => (
          <span key={index} class={stream}>
            {text}
          </span>
        ))}
        {current?.notice.value && <span class="own muted">{current.notice.value}</span>}
        {failure && <span class="own err">{failure}</span>}
      </pre>
      {current && waiting && <Input run={current} />}
    </section>
  );
}

function Input({ run }: { run: Run }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const send = (line: string | undefined) =>
    run
      .type(line)
      .then(() => resume(false))
      .catch(report);
  return (
    <form
      class="toolbar"
      onSubmit={(submit) => {
        submit.preventDefault();
        void send(`${input.current?.value}\n`);
      }}
    >
      <input ref={input} aria-label="Input" placeholder="Type a line, and press Enter" autocomplete="off" />
      <Button onClick={() => send(undefined)}>End of input</Button>
    </form>
  );
}
