/** Asking with a mouse or a finger. Nothing here stops an event, so the page's own controls work as they would. */
import { boxesOf, holds, type Mention, mentionsIn } from "./mentions.ts";
import { dismiss, explained, nearby } from "./state.ts";

/** How long a pointer rests before a passage's terms are underlined, and before the one under it is explained. */
const [UNDERLINE_MILLISECONDS, EXPLAIN_MILLISECONDS] = [120, 500];

const PASSAGE = "select, button, label, legend, p, li, h2, h3, dt, dd, th, td, text, g";
/** Anything longer is a whole pane, with the pointer in a gap of it. */
const LONGEST_PASSAGE = 2000;
const CONTROL = "a, button, label, select, summary, [role=slider], [role=treeitem], [role=button], [data-pressable]";

let timers: ReturnType<typeof setTimeout>[] = [];

function stopWaiting(): void {
  for (const timer of timers) clearTimeout(timer);
  timers = [];
}

function mentionsAround({ target }: MouseEvent): Mention[] {
  if (!(target instanceof Element)) return [];
  const passage = target.closest(PASSAGE) ?? target;
  return passage.textContent.length > LONGEST_PASSAGE ? [] : mentionsIn(passage);
}

const isUnder = (mention: Mention, { clientX, clientY }: MouseEvent): boolean =>
  boxesOf(mention).some((box) => holds(box, clientX, clientY));

const mentionUnder = (event: MouseEvent) => mentionsAround(event).find((mention) => isUnder(mention, event));

/** The browser is about to show a tip of its own there. */
function hasTip({ element }: Mention): boolean {
  return !!element.closest("[title]:not([title='']), g:has(> title), text:has(> title)");
}

function rest(event: PointerEvent): void {
  const underline = () => {
    nearby.value = mentionsAround(event);
  };
  const explain = () => {
    const mention = mentionUnder(event);
    if (mention && (event.pointerType === "touch" || !hasTip(mention))) explained.value = { mention, stays: false };
  };
  stopWaiting();
  timers = [setTimeout(underline, UNDERLINE_MILLISECONDS), setTimeout(explain, EXPLAIN_MILLISECONDS)];
}

export function onMove(event: PointerEvent): void {
  const shown = explained.value;
  if (event.pointerType === "touch" || event.buttons || shown?.stays || (shown && isUnder(shown.mention, event)))
    return;
  explained.value = undefined;
  rest(event);
}

const isInCard = ({ target }: Event): boolean => target instanceof Element && !!target.closest(".glossary");

function onPress(event: PointerEvent): void {
  if (isInCard(event)) return;
  stopWaiting();
  dismiss();
  // A finger cannot hover, so it is held on the words of a control.
  if (event.pointerType === "touch") rest(event);
}

function onRelease(event: PointerEvent): void {
  stopWaiting();
  if (event.button !== 0 || getSelection()?.isCollapsed === false) return;
  const mention = mentionUnder(event);
  if (!mention || mention.element.closest(CONTROL) || getComputedStyle(mention.element).cursor === "pointer") return;
  // A click in a drawing is for the drawing.
  if (event.pointerType !== "mouse" || !mention.element.closest("svg")) explained.value = { mention, stays: true };
}

function leave(): void {
  stopWaiting();
  if (!explained.value?.stays) dismiss();
}

export function followPointer(): void {
  const options = { capture: true, passive: true };
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerdown", onPress, options);
  addEventListener("pointerup", onRelease, options);
  addEventListener("pointercancel", stopWaiting, options);
  addEventListener("keydown", ({ key }) => (key === "Escape" ? stopWaiting() : leave()), options);
  document.documentElement.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && leave());
}
