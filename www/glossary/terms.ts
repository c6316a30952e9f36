/** Finding the glossary's terms in a text, and telling them from Java names that are spelt alike. */
import type { Token } from "marked";

export interface Term {
  title: string;
  /** Its place in the manual's glossary. */
  anchor: string;
  spellings: string[];
  /** Whether it is in so many sentences that underlining it would only be noise. */
  isCommon: boolean;
  /** Lexed by the build. */
  definition: Token[];
}

export interface Match {
  term: Term;
  start: number;
  text: string;
}

/** Part of `Shapes.frame`, `Main::root`, `main › lock`, `@Inline`, `frame()` or `Guard@1f` is part of a name. */
const BEFORE = String.raw`(?<![\p{L}\p{N}_$@]|[\p{L}\p{N}_](?:[./-]|::| › ))`;
const AFTER = String.raw`(?![\p{L}\p{N}_$@(\[]|(?:[./-]|::)[\p{L}_<])`;
const QUOTED = '"[^"]*"|“[^”]*”|`[^`]*`';
const SENTENCE_START = /(^|[.!?:·] )[^\p{L}\p{N}]*$/u;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function termFinder(terms: Term[]): (text: string) => Match[] {
  const withPlural = (spelling: string) => [spelling, spelling + (/(s|x|ch)$/.test(spelling) ? "es" : "s")];
  const asSpelt = new Map(terms.flatMap((term) => term.spellings.flatMap(withPlural).map((each) => [each, term])));
  const asFirstWord = new Map([...asSpelt].map(([spelling, term]) => [capitalised(spelling), term]));
  // The longest first, so that "inline cache" is not taken for "inline".
  const all = [...new Set([...asSpelt.keys(), ...asFirstWord.keys()])].sort((a, b) => b.length - a.length);
  const literal = all.map((spelling) => spelling.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`${QUOTED}|${BEFORE}(?:${literal.join("|")})${AFTER}`, "gu");

  return (whole) =>
    [...whole.matchAll(pattern)].flatMap(({ 0: text, index: start }) => {
      // A capital within a sentence is a class's.
      const term = asSpelt.get(text) ?? (SENTENCE_START.test(whole.slice(0, start)) && asFirstWord.get(text));
      return term ? [{ term, start, text }] : [];
    });
}

const JAVA_TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|[^'\\\n])*'|"((?:\\.|[^"\\\n])*)"|([\p{L}_$][\p{L}\p{N}_$]*)/gu;

/** What a source may give as a name to anything: its identifiers, and its strings, which name threads and loaders. */
export function namesIn(source: string): string[] {
  return [...source.matchAll(JAVA_TOKEN)].flatMap(([, string, identifier]) => string ?? identifier ?? []);
}
