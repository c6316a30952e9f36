/** Opening the files that a user drops or picks. What they are is Rust's to say; where they go is decided here. */
import { named } from "../run/build.ts";
import { listed } from "../run/words.ts";
import { baseName, isJava, type ProgramFile, same } from "../store/program.ts";
import { type Assignment, type Files, isHotSpotLog, readFiles } from "../worker/reader.ts";
import { openAssignment } from "./assignments.ts";
import { hasFile, isLocked, putFiles, takeBack, useAsPolicy } from "./files.ts";
import type { Wait } from "./latest.ts";
import { BLANK_PROGRAM } from "./opening.ts";
import { runProgram } from "./running.ts";
import { comparedWith, hotspotLog, openFile, pane, program, REAL_HOTSPOT, side } from "./state.ts";
import { choose, notice, tell } from "./telling.ts";
import { enterNew, isEdited, workspace } from "./workspace.ts";

/** The page holds every file in memory several times over, which is why this is less than the command line takes. */
const LARGEST_FILE = 16 << 20;
const ENCODINGS = ["windows-1252", "windows-1250", "windows-1251", "shift_jis", "gbk", "big5", "euc-kr", "utf-16le"];

const isCode = ({ name }: ProgramFile): boolean => /\.(java|class|jar)$/i.test(name);
const isPolicy = (file: ProgramFile): boolean => isJava(file) && /\bimplements\b[^{]*\bInlinePolicy\b/.test(file.text);

/** Asks about an encoding, and does not guess it. */
async function read(wait: Wait, given: File[], encoding?: string): Promise<Assignment | Files | undefined> {
  const tooLarge = given.find(({ size }) => size > LARGEST_FILE);
  if (tooLarge)
    throw new Error(`${tooLarge.name} is larger than ${LARGEST_FILE >> 20} MB. Run it with the command line.`);
  const staged = given.map(async (file) => {
    const buffer = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, make a zip of it and open that.`);
    });
    return { name: file.name, bytes: new Uint8Array(buffer) };
  });
  const open = program.value.files.filter(isJava).map(({ text }) => text);
  const brought = await wait(readFiles(await Promise.all(staged), encoding, open));
  if (brought.kind !== "undecodable") return brought;
  const text = `${brought.cause}. Save the file as UTF-8, or say how it was saved:`;
  const chosen = await wait(choose("Which encoding?", text, ENCODINGS));
  return chosen ? read(wait, given, chosen) : undefined;
}

/** A file that comes without its folder is a newer copy of the one open file that has its name. */
function inItsPlace(file: ProgramFile): ProgramFile {
  const [only, another] = program.value.files.filter(({ name }) => baseName(name) === file.name);
  return only && !another ? { ...file, name: only.name } : file;
}

function openAsProgram(source: string, { files, first, mainClass }: Files): void {
  const rank = (file: ProgramFile) => (file.name === first ? 0 : isJava(file) ? 1 : 2);
  const opened = { files: files.toSorted((a, b) => rank(a) - rank(b)), settings: {}, mainClass };
  enterNew(source.replace(/\.\w+$/, ""), opened, !/\.(zip|jar)$/i.test(source));
}

function describe(files: ProgramFile[]): string {
  return files.length > 4 ? `${files.length} files` : listed(files.map(({ name }) => baseName(name)));
}

/** Whether the open files still wait for a main method, as they do when a helper was brought first. */
async function lacksMain(): Promise<boolean> {
  const { lesson, assignment } = workspace.value;
  const present = lesson || assignment ? undefined : await readFiles(named(program.value.files)).catch(() => undefined);
  return present?.kind === "files" && !present.isProgram;
}

const [REPLACE, AS_NEW] = ["Replace", "Open as a new program"];

/** `files` are those that would join the open program. Returns nothing if the user thinks better of it. */
async function whereTo(wait: Wait, isProgram: boolean, files: ProgramFile[]): Promise<"joined" | "apart" | undefined> {
  const { lesson, title } = workspace.value;
  const isUntouched = lesson ? !isEdited() : same(program.value.files, BLANK_PROGRAM.files);
  const [replacing, added] = [files.filter(({ name }) => hasFile(name)), files.filter(({ name }) => !hasFile(name))];
  if (isProgram && isUntouched) return "apart";
  // Unrelated projects share the names of data files, such as pom.xml.
  if (isProgram && !replacing.some(isCode)) return (await wait(lacksMain())) ? "joined" : "apart";
  if (replacing.length === 0)
    return lesson && isUntouched && files.some(isCode) && !files.some(isPolicy) ? "apart" : "joined";

  const text = `"${title}" already has ${describe(replacing)}.${added.length > 0 ? ` Replacing also adds ${describe(added)}.` : ""}`;
  const choice = await wait(choose(`Replace ${describe(replacing)}?`, text, isProgram ? [REPLACE, AS_NEW] : [REPLACE]));
  return choice === undefined ? undefined : choice === REPLACE ? "joined" : "apart";
}

function join(files: ProgramFile[], locked: ProgramFile[]): void {
  const [{ id, title }, before] = [workspace.value, program.value];
  const [replacing, added] = [files.filter(({ name }) => hasFile(name)), files.filter(({ name }) => !hasFile(name))];
  putFiles(files);
  openFile.value = files.find(isJava)?.name ?? openFile.value;
  const news = [
    replacing.length > 0 && `Replaced ${describe(replacing)}.`,
    added.length > 0 && `Added ${describe(added)} to "${title}", which is what runs.`,
    locked.length > 0 && `The assignment keeps its own ${describe(locked)}.`,
  ];
  const after = program.value;
  const take = () => {
    notice.value = undefined;
    const kept = workspace.value.id === id ? takeBack(before, after) : [];
    if (kept.length > 0) tell(`Undo left ${listed(kept)}, which you have edited since.`);
    void runProgram();
  };
  tell(news.filter(Boolean).join(" "), { label: "Undo", take });
}

/** As on the command line, a policy among the sources decides nothing until it is asked to. */
function offerPolicy(files: ProgramFile[]): void {
  const name = files.find((file) => isPolicy(file) && program.value.files.includes(file))?.name;
  if (!name || workspace.value.assignment) return;
  const take = () => {
    notice.value = undefined;
    useAsPolicy(name);
    void runProgram();
  };
  tell(`${baseName(name)} is an inlining policy, but the built-in one is deciding.`, { label: "Let it decide", take });
}

/** Returns whether the program has changed. */
async function place(wait: Wait, given: File[]): Promise<boolean> {
  const [first] = given;
  const brought = first && (await read(wait, given));
  if (!first || !brought) return false;
  if (brought.kind === "assignment") {
    await openAssignment(wait, brought);
    return true;
  }
  const { free = [], locked = [] } = Object.groupBy(brought.files.map(inItsPlace), ({ name }) =>
    isLocked(name) ? "locked" : "free",
  );
  const where = await whereTo(wait, brought.isProgram, free);
  if (!where) return false;
  if (where === "joined") join(free, locked);
  else openAsProgram(first.name, brought);
  offerPolicy(where === "joined" ? free : brought.files);
  return true;
}

/** While the page is asking for a log, a wrong one should be told so, and not become the program's data. */
function isMeantAsLog({ name }: File): boolean {
  return pane.value === "compare" && comparedWith.value === REAL_HOTSPOT && /\.(log|xml)$/i.test(name);
}

export async function bring(wait: Wait, given: File[]): Promise<void> {
  const areLogs = await wait(Promise.all(given.map(async (file) => isMeantAsLog(file) || isHotSpotLog(file))));
  const { logs = [], others = [] } = Object.groupBy(given, (_, index) => (areLogs[index] ? "logs" : "others"));
  const hasChanged = await place(wait, others);
  const [log, another] = logs;
  if (log) [hotspotLog.value, comparedWith.value, pane.value, side.value] = [log, REAL_HOTSPOT, "compare", "pictures"];
  if (log && another) tell(`Only one log is compared at a time. This is ${log.name}.`);
  if (hasChanged) void runProgram();
}
