import { effect } from "@preact/signals";
import { render } from "preact";
import { course, isLive, loadCourse } from "./app/course.ts";
import { opening } from "./app/latest.ts";
import { watchProgress } from "./app/learning.ts";
import { followOtherTab, isLink, openAddress } from "./app/opening.ts";
import { watchRuns } from "./app/profiling.ts";
import { run } from "./app/selection.ts";
import { embedded } from "./app/state.ts";
import { report } from "./app/telling.ts";
import { listenForQuestions, loadGlossary } from "./glossary/start.ts";
import { warmUp } from "./run/build.ts";
import { App } from "./shell/App.tsx";
import { connect } from "./store/database.ts";
import { isBeingChecked } from "./store/local.ts";
import { storeProgress } from "./store/progress.ts";
import { readTitles } from "./store/saved.ts";
import { migrate } from "./store/version1.ts";
import { wasmModule } from "./worker/machine.ts";

async function openStorage(): Promise<void> {
  storeProgress();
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
    void loadGlossary();
    if (isLive.value) return;
    // A browser that refuses this still has a working page, only not offline.
    navigator.serviceWorker?.register("./offline.js").catch(() => {});
  });
}

async function start(root: HTMLElement): Promise<void> {
  root.replaceChildren();
  // The first run asks again, and tells of a failure.
  wasmModule().catch(() => {});
  const prepared = opening.start(() => Promise.all([loadCourse(), embedded || openStorage()]));
  watchRuns();
  watchProgress();
  effect(() => {
    document.title = course.value?.title ? `${course.value.title} · Siphon` : "Siphon";
  });
  render(<App />, root);
  listenForQuestions();
  await prepared;
  if (isBeingChecked) return (await import("./check/inspection.ts")).offerInspection();
  addEventListener("hashchange", () => isLink(location.hash) && openAddress());
  if (!embedded) prepareAfterFirstRun();
  await openAddress();
}

const root = document.getElementById("app");
if (root) void start(root);
