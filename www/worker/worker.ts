/**
 * The VM's side of the page. Long work is done a slice at a time, and the page asks for each slice: so it stops a
 * program by not asking, and a flood of output or events can never come faster than the page takes it.
 */
import { expose } from "comlink";
import init, { Workbench } from "../../pkg/wasm/siphon.js";
import type {
  BuildResult,
  Goal,
  HotSpotComparison,
  Landmark,
  Listing,
  Opened,
  Progress,
  Report,
  RunMoment,
  RunRequest,
  ShownAnswer,
  StackPicture,
  Stop,
  ThreadDump,
  VmEvent,
  Work,
} from "../vm.ts";
import { type Download, download, type OnBytes } from "./fetch.ts";

const SLICE_MILLISECONDS = 40;

export type PackTable = Record<string, Download>;
export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** The methods that answer a question about the run. Each takes JSON, and returns a `Work` as JSON. */
export type Question = Extract<keyof Workbench, `ask_${string}`>;

let bench: Workbench;
let packs: PackTable;
let onBytes: OnBytes;

/** The VM's memory cannot be trusted after a panic, so this message tells the page to replace the worker. */
function reportPanic(message: string): void {
  postMessage({ panic: message });
}

async function supply(name: string): Promise<void> {
  const pack = packs[name];
  if (!pack) throw new Error(`This copy of Siphon lacks the class library's pack "${name}".`);
  bench.add_pack(name, await download(pack, onBytes));
}

/** Repeats `work` until it is done or the slice is over. */
async function slice<T>(work: () => string): Promise<T | undefined> {
  const end = performance.now() + SLICE_MILLISECONDS;
  do {
    const progress: Work<T> = JSON.parse(work());
    if (progress.state === "done") return progress.detail;
    if (progress.state === "need-pack") await supply(progress.detail);
  } while (performance.now() < end);
  return undefined;
}

function stage(files: NamedBytes[]): void {
  for (const { name, bytes } of files) bench.stage_file(name, bytes);
}

async function whole<T>(work: () => string): Promise<T> {
  for (;;) {
    const result = await slice<T>(work);
    if (result !== undefined) return result;
  }
}

const travel = (goals: Goal[]): Promise<Stop> => whole(() => bench.travel(JSON.stringify(goals)));
const outgoing = (): NamedBytes[] => bench.outgoing_names().map((name) => ({ name, bytes: bench.outgoing_file(name) }));

const api = {
  async load(module: WebAssembly.Module, table: PackTable, report: OnBytes): Promise<void> {
    await init({ module_or_path: module });
    [bench, packs, onBytes] = [new Workbench(reportPanic), table, report];
  },

  open(
    files: NamedBytes[],
    encoding: string | undefined,
    openSources: string[],
    student?: string,
  ): [Opened, NamedBytes[]] {
    stage(files);
    return [JSON.parse(bench.open(encoding, openSources, student)), outgoing()];
  },

  readAnswers(handout: NamedBytes[], student: string | null, answers: string): ShownAnswer[] {
    stage(handout);
    return JSON.parse(bench.read_answers(student, answers));
  },

  mayHoldAssignment(files: NamedBytes[]): boolean {
    stage(files);
    return bench.may_hold_assignment();
  },

  startBuild(files: NamedBytes[], mainClass?: string, policy?: { name: string; text: string }, flags?: string): void {
    stage(files);
    bench.start_build(mainClass, policy?.name, policy?.text, flags);
  },
  build: () => slice<BuildResult>(() => bench.build()),
  built: outgoing,

  start(classes: NamedBytes[], launch: RunRequest): void {
    stage(classes);
    bench.start(JSON.stringify(launch));
  },
  async advance(breakpoints: Record<string, number[]>): Promise<Progress> {
    bench.set_breakpoints(JSON.stringify(breakpoints));
    await slice(() => bench.advance());
    return JSON.parse(bench.progress());
  },
  compilationWithout: (path: string, line: number) => bench.compilation_without(path, line),
  type: (text: string) => bench.push_input(text),
  endInput: () => bench.close_input(),

  travel,
  async rewind(goal: Goal): Promise<void> {
    await travel([goal]);
    bench.go_on_from_here();
  },
  /** Goes to a moment, and looks at the threads there and at the stack of one of them. */
  async threadsAt(goal: Goal, thread: number): Promise<{ dump: ThreadDump; picture: StackPicture | null }> {
    await travel([goal]);
    return { dump: JSON.parse(bench.thread_dump()), picture: JSON.parse(bench.stack_of(thread)) };
  },
  /** Answers a question, about the moment `at` if it needs one. */
  async ask(question: Question, about: unknown, at: Goal | undefined): Promise<unknown> {
    if (at) await travel([at]);
    return whole(() => bench[question](JSON.stringify(about ?? null)));
  },
  landmark: (anchor: Goal, moment: RunMoment): Promise<Landmark> =>
    whole(() => bench.landmark(JSON.stringify(anchor), JSON.stringify(moment))),
  progress: (): Progress => JSON.parse(bench.progress()),
  event: (index: number): VmEvent => JSON.parse(bench.event(index)),
  listing: (index: number): Listing => JSON.parse(bench.listing(index)),
  trace: () => bench.trace(),

  isHotSpotLog: (start: Uint8Array) => bench.is_hotspot_log(start),
  hotspotFlags: () => bench.hotspot_flags(),
  async compareWithHotSpot(log: File): Promise<HotSpotComparison> {
    bench.check_hotspot_log_size(log.size);
    const bytes = await log.arrayBuffer().catch(() => {
      throw new Error("it cannot be read; if it has changed, open it again");
    });
    return JSON.parse(bench.compare_with_hotspot(new Uint8Array(bytes)));
  },

  startGrading(handout: NamedBytes[], submission: NamedBytes[]): void {
    stage(handout);
    bench.open(undefined, []);
    stage(submission);
    bench.start_grading();
  },
  grade: () => slice<Report>(() => bench.grade()),
};

export type WorkerApi = typeof api;
expose(api);
