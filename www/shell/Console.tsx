/** What the program prints, what the VM has to say beside that, and what the user types for it. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { type PlacedBreakpoint, placedBreakpoints } from "../app/breakpoints.ts";
import { isStale, run } from "../app/selection.ts";
import { reveal, type, watch } from "../app/session.ts";
import { openFile, side } from "../app/state.ts";
import { wantedLine } from "../editor/Editor.tsx";
import type { EventLog } from "../run/event-log.ts";
import type { Run } from "../run/run.ts";
import { count, describeEnd, explain, listed } from "../run/words.ts";
import type { Diagnostic } from "../vm.ts";
import { downloaded } from "../worker/machine.ts";
import { useAsync } from "./hooks.ts";
import { Button } from "./parts.tsx";

const MOST_WARNINGS = 20;

export function describeRun(current: Run | undefined): string {
  if (!current || (current.isBusy() && downloaded.value !== undefined)) return "Loading the VM…";
  const steps = count(current.cost.value, "step");
  const state = {
    compiling: current.built.value ? "Starting…" : "Compiling with javac…",
    running: `Running: ${steps}`,
    waiting: "Waiting for input",
    paused: current.atBreakpoint.value ? "Paused at a breakpoint" : `Stopped after ${steps}`,
    ended: `${describeEnd(current.status.value)} after ${steps}`,
    failed: current.cost.value > 0 ? `Failed after ${steps}` : "Did not run",
  }[current.phase.value];
  return current.policyError.value ? `${state}, but your policy failed` : state;
}

function goTo({ file, line }: Diagnostic): void {
  if (!file) return;
  [openFile.value, side.value, wantedLine.value] = [file, "program", line];
}

/** Why breakpoints have not stopped this run, if that would be a surprise. */
function aboutBreakpoints(current: Run): string | undefined {
  if (current.isBusy() || !current.built.value) return undefined;
  const lines = (all: { line: number }[]) => listed(all.map(({ line }) => `line ${line}`));
  const idle = placedBreakpoints.value.filter(({ stops }) => !stops);
  if (idle.length > 0) return `This run has no code at or after ${lines(idle)}, so a breakpoint there cannot stop it.`;
  const isMissed = current.phase.value === "ended" && watch.value === "watching" && placedBreakpoints.value.length > 0;
  return isMissed ? "The run reached no breakpoint." : undefined;
}

/** The compiler may leave nothing of a line, and a breakpoint there is then passed by. */
async function aboutCompiledLines(current: Run, placed: PlacedBreakpoint[]): Promise<string[]> {
  const told = placed.map(async ({ line, stops }) => {
    const id = stops && (await current.compilationWithout(stops.path, stops.line));
    return id === undefined
      ? []
      : `Compilation ${id} has no operation from line ${line}, so only the interpreter stops there.`;
  });
  return (await Promise.all(told)).flat();
}

/** Copies of a class under several loaders each give the same warning. */
function Warnings({ log }: { log: EventLog }) {
  const alike = [...Map.groupBy(log.warnings, ({ event }) => explain(event, log.names).join(" "))];
  return (
    <>
      {alike.slice(0, MOST_WARNINGS).map(([text, all]) => (
        <button key={text} type="button" class="own warning" onClick={() => reveal(all[0]?.index ?? 0)}>
          {`Warning: ${text}${all.length > 1 ? ` (${all.length} times)` : ""}`}
        </button>
      ))}
      {alike.length > MOST_WARNINGS && (
        <span class="own muted">{`The timeline has ${count(alike.length - MOST_WARNINGS, "more warning")}.`}</span>
      )}
    </>
  );
}

function Remarks({ current }: { current: Run }) {
  const { log, status, policyError, notice, error } = current;
  const [placed, isAtRest] = [placedBreakpoints.value, !current.isBusy() && current.phase.value !== "failed"];
  const inputs = [current, JSON.stringify(placed), isAtRest, log.revision.value];
  const compiledAway = useAsync(async () => (isAtRest ? aboutCompiledLines(current, placed) : []), inputs).value ?? [];
  const failure = status.value?.status === "halted" ? status.value.detail.message : error.value;
  const quiet = [
    log.isTruncated() && "The record of events is full, so the pictures show only the first part of the run.",
    aboutBreakpoints(current),
    ...compiledAway,
    notice.value,
  ];
  return (
    <>
      <Warnings log={log} />
      {quiet.map((text) => text && <span class="own muted">{text}</span>)}
      {policyError.value && (
        <span class="own err">{`Your policy failed, and nothing more was inlined on its word: ${policyError.value}`}</span>
      )}
      {failure && <span class="own err failure">{failure}</span>}
    </>
  );
}

