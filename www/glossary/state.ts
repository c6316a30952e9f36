import { signal } from "@preact/signals";
import type { Mention } from "./mentions.ts";

/** The mentions in the passage under the pointer. */
export const nearby = signal<Mention[]>([]);

export interface Explained {
  mention: Mention;
  /** A card that stays has buttons. One that does not is only there while the pointer rests. */
  stays: boolean;
  /** The mentions that the reader is going through, of which this is one. */
  tour?: Mention[];
}

export const explained = signal<Explained | undefined>(undefined);

export function dismiss(): void {
  explained.value = undefined;
  if (nearby.peek().length > 0) nearby.value = [];
}
