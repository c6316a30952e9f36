/** Source, bytecode, IR and wasm. Every line knows the bytecode that it came from, which is what links them. */
import { useMemo } from "preact/hooks";
import { selectedCompilation, selection } from "../app/selection.ts";
import { showsStates, showsWasm } from "../app/views.ts";
import { methodKey } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { compilationName } from "../run/words.ts";
import { CompilationPicker } from "../shell/CompilationPicker.tsx";
import { Toggle } from "../shell/parts.tsx";
import type { MethodListing, Position } from "../vm.ts";
import { bytecodeLines } from "./bytecode-lines.ts";
import { Column, Explanation } from "./Column.tsx";
import { irLines, wasmLines } from "./ir-lines.ts";
import { describePass } from "./ir-words.ts";
import type { Line } from "./line.ts";
import { Fate, PassPicker, useListing } from "./passes.tsx";
import { Sheet } from "./Sheet.tsx";

const HINT =
  "Point at a line or a value to learn what it means. Pick a line, here or in the editor, to see what it became.";

function methodLines(run: Run, method: MethodListing, paused: Position | undefined): Line[] {
  const next = paused && methodKey(paused.activation) === methodKey(method) ? paused.activation.bci : undefined;
  return [{ words: [run.log.names.method(method)], kind: "method" }, ...bytecodeLines(run, method, next)];
}

export function ListingView({ run }: { run: Run }) {
  const stop = selection.value?.stop;
  const compilation = stop && stop.position?.compile == null ? undefined : selectedCompilation.value;
  const { listing, reading, isChosen, instead } = useListing(run, compilation);
  const paused = stop?.position ?? undefined;
  const bytecode = useMemo(
    () => (listing?.methods ?? (stop?.code ? [stop.code] : [])).flatMap((method) => methodLines(run, method, paused)),
    [listing, stop],
  );
  const ir = useMemo(
    () => reading && irLines(reading.pass.rows, reading, showsStates.value, paused),
    [reading, showsStates.value, paused],
  );
  const wasm = useMemo(() => (listing && showsWasm.value ? wasmLines(listing) : undefined), [listing, showsWasm.value]);
  if (compilation ? !listing : bytecode.length === 0) {
    return instead("Nothing was compiled. The Bytecode view shows any method.");
  }

  const columns: [string, Line[]][] = [["Bytecode", bytecode]];
  if (reading && ir) columns.push([`IR after ${reading.pass.name}`, ir]);
  if (wasm) columns.push(["WebAssembly", wasm]);
  const title = compilation ? compilationName(compilation.event, run.log.names) : "An interpreted frame";
  return (
    <>
      <Sheet title={title} columns={columns} />
      <div class="columns code">
        <Column name="Bytecode" lines={bytecode} />
        {reading && ir && (
          <Column name="IR" lines={ir} wanted={isChosen ? ({ change }) => change : undefined}>
            <PassPicker {...reading} />
          </Column>
        )}
        {wasm && <Column name="WebAssembly" lines={wasm} />}
      </div>
      {listing && reading && <Fate listing={listing} reading={reading} />}
      <div class="toolbar footer code">
        {compilation && (
          <div class="settings-of-view">
            <CompilationPicker log={run.log} current={compilation} />
            <Toggle state={showsStates}>Frame states</Toggle>
            <Toggle state={showsWasm}>Wasm</Toggle>
          </div>
        )}
        <Explanation otherwise={`${reading ? describePass(reading) : "This frame is interpreted."} ${HINT}`} />
      </div>
    </>
  );
}
