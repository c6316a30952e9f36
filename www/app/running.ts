/** The user's reasons to run: the Run button and the other convention. Each knows what to show then. */

import { bookmark, find, type Selection } from "../run/bookmark.ts";
import { ARCH_NAMES, onArch } from "../run/conventions.ts";
import { mapLines } from "../run/lines.ts";
import type { Run } from "../run/run.ts";
import type { Bookmark } from "../store/link.ts";
import { textOf } from "../store/program.ts";
import type { Arch } from "../vm.ts";
import { run, selection } from "./selection.ts";
import { paneThatStays, pickedSelection, show, showMostTelling, startRun, wish } from "./session.ts";
import { showStepOrMostTelling } from "./showing.ts";
import { pane, program, side } from "./state.ts";
import { tell } from "./telling.ts";
import { edit } from "./workspace.ts";

/** A bookmark for a moment of a run, in the lines of the program as it is now. */
export async function bookmarkNow(current: Run, selected: Selection): Promise<Bookmark> {
  const { event, pause } = await bookmark(current, selected);
  const file = current.fileAt(pause?.file);
  if (!pause || !file) return { event, pause };
  const { forwards } = mapLines(textOf(current.program, file) ?? "", textOf(program.value, file) ?? "");
  return { event, pause: { ...pause, line: forwards(pause.line) ?? 0 } };
}

/** Runs what is in the editor, and stays with the event that the user had picked or that the lesson asks about. */
export function runProgram(): Promise<void> {
  side.value = "pictures";
  return wish(async (wait) => {
    const [before, picked, where, stays] = [run.value, pickedSelection(), pane.value, paneThatStays()];
    const kept = before && picked && !picked.stop ? await wait(bookmarkNow(before, picked)) : undefined;
    const started = await startRun(wait, { stopsAtBreakpoints: true });
    const again = kept && (await wait(find(started, kept)));
    if (again) return show(again, where, "kept");
    await showStepOrMostTelling(started, wait, stays);
  });
}

/** Runs the program on another convention, and keeps to the same moment. */
export function switchArch(arch: Arch): Promise<void> {
  edit({ settings: onArch(program.value.settings, arch) });
  return wish(async (wait) => {
    const [before, selected, isPicked] = [run.value, selection.value, !!pickedSelection()];
    const kept = before && selected && (await wait(bookmarkNow(before, selected)));
    // A run that was stopped may be one that never ends.
    const until = before?.phase.value === "paused" && !before.atBreakpoint.value ? 1.25 * before.cost.value : undefined;
    const started = await startRun(wait, { typed: before?.typed, until });
    const again = kept && (await wait(find(started, kept)));
    if (again) return show(again, pane.value, isPicked ? "kept" : "suggested");
    if (kept && started.phase.value !== "failed")
      tell(`The moment that was selected does not happen on ${ARCH_NAMES[arch]}.`);
    await showMostTelling(started, wait);
  });
}
