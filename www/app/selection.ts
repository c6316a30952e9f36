/** The run that is shown, and its selected moment. Every pane reads these, which is how they all light up together. */
import { batch, computed, signal } from "@preact/signals";
import type { Selection } from "../run/bookmark.ts";
import { type Place, placeOf, pointOf } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { isJava, same } from "../store/program.ts";
import type { VmEvent } from "../vm.ts";
import { openFile, type Pane, pane, program } from "./state.ts";

/** Only the session sets these two. */
export const run = signal<Run | undefined>(undefined);
export const selection = signal<Selection | undefined>(undefined);

/** A line picked in the Code pane or the editor, which outranks the selection's until that changes. */
export const pickedPlace = signal<Place | undefined>(undefined);
/** How far the selected rebuild has been played, in beats. With none, it is shown at its end. */
export const stage = signal<number | undefined>(undefined);
/** The thread that the Threads pane shows, if not the one that is running. */
export const pickedThread = signal<number | undefined>(undefined);

/** Whether the run is of something other than what is in the editor and the settings now. */
export const isStale = computed(() => !!run.value && !same(run.value.program, program.value));

export const selectedEvent = computed(() => {
  const index = selection.value?.event;
  return index === undefined ? undefined : run.value?.story.all()[index];
});

/** The thread that was running at the selected moment. */
export const selectedThread = computed(() => selectedEvent.value ?? selection.value?.stop?.position ?? undefined);

/** The compilation that the selection belongs to, or else the last one of the program's before it. */
export const selectedCompilation = computed(() => {
  const story = run.value?.story;
  if (!story?.all().length) return undefined;
  const { event, stop } = selection.value ?? {};
  const direct = story.compilationOf(selectedEvent.value) ?? story.compilations.get(stop?.position?.compile ?? -1);
  if (direct) return direct;
  const own = [...story.compilations.values()].filter((each) => each.own);
  return own.findLast(({ index }) => index < (event ?? stop?.events ?? Infinity)) ?? own[0];
});

export const selectedPlace = computed((): Place | undefined => {
  if (pickedPlace.value) return pickedPlace.value;
  const [stop, event] = [selection.value?.stop, selectedEvent.value];
  const activations = stop?.picture?.frames.flatMap((frame) => frame.activations.toReversed());
  const point =
    activations?.find(({ jdk }) => !jdk) ??
    stop?.position?.activation ??
    pointOf(event) ??
    pointOf(run.value?.story.compilationOf(event)?.event);
  return point && placeOf(point);
});

function openFileAt(place: Place | undefined): void {
  const name = run.value?.fileAt(place?.path);
  if (name && program.value.files.some((file) => file.name === name)) openFile.value = name;
}

export function pickPlace(place: Place | undefined): void {
  if (!place) return;
  pickedPlace.value = place;
  openFileAt(place);
}

export function setSelection(next: Selection | undefined, show?: Pane, turnsToFile = true): void {
  batch(() => {
    selection.value = next;
    pickedPlace.value = stage.value = pickedThread.value = undefined;
    if (!next) return;
    pane.value = show ?? paneFor(selectedEvent.value);
    // Someone who is writing a policy or answers stays with them.
    if (turnsToFile && program.value.files.some((file) => file.name === openFile.value && isJava(file))) {
      openFileAt(selectedPlace.value);
    }
  });
}

/** The pane that has most to say about an event, or about a pause. */
function paneFor(event: VmEvent | undefined): Pane {
  const present = pane.value;
  if (present === "threads") return present;
  if (!event) return present === "code" ? present : "frames";
  if (event.kind === "class-load" || event.kind === "loader") return "loaders";
  if (event.kind !== "compile" && event.kind !== "inline" && event.kind !== "invalidate") return "frames";
  return present === "code" ? present : "inlining";
}
