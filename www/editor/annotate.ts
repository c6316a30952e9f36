import { type Compilation, placeOf, type Story } from "../run/story.ts";
import { className, explain, methodName, shortClass } from "../run/words.ts";
import { isFileOf, reveal } from "../state.ts";
import type { Mark } from "./marks.ts";

/** The marks for one file. A call may have been decided many times: it shows the chosen compilation, or else the last. */
export function annotate(story: Story, file: string, chosen: Compilation | undefined): Mark[] {
  const marks = new Map<string, Mark>();
  const add = (index: number) => {
    const event = story.events[index];
    if (event?.kind !== "inline" && event?.kind !== "osr" && event?.kind !== "deopt") return;
    const place = placeOf(event);
    if (!place?.line || !isFileOf(file, place.file)) return;
    const mark = { line: place.line, title: explain(event).join(" "), select: () => reveal(index) };
    if (event.kind === "inline") {
      const name =
        methodName(event.callee) === "<init>" ? shortClass(className(event.callee)) : methodName(event.callee);
      marks.set(`${place.line} ${name}`, { ...mark, name, kind: event.inlined ? "inlined" : "refused" });
    } else if (!marks.has(`${place.line}:${event.kind}`))
      marks.set(`${place.line}:${event.kind}`, { ...mark, kind: event.kind });
  };
  for (const index of story.events.keys()) add(index);
  for (const { index } of chosen?.sites ?? []) add(index);

  for (const { site, line, reason } of chosen?.event.traps ?? []) {
    const source = site === null ? chosen?.event.source_file : chosen?.sites[site]?.event.callee_source_file;
    if (!chosen || !line || !isFileOf(file, source) || marks.has(`${line}:deopt`)) continue;
    const title = `Compilation ${chosen.event.id} has a trap here (${reason}), which has not fired.`;
    marks.set(`${line}:trap`, { line, kind: "trap", title, select: () => reveal(chosen.index) });
  }
  return [...marks.values()];
}
