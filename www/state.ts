/** What the page is showing. Every pane reads the one selection here, which is how they all light up together. */
import { batch, computed, signal } from "@preact/signals";
import { messageOf, Run } from "./run/run.ts";
import { type Place, placeOf } from "./run/story.ts";
import { allFiles, type Program } from "./store/program.ts";
import type { Goal, Stop, Stride, VmEvent } from "./vm.ts";
import { Machine, Superseded } from "./worker/machine.ts";

export const PANES = ["inlining", "frames", "code", "loaders", "compare", "checks"] as const;
export type Pane = (typeof PANES)[number];

/** An event, or a moment between events at which the run has been stopped. */
export type Selection = { event: number; stop?: undefined } | { event?: undefined; stop: Stop };

export const embedded = new URLSearchParams(location.search).has("embed");

export const program = signal<Program>({ files: [], settings: {} });
export const openFile = signal("");
export const breakpoints = signal<Record<string, number[]>>({});
export const run = signal<Run | undefined>(undefined);
export const selection = signal<Selection | undefined>(undefined);
export const pane = signal<Pane>("frames");
export const showJdk = signal(false);
/** Whether the pictures have the editor's room too. */
export const wide = signal(false);
export const notice = signal<string | undefined>(undefined);
/** A line picked in the Code pane or the editor, which outranks the selection's until that changes. */
export const pickedPlace = signal<Place | undefined>(undefined);

const machine = new Machine();

export const selectedEvent = computed(() => {
  const index = selection.value?.event;
  return index === undefined ? undefined : run.value?.story.all()[index];
});

/** The compilation that the selection belongs to, or else the last one of the program's before it. */
export const selectedCompilation = computed(() => {
  const story = run.value?.story;
  if (!story?.length.value) return undefined;
  const { event, stop } = selection.value ?? {};
  const direct = story.compilationOf(selectedEvent.value) ?? story.compilations.get(stop?.position?.compile ?? -1);
  if (direct) return direct;
  const own = [...story.compilations.values()].filter((each) => each.own);
  return own.findLast(({ index }) => index < (event ?? stop?.events ?? Infinity)) ?? own[0];
});

export const selectedPlace = computed((): Place | undefined => {
  if (pickedPlace.value) return pickedPlace.value;
  const stop = selection.value?.stop;
  const activations = stop?.picture?.frames.flatMap((frame) => frame.activations.toReversed());
  const at = activations?.find(({ jdk }) => !jdk) ?? stop?.position?.activation;
  if (at) return { method: at.method, bci: at.bci, file: at.source_file, line: at.line };
  const event = selectedEvent.value;
  return placeOf(event) ?? placeOf(run.value?.story.compilationOf(event)?.event);
});

/** Class files name their source without its folder. */
export function isFileOf(name: string, sourceFile: string | null | undefined): boolean {
  return name.split("/").at(-1) === sourceFile;
}

/** Tells the user of a failure, unless the work was simply no longer wanted. */
export function report(error: unknown): void {
  if (!(error instanceof Superseded)) notice.value = messageOf(error);
}

export function select(next: Selection, show?: Pane): void {
  batch(() => {
    selection.value = next;
    pickedPlace.value = undefined;
    if (show) pane.value = show;
    // Someone who is writing a policy or answers stays with them.
    if (program.value.files.some(({ name }) => name === openFile.value && name.endsWith(".java"))) {
      openFileOf(selectedPlace.value);
    }
  });
}

function openFileOf(place: Place | undefined): void {
  const file = allFiles(program.value).find(({ name }) => isFileOf(name, place?.file));
  if (file) openFile.value = file.name;
}

/** Selects an event, and turns to the pane that has most to say about it. */
export function reveal(index: number, show?: Pane): void {
  const event = run.value?.story.events[index];
  if (event) select({ event: index }, show ?? paneFor(event));
}

function paneFor({ kind }: VmEvent): Pane {
  if (kind === "class-load" || kind === "loader") return "loaders";
  if (kind !== "compile" && kind !== "inline" && kind !== "invalidate") return "frames";
  return pane.value === "code" ? "code" : "inlining";
}

/** The goal that leads to the selection. */
export function goalOf(selected: Selection): Goal {
  return selected.stop ? { to: "moment", moment: selected.stop.moment } : { to: "event", index: selected.event };
}

export function pickPlace(place: Place | undefined): void {
  if (!place) return;
  pickedPlace.value = place;
  openFileOf(place);
}

/** Goes to each goal in turn, and selects the last. */
export async function travel(...goals: Goal[]): Promise<void> {
  const current = run.value;
  if (!current) return;
  const stop = await current.travel(...goals);
  select({ stop }, pane.value === "code" ? "code" : "frames");
}

let stepping: Promise<unknown> = Promise.resolve();

/** Steps from the selection. Quick presses wait their turn, so that each counts. */
export function stepBy(by: Stride, backwards: boolean): Promise<void> {
  const step = () =>
    travel(selection.value ? goalOf(selection.value) : { to: "start" }, { to: backwards ? "previous" : "next", by });
  const done = stepping.then(step, step);
  stepping = done;
  return done;
}

interface RunOptions {
  program?: Program;
  stopAtBreakpoints?: boolean;
  /** Whether to select the run's most telling event. */
  choose?: boolean;
  /** The cost at which to pause. */
  until?: number;
}

/** Runs the program. The answer is the run, unless another has been started meanwhile. */
export async function startRun(options: RunOptions = {}): Promise<Run | undefined> {
  const { stopAtBreakpoints = true, choose = true, until } = options;
  const started = new Run(options.program ?? program.value, machine, until);
  batch(() => {
    run.value = started;
    selection.value = pickedPlace.value = undefined;
  });
  const atBreakpoint = await started.begin(stopAtBreakpoints ? breakpointsBySource() : {});
  if (run.value !== started) return undefined;
  const failed = started.diagnostics.value.find(({ severity }) => severity === "error")?.file;
  if (failed) openFile.value = failed;
  if (choose || atBreakpoint) await settle(started, atBreakpoint);
  return run.value === started ? started : undefined;
}

/** Goes on to the next breakpoint, from the selected moment or else from the furthest one so far. */
export async function resume(fromSelection: boolean): Promise<void> {
  const current = run.value;
  if (!current) return;
  if (fromSelection && selection.value) await current.rewind(goalOf(selection.value));
  selection.value = undefined;
  await settle(current, await current.resume(breakpointsBySource()));
}

function breakpointsBySource(): Record<string, number[]> {
  const set = Object.entries(breakpoints.value).filter(([, lines]) => lines.length > 0);
  return Object.fromEntries(set.map(([name, lines]) => [name.split("/").at(-1), lines]));
}

async function settle(current: Run, atBreakpoint: boolean): Promise<void> {
  if (run.value !== current || current.phase.value === "failed") return;
  if (atBreakpoint) return travel({ to: "head" });
  const index = selection.value ? undefined : current.story.mostTelling();
  const stays = pane.value === "compare" || pane.value === "checks";
  if (index !== undefined) reveal(index, stays ? pane.value : undefined);
}
