import { effect } from "@preact/signals";
import { render } from "preact";
import { opening } from "./app/latest.ts";
import { followOtherTab, openAddress } from "./app/opening.ts";
import { watchRuns } from "./app/profiling.ts";
import { run } from "./app/selection.ts";
import { embedded } from "./app/state.ts";
import { report } from "./app/telling.ts";
import { warmUp } from "./run/build.ts";
import { App } from "./shell/App.tsx";
import { connect } from "./store/database.ts";
import { isLink } from "./store/link.ts";
import { readTitles } from "./store/saved.ts";
import { migrate } from "./store/version1.ts";

async function openStorage(): Promise<void> {
  await connect((id) => followOtherTab(id).catch(report));
  await readTitles();
  await migrate();
}

/** What is only needed later waits until the first run is on the screen. */
function prepareAfterFirstRun(): void {
  const stopWaiting = effect(() => {
    if (!run.value || run.value.isBusy()) return;
    queueMicrotask(() => stopWaiting());
    warmUp();
    // A browser that refuses this still has a working page, only not offline.
    navigator.serviceWorker?.register("./offline.js").catch(() => {});
  });
}

async function start(root: HTMLElement): Promise<void> {
  root.replaceChildren();
  const stored = embedded ? undefined : opening.start(openStorage);
  watchRuns();
  render(<App />, root);
  await stored;
  addEventListener("hashchange", () => isLink(location.hash) && openAddress());
  if (!embedded) prepareAfterFirstRun();
  await openAddress();
}

const root = document.getElementById("app");
if (root) void start(root);
