import { useState } from "preact/hooks";
import { course } from "../app/course.ts";
import { opening } from "../app/latest.ts";
import { earlierVersions } from "../app/profiling.ts";
import { runProgram, switchArch } from "../app/running.ts";
import { run } from "../app/selection.ts";
import { activity } from "../app/session.ts";
import { comparedWith, EARLIER_SOURCE, embedded, pane, program, showsContents, side } from "../app/state.ts";
import { question } from "../app/telling.ts";
import { edit, workspace } from "../app/workspace.ts";
import icon from "../icon.svg";
import { archOf, CONVENTIONS } from "../run/conventions.ts";
import { summarise } from "../run/summary.ts";
import { downloaded } from "../worker/machine.ts";
import { Menu } from "./Menu.tsx";
import { onDemand } from "./on-demand.tsx";
import { Button, Dialog } from "./parts.tsx";
import { largeType, switchTheme, switchType } from "./theme.ts";

const Help = onDemand(async () => (await import("../glossary/Help.tsx")).Help);
const SettingsDialog = onDemand(async () => (await import("./Settings.tsx")).SettingsDialog, "floats");
const ShareDialog = onDemand(async () => (await import("./Share.tsx")).ShareDialog, "floats");
const OpenInSiphon = onDemand(async () => (await import("./Share.tsx")).OpenInSiphon, "floats");
const Contents = onDemand(async () => (await import("../lesson/Contents.tsx")).Contents, "floats");

function showContents(isShown: boolean): void {
  showsContents.value = isShown;
}

function Progress() {
  const isWorking = activity.value !== "idle" || (opening.isBusy.value && !question.value);
  if (downloaded.value === undefined && !isWorking) return null;
  return <progress aria-label={downloaded.value === undefined ? "Working" : "Loading"} value={downloaded.value} />;
}

/** Shown only on a phone. */
function Sides() {
  const turnTo = (wanted: typeof side.value) => () => {
    side.value = wanted;
  };
  return (
    <div class="segments sides" role="group" aria-label="What to show">
      <Button pressed={side.value === "program"} onClick={turnTo("program")}>
        Program
      </Button>
      <Button pressed={side.value === "pictures"} onClick={turnTo("pictures")}>
        Pictures
      </Button>
    </div>
  );
}

export function Header() {
  const [dialog, setDialog] = useState<"settings" | "share" | "help" | undefined>(undefined);
  const arch = archOf(program.value.settings);
  const unusual = workspace.value.assignment ? "" : summarise(program.value, "unusual");
  const stoppable = run.value?.isBusy() || run.value?.phase.value === "waiting";
  const compare = () => {
    // Someone who has edited a program to make it faster wants to see before and after.
    const hasEdited = pane.value === "profile" && run.value && earlierVersions(run.value).before;
    if (hasEdited) comparedWith.value ??= EARLIER_SOURCE.before;
    pane.value = pane.value === "compare" ? "frames" : "compare";
    side.value = "pictures";
  };
  return (
    <header>
      <h1>
        <img src={icon} alt="" /> Siphon
      </h1>
      {!embedded && (
        <>
          <Button quiet onClick={() => showContents(true)}>
            Contents
          </Button>
          <Menu />
        </>
      )}
      <Button primary icon="play" title="Run (Ctrl+Enter)" onClick={runProgram}>
        Run
      </Button>
      <Button icon="stop" disabled={!stoppable} onClick={() => run.value?.stop()}>
        Stop
      </Button>
      <div class="segments" role="group" aria-label="Calling convention">
        {CONVENTIONS.map(({ arch: each, title }) => (
          <Button key={each} pressed={arch === each} onClick={() => arch !== each && switchArch(each)}>
            {title}
          </Button>
        ))}
      </div>
      <Sides />
      <p class="unusual" title={unusual}>
        {unusual && <span>{unusual}</span>}
      </p>
      {!unusual && (
        <p class="course-title">
          <span>{course.value?.title}</span>
        </p>
      )}
      {embedded ? (
        <OpenInSiphon />
      ) : (
        <>
          <Button quiet onClick={() => setDialog("settings")}>
            Settings
          </Button>
          <Button quiet pressed={pane.value === "compare"} onClick={compare}>
            Compare
          </Button>
          <Button quiet onClick={() => setDialog("share")}>
            Share
          </Button>
          <Button quiet onClick={() => setDialog("help")}>
            Help
          </Button>
        </>
      )}
      <Button quiet icon="type" label="Large type" pressed={largeType.value} onClick={switchType} />
      <Button quiet icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      <Progress />
      {showsContents.value && <Contents onClose={() => showContents(false)} />}
      {dialog === "help" && (
        <Dialog title="Help" onClose={() => setDialog(undefined)}>
          <Help onLeave={() => setDialog(undefined)} />
        </Dialog>
      )}
      {dialog === "share" && <ShareDialog onClose={() => setDialog(undefined)} />}
      {dialog === "settings" && (
        <SettingsDialog
          title="Settings"
          program={program.value}
          note={
            workspace.value.assignment && "Try what you like here: the checks always use the assignment's own settings."
          }
          onClose={(changed) => {
            setDialog(undefined);
            if (!changed) return;
            // The files may have been edited in another tab while the dialog was open.
            edit({ ...changed, files: program.value.files, policy: program.value.policy });
            void runProgram();
          }}
        />
      )}
    </header>
  );
}
