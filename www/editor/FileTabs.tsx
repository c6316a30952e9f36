/** The program's files, as tabs above the editor. */
import { useRef } from "preact/hooks";
import { addFile, isLocked, policyFile, removeFile, renameFile } from "../app/files.ts";
import { bringFiles } from "../app/opening.ts";
import { openFile, program } from "../app/state.ts";
import { workspace } from "../app/workspace.ts";
import { Button, Tabs } from "../shell/parts.tsx";
import type { ProgramFile } from "../store/program.ts";

/** The end of each path, with only as many folders as tell it from the others. */
function shortNames(paths: string[]): string[] {
  const ending = (path: string, parts: number) => path.split("/").slice(-parts).join("/");
  const namesakes = Map.groupBy(paths, (path) => ending(path, 1));
  return paths.map((path) => {
    const others = namesakes.get(ending(path, 1))?.filter((other) => other !== path) ?? [];
    let parts = 1;
    while (ending(path, parts) !== path && others.some((other) => ending(other, parts) === ending(path, parts)))
      parts++;
    return ending(path, parts);
  });
}

function OpenFiles() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button quiet icon="open" label="Open .java, .class, .jar or .zip files" onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void bringFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function FileTabs({ file }: { file: ProgramFile | undefined }) {
  const [{ files }, { assignment }, policy] = [program.value, workspace.value, policyFile()];
  const labels = shortNames(files.map(({ name }) => name));
  const tabs = files.map(({ name }, index) => [name, labels[index] ?? name, name] as const);
  if (policy && !files.some(({ name }) => name === policy.name)) {
    tabs.push([policy.name, assignment ? policy.name : policy.used ? "Policy ✓" : "Policy", policy.name]);
  }
  const open = (name: string) => {
    openFile.value = name;
  };
  const isOwn = file && file !== policy && !isLocked(file.name);
  return (
    <div class="tab-bar">
      <Tabs label="Files" tabs={tabs} current={file?.name ?? ""} onPick={open} />
      {isOwn && <Button quiet icon="rename" label={`Rename ${file.name}`} onClick={() => renameFile(file.name)} />}
      {isOwn && files.length > 1 && (
        <Button quiet icon="close" label={`Remove ${file.name}`} onClick={() => removeFile(file.name)} />
      )}
      <Button quiet icon="add" label="New file" onClick={addFile} />
      <OpenFiles />
    </div>
  );
}
