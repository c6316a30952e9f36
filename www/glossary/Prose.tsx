/**
 * Sentences that are there to be read. A term can be asked about anywhere in the page, but in these the rarer ones are
 * underlined to say so.
 */
export function Prose({ text }: { text: string }) {
  return <span class="glossed">{text}</span>;
}
