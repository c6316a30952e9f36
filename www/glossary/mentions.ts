/**
 * Where the page mentions a term. The page is only read, and never marked up: a mention is a range of its text. So any
 * pane's words are explained, in HTML or in SVG, and no pane has to know.
 */
import terms from "virtual:glossary";
import { computed } from "@preact/signals";
import { run } from "../app/selection.ts";
import { program } from "../app/state.ts";
import { namesIn, type Term, termFinder } from "./terms.ts";

export interface Mention {
  term: Term;
  text: string;
  /** What holds the text. */
  element: Element;
  /** A closed list shows its choice, but has no text that a range could hold. */
  range?: Range;
}

/** What holds the user's source, output or names. Any element can join these with `translate="no"`. */
const THEIRS = `[translate=no], .source, .menu, .listing, code, pre, textarea, .diagnostic, .failure,
  .variable, .value, .group:is(text), .token, .lane-name, .thread-row, .thread-name, .chip, .loader,
  .differences:not(.hotspot *) td`;
/** The VM's own lines under the output. */
const AMONG_THEIRS = ".console .own:not(.err)";
/** Where no name stands bare, so that a word is a term even if the program uses it too. */
const NAMELESS = ".prose, .picture .label, .badge, .legend, [role=tab], header, .settings";
const UNSEEN = "title, option, script, style, noscript, .glossary";

const find = termFinder(terms);

const theirNames = computed(() => {
  const files = [...program.value.files, ...(run.value?.program.files ?? [])];
  return new Set(files.flatMap((file) => ("text" in file && file.name.endsWith(".java") ? namesIn(file.text) : [])));
});

function matchesIn(text: string, element: Element) {
  if (element.closest(UNSEEN) || (element.closest(THEIRS) && !element.closest(AMONG_THEIRS))) return [];
  return find(text).filter((match) => !theirNames.value.has(match.text) || element.closest(NAMELESS));
}

function mentionsOf(node: Node): Mention[] {
  if (node instanceof HTMLSelectElement) {
    return matchesIn(node.selectedOptions[0]?.text ?? "", node).map((match) => ({ ...match, element: node }));
  }
  const element = node.parentElement;
  if (!(node instanceof Text) || !element) return [];
  return matchesIn(node.data, element).map(({ term, text, start }) => {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + text.length);
    return { term, text, element, range };
  });
}

/** In reading order. */
export function mentionsIn(root: Element): Mention[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const found = mentionsOf(root);
  while (walker.nextNode()) found.push(...mentionsOf(walker.currentNode));
  return found;
}

export function firstOfEach(mentions: Mention[]): Mention[] {
  return [...Map.groupBy(mentions, ({ term }) => term).values()].flatMap((all) => all.slice(0, 1));
}

export function holds(box: DOMRect, x: number, y: number): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

function isInView(box: DOMRect, element: Element): boolean {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  for (let around: Element | null = element; around; around = around.parentElement) {
    if (getComputedStyle(around).overflow !== "visible" && !holds(around.getBoundingClientRect(), x, y)) return false;
  }
  const isDrawn = box.width > 0 && getComputedStyle(element).visibility === "visible";
  return isDrawn && holds(new DOMRect(0, 0, innerWidth, innerHeight), x, y);
}

/** A box for each line that it is on. It has none if it is out of view, or if its text has changed since. */
export function boxesOf({ text, element, range }: Mention): DOMRect[] {
  if (range && range.toString() !== text) return [];
  return [...(range ?? element).getClientRects()].filter((box) => isInView(box, element));
}
