/** Source, bytecode, IR and wasm. Every line knows the bytecode that it came from, which is what links them. */
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { pickedSource, pickSource, selectedCompilation, selectedSource, selection } from "../app/selection.ts";
import { methodKey, type SourcePosition, sourcePositionOf } from "../run/identity.ts";
import { linesOf } from "../run/lines.ts";
import type { Run } from "../run/run.ts";
import { count } from "../run/words.ts";
import { CompilationPicker } from "../shell/CompilationPicker.tsx";
import { scrollTo, useAsync } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import { textOf } from "../store/program.ts";
import type { IrLine, Listing, MethodListing, Position } from "../vm.ts";

interface Line {
  text: string;
  title?: string;
  /** The end of a line of IR that says where each of the frame's values is. */
  state?: string;
  kind?: "method" | "source" | "new";
  place?: SourcePosition;
  /** Whether the stopped run is about to do this. */
  next?: boolean;
}

const MOST_LINES = 5000;
const chosenPass = signal<string | undefined>(undefined);

function sourcePositionOfIr({ method, descriptor, loader_id, ...point }: IrLine): SourcePosition | undefined {
  if (method === null || descriptor === null || loader_id === null) return undefined;
  return sourcePositionOf({ ...point, method, descriptor, loader_id });
}

/** What a line of IR is, or what a line of wasm was emitted for: a node, or the end of a block. */
function operationOf({ node, ends_block }: Pick<IrLine, "node" | "ends_block">): string | undefined {
  return node !== null ? `node ${node}` : ends_block !== null ? `end ${ends_block}` : undefined;
}

function bytecodeLines(run: Run, method: MethodListing, paused: Position | undefined): Line[] {
  const { names } = run.log;
  const file = run.fileAt(sourcePositionOf(method).path);
  const source = file === undefined ? undefined : linesOf(textOf(run.program, file) ?? "");
  const next = paused && methodKey(paused.activation) === methodKey(method) ? paused.activation.bci : undefined;
  const lines = method.instructions.flatMap(({ bci, line, text, brief }, index): Line[] => {
    const place = sourcePositionOf({ ...method, bci, line });
    const code = { text: `${String(bci).padStart(3)} ${brief}`, title: text, place, next: bci === next };
    if (!line || line === method.instructions[index - 1]?.line) return [code];
    const quoted = source ? `${line}: ${source[line - 1]?.trim() ?? ""}` : (names.line({ ...method, line }) ?? "");
    return [{ text: quoted, kind: "source", place: { ...place, bytecode: undefined } }, code];
  });
  return [{ text: names.method(method), kind: "method" }, ...lines];
}

function irLines({ passes }: Listing, pass: number, marksChanges: boolean, paused: Position | undefined): Line[] {
  const earlier = new Set(passes[pass - 1]?.lines.map(({ text }) => text));
  // Only the last pass's result is what runs.
  const next = paused && pass === passes.length - 1 && operationOf(paused);
  return (passes[pass]?.lines ?? []).map((line) => ({
    text: line.text.slice(0, line.text.length - (line.state?.length ?? 0)),
    state: line.state ?? undefined,
    place: sourcePositionOfIr(line),
    kind: marksChanges && !earlier.has(line.text) ? "new" : undefined,
    next: !!next && operationOf(line) === next,
  }));
}

function wasmLines({ passes, wasm }: Listing): Line[] {
  const places = new Map(passes.at(-1)?.lines.map((line) => [operationOf(line), sourcePositionOfIr(line)]));
  return wasm.map((line) => ({
    text: line.text,
    place: operationOf(line) ? places.get(operationOf(line)) : undefined,
  }));
}

export function ListingView({ run }: { run: Run }) {
  const stop = selection.value?.stop;
  const compilation = stop && stop.position?.compile == null ? undefined : selectedCompilation.value;
  const fetched = useAsync(async () => compilation && run.listing(compilation.index), [run, compilation]);
  const listing = compilation && !fetched.waiting ? fetched.value : undefined;
  const methods = listing?.methods ?? (stop?.code ? [stop.code] : []);
  if (methods.length === 0) {
    const waiting = fetched.waiting ? "Going back to that compilation…" : undefined;
    return (
      <div aria-busy={fetched.waiting}>
        <Empty>
          {waiting ?? fetched.error ?? "Nothing was compiled. Step by line or bytecode to see interpreted code."}
        </Empty>
      </div>
    );
  }

  const passes = listing?.passes ?? [];
  const chosen = passes.findIndex(({ pass }, index) => `${index} ${pass}` === chosenPass.value);
  const pass = chosen < 0 ? passes.length - 1 : chosen;
  const paused = stop?.position ?? undefined;

  return (
    <>
      <div class="columns" aria-busy={fetched.waiting}>
        <Column name="Bytecode" lines={methods.flatMap((method) => bytecodeLines(run, method, paused))} />
        {listing && (
          <Column name="IR" lines={irLines(listing, pass, chosen > 0, paused)}>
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
        {listing && <Column name="WebAssembly" lines={wasmLines(listing)} />}
      </div>
      <div class="toolbar footer">
        {compilation && <CompilationPicker log={run.log} current={compilation} />}
        <p class="detail muted">
          {compilation ? "Pick a line, here or in the editor, to see what it became." : "This frame is interpreted."}
        </p>
      </div>
    </>
  );
}

function Column({ name, lines, children }: { name: string; lines: Line[]; children?: ComponentChildren }) {
  const list = useRef<HTMLDivElement>(null);
  const lit = selectedSource.value;
  const sameLine = ({ place }: Line) => !!place?.line && place.line === lit?.line && place.path === lit.path;
  const sameBytecode = ({ place }: Line) => !!place?.bytecode && place.bytecode === lit?.bytecode;
  const shown = lines.slice(0, MOST_LINES);
  useEffect(() => {
    const wanted = [pickedSource.value ? ".exact" : ".next", ".exact", ".near"].find((it) =>
      list.current?.querySelector(it),
    );
    if (wanted) scrollTo(list.current, wanted);
  }, [lit, lines.length]);

  const step = (key: KeyboardEvent) => {
    if (key.key !== "ArrowDown" && key.key !== "ArrowUp") return;
    key.preventDefault();
    const ordered = key.key === "ArrowDown" ? shown : shown.toReversed();
    const from = Math.max(ordered.findIndex(sameBytecode), 0);
    pickSource(ordered.slice(from).find((line) => line.place?.bytecode && !sameBytecode(line))?.place);
  };
  const pick = ({ target }: MouseEvent) =>
    pickSource(shown[Number((target as HTMLElement).closest("div")?.dataset.line)]?.place);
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
        {lines.length > shown.length && (
          <div class="source">{`${count(lines.length - shown.length, "more line")} not shown`}</div>
        )}
      </div>
    </div>
  );
}
