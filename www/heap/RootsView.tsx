/** The roots at the selected moment, by thread and frame. Just after a collection, each says where its object was. */
import { useEffect } from "preact/hooks";
import { pickSource } from "../app/selection.ts";
import { showJdk } from "../app/state.ts";
import { frameNote } from "../frames/labels.ts";
import { sourcePositionOf } from "../run/identity.ts";
import { count } from "../run/words.ts";
import { Toggle } from "../shell/parts.tsx";
import type { FrameRoots, Referent, Roots, ThreadRoots } from "../vm.ts";
import { frameLine, frameTone, heldCell, moveCell, referenceCell } from "./cells.ts";
import { typeLabel } from "./labels.ts";
import { type Moment, useHeap } from "./moments.ts";
import { type Line, type Picture, Sheet } from "./Sheet.tsx";

const COLUMNS = [{ title: "Where" }, { title: "Slot" }, { title: "Variable" }, { title: "Holds" }, { title: "Object" }];

function frameLines({ depth, frame, at_safepoint, words }: FrameRoots, thread_id: number, moment: Moment): Line[] {
  const { names } = moment.run.log;
  const lines = [frameLine(frame, names, frameNote(frame, names))];
  if (frame.compile !== null) {
    const source = at_safepoint ? "The safepoint's map lists" : "This is between safepoints, where the code has";
    const live = words.filter(({ holds }) => holds.is !== "removed");
    const references = count(live.filter(({ reference }) => reference).length, "is a reference", "are references");
    lines.push({ note: `${source} ${count(live.length, "live value")}, of which ${references}.` });
  }
  for (const { place, label, variable, reference, holds } of words) {
    const held = heldCell(holds, moment, { thread_id, depth });
    const last = holds.is === "object" ? moveCell(holds.object, names) : reference ? "" : "not a root";
    const cells = [
      { text: place, style: "address" as const },
      label,
      { text: variable ?? "", style: "variable" as const },
      held,
      last,
    ];
    lines.push({ cells, tone: frameTone(frame), faint: !reference });
  }
  return lines;
}

function plainLine(slot: string, variable: string, object: Referent, moment: Moment): Line {
  const cells = [
    "",
    slot,
    { text: variable, style: "variable" as const },
    referenceCell(object, moment),
    moveCell(object, moment.run.log.names),
  ];
  return { cells, tone: "tone-plain" };
}

function threadLines({ name, skipped, frames, references, held }: ThreadRoots, moment: Moment): Line[] {
  const thread = moment.run.log.names.thread(name.thread_id, name.thread);
  const lines: Line[] = [{ title: `Thread ${thread}: ${count(references, "root")} in its frames, the youngest first` }];
  if (skipped) {
    lines.push({
      note: "It has not run since the last collection, so all that it refers to is old, and this minor collection did not read its stack.",
    });
  }
  lines.push(...held.map((object) => plainLine("held by the VM", "", object, moment)));
  for (const [index, frame] of frames.entries()) {
    const gap = frame.depth - (frames[index - 1]?.depth ?? -1) - 1;
    if (gap > 0) lines.push({ note: `⋯ ${count(gap, "frame")} not shown.` });
    if (frame.frame.tier !== "entry") lines.push(...frameLines(frame, name.thread_id, moment));
  }
  return lines;
}

function pictureOf(roots: Roots, moment: Moment): Picture {
  const isCollection = moment.when === "event";
  const threads = roots.threads.filter(({ system }) => showJdk.value || !system);
  const lines = threads.flatMap((thread) => threadLines(thread, moment));
  const hidden = roots.threads.length - threads.length + roots.more_threads;
  if (hidden > 0) lines.push({ note: `${count(hidden, "more thread is", "more threads are")} not shown.` });
  lines.push({ title: "Outside the stacks" });
  for (const { class: holder, field, object } of roots.statics) {
    lines.push(plainLine("static", `${typeLabel(holder, moment.run.log.names)}.${field}`, object, moment));
  }
  if (roots.more_statics > 0)
    lines.push({ note: `${count(roots.more_statics, "more static field")} of the program's not shown.` });
  const copied = isCollection
    ? ` Of these, ${roots.others_copied.toLocaleString("en")} referred to an object that was copied.`
    : "";
  lines.push({
    note: `${count(roots.others, "more root")} are the JDK's static fields and the VM's classes, threads and constants.${copied} Variables and fields that are null are left out.`,
  });
  const words = isCollection
    ? "The collector started from these roots, and rewrote each one whose object it moved."
    : "A root is a reference from outside the heap. An object is alive if some root leads to it.";
  return { words, columns: COLUMNS, lines };
}

export function RootsView({ moment }: { moment: Moment }) {
  const asked = useHeap<Roots>(moment, "ask_roots");
  // A collection's event has no line, but the thread that ran into it has.
  useEffect(() => {
    const activations = asked.value?.threads[0]?.frames.flatMap(({ frame }) => frame.activations.toReversed());
    const own = activations?.find(({ jdk }) => !jdk);
    if (own && moment.when === "event") pickSource(sourcePositionOf(own));
  }, [asked.value]);
  return (
    <Sheet
      label="Roots"
      asked={asked}
      picture={(roots) => (roots ? pictureOf(roots, moment) : "The run has not begun.")}
    >
      <Toggle state={showJdk}>The JDK's threads</Toggle>
    </Sheet>
  );
}
