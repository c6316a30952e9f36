/** A term's definition, beside the place where it is mentioned. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../drawing/geometry.ts";
import { Lexed } from "../shell/Lexed.tsx";
import { Button } from "../shell/parts.tsx";
import type { Explained } from "./state.ts";
import { close, moveBy } from "./tour.ts";

const GAP = 8;

/** Under the words if there is room, and otherwise over them. */
function place(card: HTMLElement, boxes: DOMRect[]): void {
  const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsUnder = bottom + card.offsetHeight + 2 * GAP <= clientHeight;
  card.style.top = `${Math.max(fitsUnder ? bottom + GAP : top - GAP - card.offsetHeight, GAP)}px`;
  card.style.left = `${clamp((boxes.at(-1)?.left ?? 0) - GAP, GAP, clientWidth - card.offsetWidth - GAP)}px`;
}

export function Card({ mention, stays, tour, boxes }: Explained & { boxes: DOMRect[] }) {
  const card = useRef<HTMLDivElement>(null);
  const { title, definition, anchor } = mention.term;
  useLayoutEffect(() => void (card.current && place(card.current, boxes)));
  useLayoutEffect(() => void (tour && card.current?.focus({ preventScroll: true })), [!tour]);
  const text = (
    <>
      <b>{title}</b>
      <Lexed tokens={definition} />
    </>
  );
  if (!stays) {
    return (
      <div ref={card} class="definition" role="tooltip">
        {text}
      </div>
    );
  }
  return (
    <div
      ref={card}
      class="definition"
      role="dialog"
      aria-label="Definition"
      aria-describedby="definition"
      tabindex={-1}
    >
      <div id="definition" aria-live="polite" aria-atomic="true">
        {text}
      </div>
      <div class="definition-tools">
        <a href={`manual/glossary.html#${anchor}`} target="_blank" rel="noreferrer">
          Open the glossary
        </a>
        <span class="spacer" />
        {tour && (
          <>
            <Button quiet icon="back" label="Previous word" onClick={() => moveBy(-1)} />
            <small>{`${tour.indexOf(mention) + 1} of ${tour.length}`}</small>
            <Button quiet icon="forward" label="Next word" onClick={() => moveBy(1)} />
          </>
        )}
        <Button quiet icon="close" label="Close the definition" onClick={close} />
      </div>
    </div>
  );
}
