/** Asking with the keyboard, or from Help: going through the terms that are in view, one at a time. */
import { tell } from "../app/telling.ts";
import { boxesOf, firstOfEach, type Mention, mentionsIn } from "./mentions.ts";
import { dismiss, explained } from "./state.ts";

/** Where the focus was, to give it back. */
let asker: Element | null = null;

/** The first mention in what has the focus, or in the pane around that, or else in the pictures. */
function nearestTo(focus: Element | null, mentions: Mention[]): number {
  const places = [focus?.closest("label, main *"), focus?.closest("section"), document.querySelector(".headline")];
  const firsts = places.map((place) => mentions.findIndex(({ element }) => place?.contains(element)));
  return firsts.find((index) => index >= 0) ?? 0;
}

export function startTour(): void {
  if (!document.activeElement?.closest(".glossary")) asker = document.activeElement;
  const all = mentionsIn(document.querySelector("dialog[open]") ?? document.body);
  const inView = all.filter((mention) => boxesOf(mention).length > 0);
  const start = nearestTo(asker, inView);
  const tour = firstOfEach([...inView.slice(start), ...inView.slice(0, start)]);
  dismiss();
  if (tour[0]) explained.value = { mention: tour[0], stays: true, tour };
  else tell("No word of the glossary is in view.");
}

export function moveBy(places: 1 | -1): void {
  const { mention, tour = [] } = explained.value ?? {};
  const left = tour.filter((each) => each === mention || boxesOf(each).length > 0);
  const next = mention && left.at((left.indexOf(mention) + places) % left.length);
  if (next) explained.value = { mention: next, stays: true, tour: left };
}

export function close(): void {
  const hadFocus = document.activeElement?.closest(".glossary");
  dismiss();
  if (hadFocus && (asker instanceof HTMLElement || asker instanceof SVGElement)) asker.focus();
}

export function followKeys(): void {
  const onKey = (key: KeyboardEvent) => {
    if (!explained.value) return;
    const isInTour = explained.value.tour && document.activeElement?.closest(".glossary");
    if (key.key === "Escape") close();
    else if (isInTour && (key.key === "ArrowRight" || key.key === "ArrowDown")) moveBy(1);
    else if (isInTour && (key.key === "ArrowLeft" || key.key === "ArrowUp")) moveBy(-1);
    else return;
    // Escape would also close the dialog that the card is over.
    key.preventDefault();
  };
  addEventListener("keydown", onKey, { capture: true });
}
