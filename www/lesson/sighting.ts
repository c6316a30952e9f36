/** Finding a text where the page draws it, in HTML or in SVG, and telling whether it can be seen. */

/** What holds a text: a stretch of the page, or an element such as a closed list, whose text no range can hold. */
export type Sighting = Range | Element;

export const PICTURES_AND_OUTPUT = [".inspector .pane", ".inspector .headline", ".console", ".timeline"];
/** In the order in which they are searched. */
export const EVERYWHERE = PICTURES_AND_OUTPUT.toSpliced(3, 0, ".source");

/** Stands between the texts of two nodes, which may be two cells of a row or two halves of a word. */
const SEAM = "\0";
const LETTER = "[\\p{L}\\p{N}_]";
const MOST_SIGHTINGS = 500;

function patternFor(text: string, isWhole: boolean): RegExp {
  const spelt = (word: string) => [...word].map((it) => it.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")).join(`${SEAM}*`);
  const body = text.trim().split(/\s+/).map(spelt).join(`[\\s${SEAM}]+`);
  const edge = (at: string, guard: string) => (isWhole && new RegExp(at, "u").test(text.trim()) ? guard : "");
  return new RegExp(edge(`^${LETTER}`, `(?<!${LETTER})`) + body + edge(`${LETTER}$`, `(?!${LETTER})`), "gu");
}

/** Where a section of the page has the text. If it has it as whole words, then only those count. */
export function sightingsOf(text: string, section: string): Sighting[] {
  const root = document.querySelector(section);
  if (!root || !text.trim()) return [];
  const pieces: { node: Node; start: number }[] = [];
  let all = "";
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const own = node instanceof HTMLSelectElement ? node.selectedOptions[0]?.text : node.nodeValue;
    if (!own || node.parentElement?.closest("title, option")) continue;
    pieces.push({ node, start: all.length });
    all += own + SEAM;
  }
  const sightingAt = (from: number, to: number): Sighting[] => {
    const [first, last] = [from, to - 1].map((at) => pieces.findLast(({ start }) => start <= at));
    if (!first || !last) return [];
    const list = [first.node, last.node].find((node) => node instanceof Element);
    if (list) return [list];
    const range = new Range();
    range.setStart(first.node, from - first.start);
    range.setEnd(last.node, to - last.start);
    return [range];
  };
  const search = (isWhole: boolean) =>
    [...all.matchAll(patternFor(text, isWhole))]
      .slice(0, MOST_SIGHTINGS)
      .flatMap((match) => sightingAt(match.index, match.index + match[0].length))
      .filter(isDrawn);
  const whole = search(true);
  return whole.length > 0 ? whole : search(false);
}

function holderOf(sighting: Sighting): Element | null {
  return sighting instanceof Range ? sighting.startContainer.parentElement : sighting;
}

export function isDrawn(sighting: Sighting): boolean {
  const holder = holderOf(sighting);
  return sighting.getBoundingClientRect().height > 0 && !!holder && getComputedStyle(holder).visibility === "visible";
}

/** What may cut it off, from the inside out. */
function framesAround(sighting: Sighting): Element[] {
  const frames: Element[] = [];
  const inner = sighting instanceof Range ? holderOf(sighting) : sighting.parentElement;
  for (let around = inner; around; around = around.parentElement) {
    if (getComputedStyle(around).overflow !== "visible") frames.push(around);
  }
  return frames;
}

/** As much of its box as is in view. */
export function boxInView(sighting: Sighting): DOMRect {
  let { left, top, right, bottom } = sighting.getBoundingClientRect();
  const edges = framesAround(sighting).map((frame) => frame.getBoundingClientRect());
  for (const edge of [...edges, new DOMRect(0, 0, innerWidth, innerHeight)]) {
    [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
    [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
  }
  return new DOMRect(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));
}

export function isInView(sighting: Sighting): boolean {
  const [whole, seen] = [sighting.getBoundingClientRect(), boxInView(sighting)];
  return seen.width > whole.width - 2 && seen.height > whole.height - 2;
}

/** Scrolls no further than it must, but clear of the titles and labels that some pictures pin to their edges. */
export function bringIntoView(sighting: Sighting): void {
  for (const frame of framesAround(sighting)) {
    if (!/auto|scroll/.test(getComputedStyle(frame).overflow)) continue;
    const [box, edge] = [sighting.getBoundingClientRect(), frame.getBoundingClientRect()];
    const shift = (start: number, end: number, room: number) => {
      const margin = Math.max(Math.min(room / 6, (room - (end - start)) / 2), 0);
      if (start >= 0 && end <= room) return 0;
      return start < 0 ? start - margin : Math.min(end - room + margin, start);
    };
    frame.scrollTop += shift(box.top - edge.top, box.bottom - edge.top, frame.clientHeight);
    frame.scrollLeft += shift(box.left - edge.left, box.right - edge.left, frame.clientWidth);
  }
}

const QUIET_MILLISECONDS = 120;

/** Waits until nothing within `selector` is being run, fetched or drawn. A view scrolls itself a little after it is drawn. */
export async function settled(selector: string): Promise<void> {
  const isBusy = () => !!document.querySelector(`main:not([data-activity=idle]), ${selector} [aria-busy=true]`);
  for (let since = performance.now(); performance.now() < since + QUIET_MILLISECONDS; ) {
    await new Promise((resume) => setTimeout(resume, 20));
    if (isBusy()) since = performance.now();
  }
}
