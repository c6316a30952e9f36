/** What the glossary draws over the page. Loading this module turns the glossary on. */
import { effect } from "@preact/signals";
import { render } from "preact";
import { Card } from "./Card.tsx";
import { boxesOf, firstOfEach, mentionsIn } from "./mentions.ts";
import { followPointer } from "./pointing.ts";
import { explained, nearby } from "./state.ts";
import { close, followKeys } from "./tour.ts";
import "./glossary.css";

export { onMove } from "./pointing.ts";
export { startTour } from "./tour.ts";

/** The sentences that are there to be read. Only these have underlines while the pointer is elsewhere. */
const READING = ".guide .prose, .headline, .glossed";
const MOST_UNDERLINED = 12;
/** The page may change many times a second, as it does while a program runs. */
const CATCH_UP_MILLISECONDS = 100;

const layer = Object.assign(document.createElement("div"), { className: "glossary" });

function Boxes({ boxes, kind }: { boxes: DOMRect[]; kind: string }) {
  return (
    <>
      {boxes.map(({ x, y, width, height }) => (
        <span
          key={`${x} ${y}`}
          class={kind}
          style={`left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`}
        />
      ))}
    </>
  );
}

function draw(): void {
  const [shown, near] = [explained.value, nearby.value.filter(({ range }) => range).flatMap(boxesOf)];
  const boxes = shown ? boxesOf(shown.mention) : [];
  if (!shown && near.length === 0) {
    render(null, layer);
    layer.remove();
    return;
  }
  if (shown && boxes.length === 0) {
    close();
    return;
  }
  // All that is outside a modal dialog lies under it, and cannot be used.
  const home = document.querySelector("dialog[open]") ?? document.body;
  if (layer.parentElement !== home) home.append(layer);
  render(
    <>
      <Boxes boxes={near} kind="term-near" />
      <Boxes boxes={boxes} kind="term-explained" />
      {shown && <Card {...shown} boxes={boxes} />}
    </>,
    layer,
  );
}

/** The first mention of each rarer term has a faint underline, to show that it can be asked about. */
function underline(): void {
  if (!("highlights" in CSS)) return;
  const rarer = [...document.querySelectorAll(READING)].flatMap(mentionsIn).filter(({ term }) => !term.isCommon);
  const ranges = firstOfEach(rarer).flatMap(({ range }) => range ?? []);
  CSS.highlights.set("term", new Highlight(...ranges.slice(0, MOST_UNDERLINED)));
}

let isBehind = false;

function catchUp(): void {
  if (isBehind) return;
  isBehind = true;
  setTimeout(() => {
    isBehind = false;
    underline();
    draw();
  }, CATCH_UP_MILLISECONDS);
}

new MutationObserver((changes) => changes.some(({ target }) => !layer.contains(target)) && catchUp()).observe(
  document.getElementById("app") ?? document.body,
  { subtree: true, childList: true, characterData: true },
);
addEventListener("scroll", draw, { capture: true, passive: true });
addEventListener("resize", draw);
effect(draw);
followPointer();
followKeys();
underline();
