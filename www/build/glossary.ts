/** The terms of `docs/glossary.md`, whose opening comments say how it is written. */
import type { Term } from "../glossary/terms.ts";
import { readSource } from "./pages.ts";

/** From this section on, the words are not the page's. */
const SOURCE_ONLY = "Only in Siphon's source";
const COMMON = "Too common to underline:";

const listIn = (text: string): string[] => text.split(",").map((item) => item.trim().replace(/\s+/g, " "));
const inside = (comment: string): string => comment.replace(/<!--|-->/g, "").trim();

export function readTerms(root: string): Term[] {
  const { tokens, headings } = readSource(root, "glossary.md");
  const terms: Term[] = [];
  let common: string[] = [];
  let term: Term | undefined;
  for (const token of tokens) {
    const heading = headings.get(token);
    if (heading?.text === SOURCE_ONLY) break;
    if (heading) {
      const [title, spellings] = [heading.text, listIn(heading.text)];
      const isCommon = spellings.some((each) => common.includes(each));
      term = heading.depth === 3 ? { title, anchor: heading.anchor, spellings, isCommon, definition: [] } : undefined;
      if (term) terms.push(term);
    } else if (token.type === "html") {
      const comment = inside(token.text);
      if (comment.startsWith(COMMON)) common = listIn(comment.slice(COMMON.length));
      else term?.spellings.push(...listIn(comment));
    } else if (term && token.type === "paragraph") term.definition.push(...token.tokens);
  }

  const all = terms.flatMap(({ spellings }) => spellings);
  const faults = [
    ...terms.filter(({ definition }) => definition.length === 0).map(({ title }) => `"${title}" has no definition`),
    ...all.filter((each, index) => all.indexOf(each) < index).map((each) => `"${each}" is defined twice`),
    ...common.filter((each) => !all.includes(each)).map((each) => `"${each}" is called common, but is not defined`),
  ];
  if (faults.length > 0) throw new Error(`docs/glossary.md: ${faults.join("; ")}.`);
  return terms;
}
