import site from "virtual:site";
import { useMemo } from "preact/hooks";
import { count } from "../run/words.ts";
import { OpenFiles } from "../shell/Files.tsx";
import { Button, Check, Empty, Tabs } from "../shell/parts.tsx";
import {
  breakpoints,
  isFileOf,
  notice,
  openFile,
  pane,
  pickPlace,
  program,
  run,
  selectedCompilation,
  selectedPlace,
} from "../state.ts";
import { allFiles, bytesOf, isSource, type SourceFile } from "../store/program.ts";
import { edit, workspace } from "../workspace.ts";
import { annotate } from "./annotate.ts";
import { Editor } from "./Editor.tsx";

const DEFAULT_POLICY = { name: "MyPolicy.java", text: site.policy, used: false };

function addFile(): void {
  const typed = prompt("The new file's name", "Helper.java")?.trim();
  if (!typed) return;
  const name = typed.includes(".") ? typed : `${typed}.java`;
  if ([...allFiles(program.value), DEFAULT_POLICY].some((file) => file.name === name)) {
    notice.value = `There is already a file called ${name}.`;
    return;
  }
  const className = /^([\p{L}_$][\p{L}\p{N}_$]*)\.java$/u.exec(name)?.[1];
  edit({ files: [...program.value.files, { name, text: className ? `class ${className} {\n}\n` : "" }] });
  openFile.value = name;
}

function removeFile(name: string): void {
  if (!confirm(`Remove ${name}?`)) return;
  edit({ files: program.value.files.filter((file) => file.name !== name) });
  openFile.value = program.value.files[0]?.name ?? "";
}

export function SourcePanel() {
  const { files, policy = DEFAULT_POLICY } = program.value;
  const { assignment, id } = workspace.value;
  const file =
    files.find(({ name }) => name === openFile.value) ?? (openFile.value === policy.name ? policy : files[0]);
  const locked = !!file && !!assignment?.task.locked.includes(file.name);
  const tabs = files.map(({ name }) => [name, name] as const);
  if (!assignment || assignment.task.policy)
    tabs.push([policy.name, assignment ? policy.name : policy.used ? "Policy ✓" : "Policy"]);
  const open = (name: string) => {
    openFile.value = name;
  };
  const change = (text: string) => {
    const now = program.value;
    if (file === policy) edit({ policy: { ...(now.policy ?? policy), text } });
    else edit({ files: now.files.map((each) => (each.name === file?.name ? { name: each.name, text } : each)) });
  };
  return (
    <section class="source" aria-label="Program">
      <div class="tab-bar">
        <Tabs label="Files" tabs={tabs} current={file?.name ?? ""} onPick={open} />
        {file && file !== policy && !locked && files.length > 1 && (
          <Button quiet icon="close" label={`Remove ${file.name}`} onClick={() => removeFile(file.name)} />
        )}
        <Button quiet icon="add" label="New file" onClick={addFile} />
        <OpenFiles />
      </div>
      {locked && <p class="strip">The assignment has locked this file.</p>}
      {file === policy && !assignment && (
        <div class="strip">
          <Check checked={policy.used} onChange={(used) => edit({ policy: { ...policy, used } })}>
            Let this class decide what is inlined
          </Check>
        </div>
      )}
      {file && isSource(file) ? (
        <Source key={`${id} ${file.name}`} file={file} locked={locked} onEdit={change} />
      ) : (
        file && (
          <Empty>{`${file.name} is part of the program, but is not text: ${count(bytesOf(file).length, "byte")}.`}</Empty>
        )
      )}
    </section>
  );
}

function Source({ file, locked, onEdit }: { file: SourceFile; locked: boolean; onEdit: (text: string) => void }) {
  const current = run.value;
  const { name, text } = file;
  // What a run says is placed by line number, so it is placed only in the text that was run.
  const ran =
    current && allFiles(current.program).some((each) => each.name === name && isSource(each) && each.text === text);
  const settled = current?.isBusy() ? undefined : current?.story.length.value;
  const compilation = selectedCompilation.value;
  const marks = useMemo(() => (ran ? annotate(current.story, name, compilation) : []), [current, settled, compilation]);
  const diagnostics = current?.diagnostics.value;
  const problems = useMemo(
    () => (ran && diagnostics?.filter((each) => each.file === name && each.line > 0)) || [],
    [diagnostics],
  );
  const place = selectedPlace.value;
  return (
    <Editor
      id={`${workspace.value.id} ${name}`}
      name={name}
      text={text}
      locked={locked}
      marks={marks}
      problems={problems}
      breakpoints={breakpoints.value[name] ?? []}
      currentLine={(ran && isFileOf(name, place?.file) && place?.line) || undefined}
      onEdit={onEdit}
      onPickLine={(line) => pane.value === "code" && pickPlace({ method: "", file: name.split("/").at(-1), line })}
      onBreakpoints={(lines) => {
        breakpoints.value = { ...breakpoints.value, [name]: lines };
      }}
    />
  );
}
