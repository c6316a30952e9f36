import { effect } from "@preact/signals";
import { render } from "preact";
import { openAddress } from "./opening.ts";
import { warmUp } from "./run/build.ts";
import { App } from "./shell/App.tsx";
import { embedded, report, run } from "./state.ts";
import { isLink } from "./store/link.ts";

const root = document.getElementById("app");
root?.replaceChildren();
if (root) render(<App />, root);

addEventListener("hashchange", () => isLink(location.hash) && openAddress().catch(report));
openAddress().catch(report);

// What is only needed later waits until the first run is on the screen.
const stopWaiting = effect(() => {
  if (!run.value || run.value.isBusy()) return;
  queueMicrotask(() => stopWaiting());
  if (embedded) return;
  warmUp();
  // A browser that refuses this still has a working page, only not offline.
  navigator.serviceWorker?.register("./offline.js").catch(() => {});
});
