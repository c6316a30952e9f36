import { useMemo } from "preact/hooks";
import { isLocked, policyFile } from "../app/files.ts";
import { isCovered } from "../app/learning.ts";
import { wholeProfile } from "../app/profiling.ts";
import { pickedSource, pickSource, run, selectedCompilation, selectedSource, selection } from "../app/selection.ts";
import { breakpoints, openFile, pane, program } from "../app/state.ts";
import { currentStep, edit, workspace } from "../app/workspace.ts";
import { mapLines } from "../run/lines.ts";
import { count } from "../run/words.ts";
import { Check, Empty } from "../shell/parts.tsx";
import { isSource, type SourceFile, textOf } from "../store/program.ts";
import { annotate } from "./annotate.ts";
import { Editor } from "./Editor.tsx";
import { FileTabs } from "./FileTabs.tsx";
import { heatOf } from "./heat.ts";

export function SourcePanel() {
  const [{ files }, { assignment, id }, policy] = [program.value, workspace.value, policyFile()];
  const file =
    files.find(({ name }) => name === openFile.value) ?? (openFile.value === policy?.name ? policy : files[0]);
  const change = (text: string) => {
    const now = program.value;
    if (policy && file === policy) edit({ policy: { ...(now.policy ?? policy), text } });
    else edit({ files: now.files.map((each) => (each.name === file?.name ? { name: each.name, text } : each)) });
  };
  return (
    <section class="source" aria-label="Program">
      <FileTabs file={file} />
      {file && isLocked(file.name) && <p class="strip">The assignment has locked this file.</p>}
      {policy && file === policy && !assignment && (
        <div class="strip">
          <Check checked={policy.used} onChange={(used) => edit({ policy: { ...policy, used } })}>
            Let this class decide what is inlined
          </Check>
        </div>
      )}
      {file && isSource(file) && (
        <Source key={`${id} ${file.name} ${isLocked(file.name)}`} file={file} onEdit={change} />
      )}
      {file && !isSource(file) && (
        <Empty>
          {`${file.name} is part of the program, and is kept byte for byte: ${count(Math.floor(0.75 * file.base64.length), "byte")}. It is not UTF-8 text.`}
        </Empty>
      )}
    </section>
  );
}

/** What a run says is in the lines of the text that was run, and is moved here to the lines of the text as it is now. */
function Source({ file: { name, text }, onEdit }: { file: SourceFile; onEdit: (text: string) => void }) {
  const current = run.value;
  const source = current?.built.value?.sources.find((each) => each.name === name);
  const ran = current && textOf(current.program, name);
  const lines = useMemo(() => source && mapLines(ran ?? "", text), [source, ran, text]);

  const settled = current?.isBusy() ? undefined : current?.log.revision.value;
  const compilation = selectedCompilation.value;
  const mayTell = !isCovered.value;
  const said = useMemo(
    () => (current && source && mayTell ? annotate(current.log, source, compilation) : []),
    [current, source, settled, settled && compilation, mayTell],
  );
  const moved = <T extends { line: number }>(all: T[]) =>
    all.flatMap((each) => (lines?.isIntact(each.line) ? { ...each, line: lines.forwards(each.line) ?? 0 } : []));
  const marks = useMemo(() => moved(said), [said, lines]);
  const [profile, hasFigures] = [mayTell && wholeProfile.value, pane.value === "profile"];
  const heat = useMemo(
    () => moved(profile && source ? heatOf(profile, source.path, hasFigures) : []),
    [profile, source, lines, hasFigures],
  );
  const diagnostics = current?.diagnostics.value;
  const problems = useMemo(
    () => (ran === text && diagnostics?.filter((each) => each.file === name && each.line > 0)) || [],
    [diagnostics],
  );
  // A question may be about a line that its step names, but where an event happens may be the answer.
  const isNamed = currentStep.value?.source || (currentStep.value?.line && selection.value?.stop);
  const place = mayTell || isNamed ? selectedSource.value : undefined;
  const pick = (line: number) => {
    if (["code", "profile"].includes(pane.value) && source)
      pickSource({ path: source.path, line: lines?.backwards(line) });
  };
  return (
    <Editor
      id={`${workspace.value.id} ${name}`}
      name={name}
      text={text}
      locked={isLocked(name)}
      marks={marks}
      heat={heat}
      problems={problems}
      breakpoints={breakpoints.value[name] ?? []}
      currentLine={place?.line && place.path === source?.path ? lines?.forwards(place.line) : undefined}
      moment={pickedSource.value ?? selection.value}
      isPicked={!!pickedSource.value}
      onEdit={onEdit}
      onPickLine={pick}
      onBreakpoints={(set) => {
        breakpoints.value = { ...breakpoints.value, [name]: set };
      }}
    />
  );
}
