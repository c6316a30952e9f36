import { Lexer } from "marked";
import { useMemo } from "preact/hooks";
import { elementsOf, Lexed } from "./Lexed.tsx";

export function Markdown({ text }: { text: string }) {
  return <Lexed tokens={useMemo(() => Lexer.lex(text), [text])} />;
}

/** A few words, which have no paragraphs. */
export function InlineMarkdown({ text }: { text: string }) {
  return <span>{elementsOf(Lexer.lexInline(text))}</span>;
}
