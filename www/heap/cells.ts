/** The cells and lines that several pictures share: references, moves, frames, and a path from a root. */
import { inspect, type Thing } from "../app/inspecting.ts";
import { pickSource } from "../app/selection.ts";
import { frameName, frameNote } from "../frames/labels.ts";
import { sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import { bareAddress, count } from "../run/words.ts";
import type { FrameWord, Held, PathRoot, PictureFrame, Referent, RootPath } from "../vm.ts";
import { generation, generationTone, objectLabel, typeLabel } from "./labels.ts";
import { collections, follow, type Moment, selectedRank } from "./moments.ts";
import type { Cell, Column, Line } from "./Sheet.tsx";

export function referenceCell(object: Referent, { run, when }: Moment): Cell {
  const text = [objectLabel(object, run.log.names), object.brief].filter(Boolean).join(" ");
  return { text, press: () => inspect({ address: object.address }, when) };
}

/** `frame` says whose removed object it is, if it is one. */
export function heldCell(held: Held, moment: Moment, frame: Thing = {}): Cell {
  if (held.is === "text") return { text: held.text };
  if (held.is === "object") return referenceCell(held.object, moment);
  const thing = { thread_id: frame.thread_id, depth: frame.depth, removed: held.index };
  return { text: `a removed ${typeLabel(held.class, moment.run.log.names)}`, press: () => inspect(thing, moment.when) };
}

/** Where the selected collection found an object that it copied, or else the generation that the object is in. */
export function moveCell(object: Referent, names: Names): Cell {
  const [{ was, address }, collection] = [object, collections.value[selectedRank.value]];
  if (was === null || !collection) return { text: generation(object.young), style: "address" };
  const label = objectLabel({ ...object, address: was }, names);
  return {
    text: was === address ? "same address" : `moved from ${bareAddress(was)}`,
    hint: `Follow ${label} as it moves`,
    press: () => follow(collection, was, label),
  };
}

export const frameTone = ({ tier }: PictureFrame): string =>
  tier === "compiled" ? "tone-compiled-0" : "tone-interpreted-0";

export function frameLine(frame: PictureFrame, names: Names, note = frameNote(frame, names)): Line {
  const place = frame.activations.findLast(({ jdk }) => !jdk);
  const press = place && (() => pickSource(sourcePositionOf(place)));
  return { heading: frameName(frame, names), note, tone: frameTone(frame), press };
}

export const wordName = ({ label, variable }: FrameWord): string => (variable ? `${variable} (${label})` : label);

export function rootName(root: PathRoot, names: Names): string {
  if (root.root === "word") return wordName(root.word);
  return root.root === "static" ? `static ${typeLabel(root.field.class, names)}.${root.field.field}` : root.what;
}

export const PATH_COLUMNS: Column[] = [{ title: "" }, { title: "" }, { title: "" }];

function rootLine(root: PathRoot, names: Names): Line {
  if (root.root !== "word") return { heading: `Root: ${rootName(root, names)}`, tone: "tone-plain" };
  const { frame, word, thread } = root;
  const note = `${frameNote(frame, names)}, thread ${names.thread(thread.thread_id, thread.thread)}`;
  return {
    ...frameLine(frame, names, note),
    heading: `Root: ${word.variable ?? word.label} in ${frameName(frame, names)}`,
  };
}

export function pathLines({ roots, more_roots, steps }: RootPath, moment: Moment): Line[] {
  const { names } = moment.run.log;
  const lines = roots.map((root) => rootLine(root, names));
  if (more_roots > 0) lines.push({ note: `${count(more_roots, "more root refers", "more roots refer")} to it too.` });
  for (const { gap, through, object } of steps) {
    if (gap) {
      const alike =
        gap.alike && `: each is of class ${typeLabel(gap.alike[0], names)}, and is reached through ${gap.alike[1]}`;
      lines.push({ note: `⋯ ${count(gap.objects, "object")} not shown${alike ?? ""}.` });
    }
    const link = through === null ? "refers to" : `whose ${through} is`;
    lines.push({
      cells: [`↳ ${link}`, referenceCell(object, moment), moveCell(object, names)],
      tone: generationTone(object.young),
    });
  }
  return lines;
}

export function describePath({ reachability, steps }: RootPath): string {
  const length = steps.reduce((sum, { gap }) => sum + 1 + (gap?.objects ?? 0), 0);
  const shortest =
    length === 1 ? "A root refers to it directly." : `A shortest path from a root has ${count(length, "reference")}.`;
  return {
    strong: `It is alive because it is reachable. ${shortest}`,
    soft: `It is reachable only through a soft reference, which the collector clears when the heap is full. ${shortest}`,
    weak: `It is reachable only through a weak or phantom reference, which does not keep it alive. ${shortest}`,
    remembered:
      "No root reaches it. It survived because a dead old object refers to it, and a minor collection takes every old object to be alive.",
  }[reachability];
}
