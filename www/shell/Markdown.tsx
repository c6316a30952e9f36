/** The lexer is large, so this is only loaded on demand. The build lexes the lessons. */
import { lexer } from "marked";
import { Lexed } from "./Lexed.tsx";

export function Markdown({ text }: { text: string }) {
  return <Lexed tokens={lexer(text)} />;
}
