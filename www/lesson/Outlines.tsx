/** Outlines what a step points at. As with the glossary, the page is only read, so no pane has to know. */
import { EditorView } from "@codemirror/view";
import { useEffect, useState } from "preact/hooks";
import { noteLack } from "../app/views.ts";
import type { LessonStep } from "../store/lesson.ts";
import {
  boxInView,
  bringIntoView,
  EVERYWHERE,
  isDrawn,
  isInView,
  type Sighting,
  settled,
  sightingsOf,
} from "./sighting.ts";

const MOST_OUTLINES = 12;
const PANE = ".inspector .pane";

interface Target {
  /** The step's key that names it. */
  key: string;
  find: () => Sighting[];
}

/** The editor draws only the lines near those in view. */
async function drawInEditor(text: string): Promise<void> {
  const element = document.querySelector<HTMLElement>(".cm-editor");
  const editor = element && EditorView.findFromDOM(element);
  const at = editor?.state.doc.toString().indexOf(text) ?? -1;
  if (at < 0) return;
  editor?.dispatch({ effects: EditorView.scrollIntoView(at, { y: "center" }) });
  await settled("main");
}

/** A text is looked for again only in the section that first had it, so that its outline does not wander. */
async function textTarget(key: string, text: string): Promise<Target> {
  const search = () => EVERYWHERE.find((section) => sightingsOf(text, section).length > 0);
  if (!search()) await drawInEditor(text);
  const section = search();
  return { key, find: () => (section ? sightingsOf(text, section) : []) };
}

/** The pictures of the stack name a dead variable only among the words that they fold. */
function variableTarget(name: string): Target {
  const find = () => {
    const words = [...document.querySelectorAll(`${PANE} [data-variable~="${CSS.escape(name)}"]`)].filter(isDrawn);
    return words.length > 0 ? words : sightingsOf(`${name} (dead)`, PANE);
  };
  return { key: "variable", find };
}

async function targetsOf({ point, variable, view }: LessonStep): Promise<Target[]> {
  const targets = variable && !view ? [variableTarget(variable)] : [];
  for (const [index, text] of point.entries()) targets.push(await textTarget(`point.${index}`, text));
  return targets;
}

export function Outlines({ step }: { step: LessonStep }) {
  const [boxes, setBoxes] = useState<{ key: string; box: DOMRect }[]>();
  useEffect(() => {
    const ended = new AbortController();
    const { signal } = ended;
    const follow = async () => {
      await settled("main");
      const targets = signal.aborted ? [] : await targetsOf(step);
      if (signal.aborted) return;
      // The first is brought into view last, so that it wins if they cannot all be seen at once.
      for (const { key, find } of targets.toReversed()) {
        const all = find();
        const name = key === "variable" ? `the variable ${step.variable}` : `"${step.point[Number(key.slice(6))]}"`;
        if (!all[0]) noteLack(key, `This step points at ${name}, which the page does not show now.`);
        else if (!all.some(isInView)) bringIntoView(all[0]);
      }
      const draw = () => {
        const inView = ({ key, find }: Target) =>
          find()
            .map((sighting) => ({ key, box: boxInView(sighting) }))
            .filter(({ box }) => box.width > 0 && box.height > 0)
            .slice(0, MOST_OUTLINES);
        setBoxes(targets.flatMap(inView));
      };
      let frame = 0;
      const redraw = () => {
        cancelAnimationFrame(frame);
        frame = requestAnimationFrame(() => signal.aborted || draw());
      };
      // A splitter moves things by its style alone.
      const changes = new MutationObserver(redraw);
      const watched = { subtree: true, childList: true, characterData: true, attributeFilter: ["style", "class"] };
      for (const main of document.querySelectorAll("main")) changes.observe(main, watched);
      const sizes = new ResizeObserver(redraw);
      for (const section of document.querySelectorAll("main section")) sizes.observe(section);
      signal.addEventListener("abort", () => [changes.disconnect(), sizes.disconnect()]);
      addEventListener("scroll", redraw, { capture: true, passive: true, signal });
      draw();
    };
    void follow();
    return () => ended.abort();
  }, []);
  return (
    <div class="outlines" aria-hidden="true" aria-busy={!boxes}>
      {boxes?.map(({ key, box: { x, y, width, height } }, index) => (
        <span key={index} data-key={key} style={`left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`} />
      ))}
    </div>
  );
}