export function Console() {
  const current = run.value;
  const text = useRef<HTMLPreElement>(null);
  const { newest, dropped } = current?.transcript.value ?? {};
  const phase = current?.phase.value;
  const takesInput = !!current?.takesInput.value && (phase === "waiting" || phase === "running");
  const last = phase === "ended" ? newest?.at(-1) : undefined;
  const uncaught = last?.stream === "err" && last.text.startsWith("Exception in thread") ? newest?.indexOf(last) : -1;
  // What to read is a program's last line, but the first of javac's errors, of a failure or of a stack trace.
  useLayoutEffect(() => {
    const start = text.current?.querySelector<HTMLElement>(".diagnostic.error, .failure, .uncaught");
    text.current?.scrollTo(0, start ? start.offsetTop : text.current.scrollHeight);
  }, [newest, phase]);

  return (
    <section class="console" aria-label="Output">
      <div class="console-title">
        <h2>{isStale.value && !current?.isBusy() ? "Output of the earlier run" : "Output"}</h2>
        <p role="status" aria-live={current?.isBusy() ? "off" : "polite"} data-phase={phase}>
          {describeRun(current)}
        </p>
      </div>
      <pre ref={text} tabindex={0}>
        {current?.diagnostics.value.map((each) => (
          <button key={each.text} type="button" class={`diagnostic ${each.severity}`} onClick={() => goTo(each)}>
            <span>{each.text.replace(/\n.*/s, "")}</span>
            {each.text.trimEnd().replace(/^.*\n?/, "")}
          </button>
        ))}
        {dropped ? <span class="own muted">{`(${count(dropped, "earlier character")} not kept)`}</span> : null}
        {newest?.map(({ stream, text }, index) => (
          <span key={index} class={index === uncaught ? `${stream} uncaught` : stream}>
            {text}
          </span>
        ))}
        {current && <Remarks key={current} current={current} />}
      </pre>
      {takesInput && <Input isWanted={phase === "waiting"} onLeave={() => text.current?.focus()} />}
    </section>
  );
}

/** It stays while the program works between its questions, so that what is typed ahead is kept. */
function Input({ isWanted, onLeave }: { isWanted: boolean; onLeave: () => void }) {
  const form = useRef<HTMLFormElement>(null);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const element = form.current;
    return () => void (element?.contains(document.activeElement) && onLeave());
  }, []);
  useLayoutEffect(() => {
    // Someone who is editing keeps the keyboard, unless this is the program's first question.
    const isEditing = document.activeElement?.closest(".editor") && run.value?.typed.length;
    if (isWanted && !isEditing) input.current?.focus();
  }, [isWanted]);

  /** Sends each whole line, and leaves the rest in the box. */
  const send = (text: string, after = "") => {
    const lines = text.split(/\r\n?|\n/);
    const rest = lines.pop() ?? "";
    if (input.current) input.current.value = rest + after;
    input.current?.setSelectionRange(rest.length, rest.length);
    type(lines.map((line) => `${line}\n`));
  };
  const paste = (event: ClipboardEvent & { currentTarget: HTMLInputElement }) => {
    const [pasted, { value, selectionStart, selectionEnd }] = [
      event.clipboardData?.getData("text"),
      event.currentTarget,
    ];
    if (!pasted || !/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    send(value.slice(0, selectionStart ?? 0) + pasted, value.slice(selectionEnd ?? 0));
  };
  return (
    <form
      ref={form}
      class="toolbar"
      onSubmit={(submit) => {
        submit.preventDefault();
        send(`${input.current?.value}\n`);
      }}
    >
      <input
        ref={input}
        aria-label="Input"
        placeholder="Type a line, and press Enter"
        autocomplete="off"
        onPaste={paste}
      />
      <Button onClick={() => type(input.current?.value ? [input.current.value, null] : [null])}>End of input</Button>
    </form>
  );
}
