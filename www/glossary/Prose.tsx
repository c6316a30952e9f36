/** Sentences in which each term of the glossary can be pointed at. */
export function Prose({ text }: { text: string }) {
  return <>{text}</>;
}
