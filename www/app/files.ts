/** Adding, renaming, replacing and removing the program's files. */
import site from "virtual:site";
import { batch } from "@preact/signals";
import { mapLines } from "../run/lines.ts";
import { isSource, type Program, type ProgramFile, same, textOf } from "../store/program.ts";
import { breakpoints, openFile, program } from "./state.ts";
import { askForName, choose, tell } from "./telling.ts";
import { edit, workspace } from "./workspace.ts";

const DEFAULT_POLICY = { name: "MyPolicy.java", text: site.policy, used: false };

/** What the Policy tab holds. An assignment has that tab only if its task is a policy. */
export function policyFile(): Program["policy"] {
  return program.value.policy ?? (workspace.value.assignment ? undefined : DEFAULT_POLICY);
}

export function isLocked(name: string): boolean {
  return !!workspace.value.assignment?.task.locked.includes(name);
}

export function hasFile(name: string): boolean {
  return name === policyFile()?.name || program.value.files.some((file) => file.name === name);
}

/** Each takes the place of the file of its name, if there is one. */
export function putFiles(given: ProgramFile[]): void {
  const [files, policy] = [new Map(program.value.files.map((file) => [file.name, file])), policyFile()];
  batch(() => {
    for (const file of given) {
      const [lines, before] = [breakpoints.value[file.name], textOf(program.value, file.name)];
      if (lines && before !== undefined && isSource(file)) {
        const { forwards } = mapLines(before, file.text);
        breakpoints.value = { ...breakpoints.value, [file.name]: lines.flatMap((line) => forwards(line) ?? []) };
      }
      if (file.name === policy?.name && !files.has(file.name) && isSource(file))
        edit({ policy: { ...file, used: true } });
      else files.set(file.name, file);
    }
    edit({ files: [...files.values()] });
  });
}

/** Takes back the change from `before` to `after`. A file that has been edited since then stays, and its name is returned. */
export function takeBack(before: Program, after: Program): string[] {
  const kept: string[] = [];
  const restored = <T extends ProgramFile>(now: T, old: T | undefined, put: T | undefined): T | undefined => {
    if (put === old) return now;
    if (same(now, put)) return old;
    kept.push(now.name);
    return now;
  };
  const { files, policy } = program.value;
  const namesake = (of: ProgramFile, { files }: Program) => files.find(({ name }) => name === of.name);
  edit({
    files: files.flatMap((file) => restored(file, namesake(file, before), namesake(file, after)) ?? []),
    policy: policy && restored(policy, before.policy, after.policy),
  });
  return kept;
}

/** Moves one of the program's files to the Policy tab. A policy that the user had there takes its place among the files. */
export function useAsPolicy(name: string): void {
  const { files, policy } = program.value;
  const file = files.filter(isSource).find((each) => each.name === name);
  if (!file) return;
  const displaced =
    policy && policy.text !== DEFAULT_POLICY.text && policy.name !== name
      ? [{ name: policy.name, text: policy.text }]
      : [];
  edit({ files: [...files.filter((each) => each !== file), ...displaced], policy: { ...file, used: true } });
}

async function askForFileName(title: string, draft: string, action: string): Promise<string | undefined> {
  const typed = (await askForName(title, draft, action))?.replaceAll("\\", "/");
  if (!typed) return undefined;
  const name = /\.[^/]*$/.test(typed) ? typed : `${typed}.java`;
  if (name.split("/").some((part) => ["", ".", ".."].includes(part))) {
    tell(`${typed} is not a name within the program, such as Helper.java or data/words.txt.`);
  } else if (!hasFile(name)) return name;
  else if (name !== draft || action !== "Rename") tell(`There is already a file called ${name}.`);
  return undefined;
}

export async function addFile(): Promise<void> {
  const name = await askForFileName("New file", "Helper.java", "Add");
  if (!name) return;
  const className = /^([\p{L}_$][\p{L}\p{N}_$]*)\.java$/u.exec(name)?.[1];
  putFiles([{ name, text: className ? `class ${className} {\n}\n` : "" }]);
  openFile.value = name;
}

export async function renameFile(old: string): Promise<void> {
  const name = await askForFileName(`Rename ${old}`, old, "Rename");
  if (!name) return;
  const { [old]: lines = [], ...others } = breakpoints.value;
  batch(() => {
    edit({ files: program.value.files.map((file) => (file.name === old ? { ...file, name } : file)) });
    breakpoints.value = { ...others, [name]: lines };
    openFile.value = name;
  });
}

export async function removeFile(name: string): Promise<void> {
  if (!(await choose(`Remove ${name}?`, "This cannot be undone.", ["Remove"]))) return;
  const { [name]: _, ...others } = breakpoints.value;
  batch(() => {
    edit({ files: program.value.files.filter((file) => file.name !== name) });
    breakpoints.value = others;
    openFile.value = program.value.files[0]?.name ?? "";
  });
}
