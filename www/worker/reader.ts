/** What files mean, as the command line's own code reads them. A worker of its own keeps this from disturbing a run. */
import { fileOf, type ProgramFile } from "../store/program.ts";
import type { Opened, OpenedFile, ShownAnswer, Task } from "../vm.ts";
import { Machine } from "./machine.ts";
import type { NamedBytes } from "./worker.ts";

export interface Assignment {
  kind: "assignment";
  /** The students' copy, whatever copy was read. */
  handout: ProgramFile;
  task: Task;
  starter: ProgramFile[];
}

export interface Files {
  kind: "files";
  files: ProgramFile[];
  /** The one that a reader would start with. */
  first: string | undefined;
  /** Whether they can run by themselves. */
  isProgram: boolean;
  mainClass: string | undefined;
}

const reader = new Machine("grader");

/** `openSources` are the texts in the editor, to which the files may be a library. `student` picks a variant. */
export async function readFiles(
  given: NamedBytes[],
  encoding?: string,
  openSources: string[] = [],
  student?: string,
): Promise<Assignment | Files | Extract<Opened, { kind: "undecodable" }>> {
  const [opened, outgoing] = await reader.share()((api) => api.open(given, encoding, openSources, student));
  const binary = new Map(outgoing.map(({ name, bytes }) => [name, bytes]));
  const contents = (name: string) => binary.get(name) ?? new Uint8Array();
  const stored = ({ name, text }: OpenedFile) => (text === null ? fileOf(name, contents(name)) : { name, text });
  if (opened.kind === "undecodable") return opened;
  if (opened.kind === "files") {
    const { kind, files, first, is_program: isProgram, main_class } = opened;
    return { kind, files: files.map(stored), first: first ?? undefined, isProgram, mainClass: main_class ?? undefined };
  }
  const { kind, task } = opened;
  return { kind, handout: fileOf("handout.zip", contents(task.handout)), task, starter: task.files.map(stored) };
}

export function readAnswers(handout: NamedBytes[], student: string | null, answers: string): Promise<ShownAnswer[]> {
  return reader.share()((api) => api.readAnswers(handout, student, answers));
}

export function mayHoldAssignment(given: NamedBytes[]): Promise<boolean> {
  return reader.share()((api) => api.mayHoldAssignment(given));
}

/** A log may be far larger than a program's files, so only its start is read. */
export async function isHotSpotLog(file: File): Promise<boolean> {
  const start = await file
    .slice(0, 4096)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  return reader.share()((api) => api.isHotSpotLog(new Uint8Array(start)));
}
