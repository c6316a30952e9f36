import { useState } from "preact/hooks";
import { deleteWorkspace } from "../app/opening.ts";
import { isStale, run, selection, stage } from "../app/selection.ts";
import { makeLink, saveZip } from "../app/sharing.ts";
import { program } from "../app/state.ts";
import { choose, report } from "../app/telling.ts";
import { lessonStep, workspace } from "../app/workspace.ts";
import { count, listed } from "../run/words.ts";
import { download } from "../store/download.ts";
import { programAt } from "../store/lesson.ts";
import { same } from "../store/program.ts";
import { useAsync } from "./hooks.ts";
import { Button, Dialog } from "./parts.tsx";

/** Mail and chat programs and course platforms have limits of their own, far below a browser's. */
const LONG_LINK = 8000;

const pageAddress = (): string => location.origin + location.pathname;

function Copyable({ name, text }: { name: string; text: string }) {
  const [copied, setCopied] = useState("");
  return (
    <div class="copyable">
      <label>
        {name}
        <input readOnly value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      {navigator.clipboard && (
        <Button onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text), report)}>
          {copied === text ? "Copied" : "Copy"}
        </Button>
      )}
    </div>
  );
}

function describeLink(to: "work" | "starter"): string {
  if (to === "starter") {
    const files = listed(workspace.value.assignment?.starter.map(({ name }) => name) ?? []) || "no files";
    return `The link holds the handout: the task, the visible checks, and a starter of ${files}.`;
  }
  const held = [
    workspace.value.assignment ? "the handout, your work on it" : "the program",
    "its settings",
    !!run.value?.typed.length && "the input that you typed",
    selection.value && (stage.value === undefined ? "the selected moment" : "the selected moment with its stage"),
  ];
  const caveat = selection.value && isStale.value ? " The moment is from an earlier run, and may not happen now." : "";
  return `The link holds ${listed(held.filter((each) => typeof each === "string"))}.${caveat}`;
}

function Links({ to }: { to: "work" | "starter" }) {
  const { value: fragment, error, waiting } = useAsync(() => makeLink(to), [to]);
  if (waiting) return <p aria-busy="true">Making the link…</p>;
  if (!fragment) return <p class="text-refused">{error}</p>;
  return (
    <>
      <p>{describeLink(to)} Nothing is uploaded.</p>
      <Copyable name="Link" text={pageAddress() + fragment} />
      {fragment.length > LONG_LINK && (
        <p class="text-compile">
          {`This link has ${count(fragment.length, "character")}. Some browsers, mail and chat programs cut one that long, so try it, or send the zip.`}
        </p>
      )}
      <Copyable
        name="For a slide or a course page"
        text={`<iframe src="${pageAddress()}?embed${fragment}" title="Siphon" width="1200" height="700"></iframe>`}
      />
    </>
  );
}

const CONTENTS = { starter: "The starter, as students get it", work: "My present work" } as const;

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const { assignment, lesson, title } = workspace.value;
  const [to, setTo] = useState<keyof typeof CONTENTS | undefined>(assignment ? undefined : "work");
  const saveTrace = async () => download("trace.jsonl", "application/jsonl", [(await run.value?.trace()) ?? ""]);
  const remove = async () => {
    onClose();
    if (await choose(`Delete "${title}"?`, "It is deleted from this browser, for good.", ["Delete"]))
      await deleteWorkspace();
  };
  return (
    <Dialog title="Share" onClose={onClose}>
      {assignment && (
        <div class="choices" role="group" aria-label="What to send">
          <p>What should the link hold?</p>
          {(["starter", "work"] as const).map((each) => (
            <Button key={each} pressed={to === each} onClick={() => setTo(each)}>
              {CONTENTS[each]}
            </Button>
          ))}
        </div>
      )}
      {to && <Links to={to} />}
      <div class="choices">
        <Button icon="save" onClick={() => saveZip("program.zip")}>
          The program, as a zip
        </Button>
        <Button icon="save" disabled={!run.value?.log.all().length} onClick={() => saveTrace().catch(report)}>
          The trace, as JSON Lines
        </Button>
        {!lesson && (
          <Button quiet onClick={remove}>
            Delete from this browser
          </Button>
        )}
      </div>
      <p class="muted">
        Siphon runs OpenJDK's class library and compiler, under{" "}
        <a href="./packs/legal/java.base/LICENSE">their own licence</a>.
      </p>
    </Dialog>
  );
}

async function addressOfEmbed(): Promise<string> {
  const [{ lesson }, step] = [workspace.value, lessonStep.value];
  const isAsGiven = lesson && same(program.value, programAt(lesson, step));
  const query = isAsGiven && new URLSearchParams({ lesson: lesson.id, step: String(step + 1) });
  return pageAddress() + (query ? `?${query}` : await makeLink("work"));
}

/** An embed saves nothing, so its edits go along in the address. */
export function OpenInSiphon() {
  const openInTab = async () => {
    // The tab is opened at once, while the browser still counts this as the user's click.
    const tab = open();
    if (!tab) return report("This page may not open a new tab.");
    tab.opener = null;
    await addressOfEmbed().then(
      (address) => tab.location.replace(address),
      (error) => {
        tab.close();
        report(error);
      },
    );
  };
  return (
    <button type="button" class="link" onClick={openInTab}>
      Open in Siphon
    </button>
  );
}
