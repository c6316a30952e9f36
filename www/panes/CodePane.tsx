/** Source, bytecode, IR and wasm. Every line knows the bytecode that it came from, which is what links them. */
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Run } from "../run/run.ts";
import type { Place } from "../run/story.ts";
import { shortMethod } from "../run/words.ts";
import { scrollTo, useAnswer } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import { isFileOf, pickedPlace, pickPlace, selectedCompilation, selectedPlace, selection } from "../state.ts";
import { isSource } from "../store/program.ts";
import type { IrLine, MethodListing } from "../vm.ts";
import { CompilationPicker } from "./InliningPane.tsx";

interface Line {
  text: string;
  title?: string;
  /** The end of a line of IR that says where each of the frame's values is. */
  state?: string;
  kind?: "method" | "source" | "new";
  place?: Place;
  /** Whether the stopped run is about to do this. */
  next?: boolean;
}

const MOST_LINES = 5000;
const chosenPass = signal<string | undefined>(undefined);

function placeOfIr({ method, bci, source_file, line }: IrLine): Place | undefined {
  return method === null ? undefined : { method, bci, file: source_file, line };
}

/** `invokevirtual java/io/PrintStream.println:(I)V` as `invokevirtual PrintStream.println`. */
function withoutDescriptor(text: string): string {
  return /^(invoke|get|put)/.test(text) ? text.replace(/:.*/, "").replace(/\S*\//, "") : text;
}

function bytecodeLines(run: Run, { method, source_file: file, instructions }: MethodListing): Line[] {
  const source = run.program.files.filter(isSource).find(({ name }) => isFileOf(name, file));
  const sourceLines = source?.text.split(/\r\n?|\n/);
  const at = selection.value?.stop?.position?.activation;
  const lines = instructions.flatMap(({ bci, line, text }, index): Line[] => {
    const code = {
      text: `${String(bci).padStart(3)} ${withoutDescriptor(text)}`,
      title: text,
      place: { method, bci, file, line },
      next: at?.method === method && at.bci === bci,
    };
    if (!line || line === instructions[index - 1]?.line) return [code];
    const quoted = sourceLines?.[line - 1]?.trim() ?? file ?? "";
    return [{ text: `${line}: ${quoted}`, kind: "source", place: { method, file, line } }, code];
  });
  return [{ text: shortMethod(method), kind: "method" }, ...lines];
}

export function CodePane({ run }: { run: Run }) {
  const stop = selection.value?.stop;
  const compilation = stop && stop.position?.compile == null ? undefined : selectedCompilation.value;
  const answer = useAnswer(async () => compilation && run.listing(compilation.index), [run, compilation]);
  const listing = compilation && answer.value;
  const methods = listing?.methods ?? (stop?.code ? [stop.code] : []);
  if (methods.length === 0) {
    const waiting = answer.waiting ? "Going back to that compilation…" : undefined;
    return (
      <Empty>
        {answer.error ?? waiting ?? "Nothing was compiled. Step by line or bytecode to see interpreted code."}
      </Empty>
    );
  }

  const passes = listing?.passes ?? [];
  const chosen = passes.findIndex(({ pass }, index) => `${index} ${pass}` === chosenPass.value);
  const pass = chosen < 0 ? passes.length - 1 : chosen;
  const earlier = new Set(passes[pass - 1]?.lines.map(({ text }) => text));
  const node = stop?.position?.node;
  const ir = passes[pass]?.lines.map((line): Line => {
    const isNew = chosen > 0 && !earlier.has(line.text);
    const [text = "", state] = line.text.split(/( at \S+@\d+ .*)/);
    return {
      text,
      state,
      place: placeOfIr(line),
      kind: isNew ? "new" : undefined,
      next: node != null && line.node === node,
    };
  });
  const origins = new Map(passes.at(-1)?.lines.map((line) => [line.node, placeOfIr(line)]));
  const wasm = listing?.wasm
    .filter(({ text }) => !text.includes("(@metadata"))
    // Blocks nest deeply, and the column is narrow.
    .map(({ text, node }) => ({
      text: text.replace(/^ +/, (indent) => " ".repeat(Math.min(indent.length / 2, 12))),
      place: node === null ? undefined : origins.get(node),
    }));

  return (
    <>
      <div class="columns">
        <Column name="Bytecode" lines={methods.flatMap((method) => bytecodeLines(run, method))} />
        {ir && (
          <Column name="IR" lines={ir}>
            <select
              aria-label="Pass"
              value={`${pass} ${passes[pass]?.pass}`}
              onChange={({ currentTarget }) => {
                chosenPass.value = currentTarget.value;
              }}
            >
              {passes.map(({ pass }, index) => (
                <option key={`${index} ${pass}`} value={`${index} ${pass}`}>{`after ${index + 1}. ${pass}`}</option>
              ))}
            </select>
          </Column>
        )}
        {wasm && <Column name="WebAssembly" lines={wasm} />}
      </div>
      <div class="toolbar footer">
        {compilation && <CompilationPicker story={run.story} current={compilation} />}
        <p class="detail muted">
          {compilation ? "Pick a line, here or in the editor, to see what it became." : "This frame is interpreted."}
        </p>
      </div>
    </>
  );
}

function Column({ name, lines, children }: { name: string; lines: Line[]; children?: ComponentChildren }) {
  const list = useRef<HTMLDivElement>(null);
  const lit = selectedPlace.value;
  const sameLine = ({ place }: Line) => !!place?.line && place.line === lit?.line && place.file === lit.file;
  const sameBytecode = ({ place }: Line) => place?.bci != null && place.bci === lit?.bci && place.method === lit.method;
  const shown = lines.slice(0, MOST_LINES);
  useEffect(() => {
    const wanted = [pickedPlace.value ? ".exact" : ".next", ".exact", ".near"].find((it) =>
      list.current?.querySelector(it),
    );
    if (wanted) scrollTo(list.current, wanted);
  }, [lit, lines.length]);

  const step = (key: KeyboardEvent) => {
    if (key.key !== "ArrowDown" && key.key !== "ArrowUp") return;
    key.preventDefault();
    const ordered = key.key === "ArrowDown" ? shown : shown.toReversed();
    const from = Math.max(ordered.findIndex(sameBytecode), 0);
    pickPlace(ordered.slice(from).find((line) => line.place?.bci != null && !sameBytecode(line))?.place);
  };
  const pick = ({ target }: MouseEvent) =>
    pickPlace(shown[Number((target as HTMLElement).closest("div")?.dataset.line)]?.place);
  return (
    <div class="column">
      <div class="column-head">
        <h3>{name}</h3>
        {children}
      </div>
      <div class="listing" ref={list} role="group" aria-label={name} tabindex={0} onKeyDown={step} onClick={pick}>
        {shown.map((line, index) => (
          <div
            key={index}
            data-line={index}
            title={line.title}
            class={`${line.kind ?? ""} ${sameBytecode(line) ? "exact" : sameLine(line) ? "near" : ""} ${line.next ? "next" : ""}`}
          >
            {line.text}
            {line.state && <span class="muted">{line.state}</span>}
          </div>
        ))}
        {lines.length > shown.length && <div class="source">{`${lines.length - shown.length} more lines`}</div>}
      </div>
    </div>
  );
}
