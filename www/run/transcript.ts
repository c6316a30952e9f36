/** What a run has printed, within limits that keep the page quick whatever the program does. */
import type { OutputText } from "../vm.ts";

/** The console shows the newest so many characters, in so many stretches of one stream. */
const MOST_CHARACTERS = 100_000;
const MOST_PIECES = 1000;
/** Runs are compared by the first so many characters. */
const MOST_COMPARED = 1_000_000;

export interface Transcript {
  newest: OutputText[];
  /** How many characters came before those. */
  dropped: number;
  /** The start of what was printed to either stream, and how much there was in all. */
  start: string;
  printed: number;
}

export const NOTHING_PRINTED: Transcript = { newest: [], dropped: 0, start: "", printed: 0 };

export function extended(before: Transcript, pieces: OutputText[]): Transcript {
  if (pieces.length === 0) return before;
  const newest: OutputText[] = [];
  let [room, dropped] = [MOST_CHARACTERS, before.dropped];
  for (const { stream, text } of [...before.newest, ...pieces].reverse()) {
    const last = newest.at(-1);
    if (last?.stream !== stream && newest.length === MOST_PIECES) room = 0;
    const part = text.slice(Math.max(text.length - room, 0));
    room -= part.length;
    dropped += text.length - part.length;
    if (last?.stream === stream) last.text = part + last.text;
    else if (part) newest.push({ stream, text: part });
  }
  const added = pieces.map(({ stream, text }) => (stream === "out" || stream === "err" ? text : "")).join("");
  const start = before.start + added.slice(0, MOST_COMPARED - before.start.length);
  return { newest: newest.reverse(), dropped, start, printed: before.printed + added.length };
}
