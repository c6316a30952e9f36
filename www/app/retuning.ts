import { find } from "../run/bookmark.ts";
import { tuned } from "../run/tuning.ts";
import { bookmarkNow } from "./running.ts";
import { run, selection } from "./selection.ts";
import { show, startRun, wish } from "./session.ts";
import { pane, program } from "./state.ts";
import { edit } from "./workspace.ts";

/** Runs the program with one flag changed. It keeps to the same pane, and to the same event if that happens again. */
export function runTuned(flag: string, value: number | undefined): Promise<void> {
  const { settings, flags } = tuned(program.value, flag, value);
  edit({ settings, flags });
  return wish(async (wait) => {
    const [before, selected, where] = [run.value, selection.value, pane.value];
    const kept = before && selected && (await wait(bookmarkNow(before, selected)));
    const started = await startRun(wait, { typed: before?.typed });
    // A pause is looked for by its visits to a line, and under another schedule those mean something else.
    const again = kept && (await wait(find(started, { event: kept.event })));
    const index = started.log.mostTelling();
    show(again ?? (index === undefined ? undefined : { event: index }), where, again ? "kept" : "suggested");
  });
}
