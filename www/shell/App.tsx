import { useEffect } from "preact/hooks";
import { SourcePanel } from "../editor/SourcePanel.tsx";
import { embedded, notice, report, startRun, wide } from "../state.ts";
import { Timeline } from "../timeline/Timeline.tsx";
import { Console } from "./Console.tsx";
import { bringFiles, EncodingQuestion } from "./Files.tsx";
import { Guide } from "./Guide.tsx";
import { Header } from "./Header.tsx";
import { Inspector } from "./Inspector.tsx";
import { Button } from "./parts.tsx";

function listen(): () => void {
  const listening = new AbortController();
  // In the capture phase, so that the editor does not paste a dropped file into the open one.
  const options = { signal: listening.signal, capture: true };
  const runs = (key: KeyboardEvent) => {
    if (key.key === "Enter" && (key.ctrlKey || key.metaKey)) startRun().catch(report);
  };
  const takesFiles = (drag: DragEvent) => {
    if (!drag.dataTransfer?.types.includes("Files")) return;
    drag.preventDefault();
    drag.stopPropagation();
    if (drag.type === "drop") bringFiles([...drag.dataTransfer.files]);
  };
  addEventListener("keydown", runs, options);
  addEventListener("dragover", takesFiles, options);
  addEventListener("drop", takesFiles, options);
  return () => listening.abort();
}

export function App() {
  useEffect(listen, []);
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <>
      <Header />
      {notice.value && (
        <div class="notice" role="alert">
          <p>{notice.value}</p>
          <Button quiet icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
      <main class={`${embedded ? "embedded" : ""} ${wide.value ? "wide" : ""}`}>
        <Guide />
        <SourcePanel />
        <Console />
        <Inspector />
        <Timeline />
      </main>
      <EncodingQuestion />
    </>
  );
}
