/** The run that is shown, and its selected moment. Every pane reads these, which is how they all light up together. */
import { batch, computed, signal } from "@preact/signals";
import type { Selection } from "../run/bookmark.ts";
import { pointOf, type SourcePosition, sourcePositionOf } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { isJava, same } from "../store/program.ts";
import type { VmEvent } from "../vm.ts";
import { codeView, openFile, type Pane, pane, program } from "./state.ts";

/** Only the session sets these two. */
export const run = signal<Run | undefined>(undefined);
export const selection = signal<Selection | undefined>(undefined);

/** A line picked in the Code pane or the editor, which outranks the selection's until that changes. */
export const pickedSource = signal<SourcePosition | undefined>(undefined);
/** How far the selected rebuild has been played, in beats. With none, it is shown at its end. */
export const stage = signal<number | undefined>(undefined);
/** The thread that the Threads pane shows, if not the one that is running. */
export const pickedThread = signal<number | undefined>(undefined);

/** Whether the run is of something other than what is in the editor and the settings now. */
export const isStale = computed(() => !!run.value && !same(run.value.program, program.value));

export const selectedEvent = computed(() => {
  const index = selection.value?.event;
  return index === undefined ? undefined : run.value?.log.all()[index];
});

/** The thread that was running at the selected moment. */
export const selectedThread = computed(() => selectedEvent.value ?? selection.value?.stop?.position ?? undefined);

/** The compilation that the selection belongs to, or else the last one of the program's before it. */
export const selectedCompilation = computed(() => {
  const log = run.value?.log;
  if (!log?.all().length) return undefined;
  const { event, stop } = selection.value ?? {};
  const direct = log.compilationOf(selectedEvent.value) ?? log.compilations.get(stop?.position?.compile ?? -1);
  if (direct) return direct;
  const own = [...log.compilations.values()].filter((each) => each.own);
  return own.findLast(({ index }) => index < (event ?? stop?.events ?? Infinity)) ?? own[0];
});

export const selectedSource = computed((): SourcePosition | undefined => {
  if (pickedSource.value) return pickedSource.value;
  const [stop, event] = [selection.value?.stop, selectedEvent.value];
  const activations = stop?.picture?.frames.flatMap((frame) => frame.activations.toReversed());
  const point =
    activations?.find(({ jdk }) => !jdk) ??
    stop?.position?.activation ??
    pointOf(event) ??
    pointOf(run.value?.log.compilationOf(event)?.event);
  return point && sourcePositionOf(point);
});

export function openFileAt(place: SourcePosition | undefined): void {
  const name = run.value?.fileAt(place?.path);
  if (name && program.value.files.some((file) => file.name === name)) openFile.value = name;
}

export function pickSource(place: SourcePosition | undefined): void {
  if (!place) return;
  pickedSource.value = place;
  openFileAt(place);
}

export function setSelection(next: Selection | undefined, show?: Pane, turnsToFile = true): void {
  batch(() => {
    selection.value = next;
    pickedSource.value = stage.value = pickedThread.value = undefined;
    if (!next) return;
    pane.value = show ?? paneFor(selectedEvent.value);
    if (selectedEvent.value?.kind === "remark") codeView.value = "remarks";
    // Someone who is writing a policy or answers stays with them.
    if (turnsToFile && program.value.files.some((file) => file.name === openFile.value && isJava(file))) {
      openFileAt(selectedSource.value);
    }
  });
}

/** The pane that has most to say about an event, or about a pause. */
function paneFor(event: VmEvent | undefined): Pane {
  const present = pane.value;
  if (event?.kind === "remark") return "code";
  if (present === "threads") return present;
  if (!event) return present === "code" || present === "heap" ? present : "frames";
  if (event.kind === "collection") return "heap";
  if (event.kind === "class-load" || event.kind === "loader") return "loaders";
  if (event.kind !== "compile" && event.kind !== "inline" && event.kind !== "invalidate") return "frames";
  return present === "code" ? present : "inlining";
}

/** The run that repeats a check, with the check's own settings. */
export const checkedRun = signal<{ run: Run; name: string } | undefined>(undefined);
