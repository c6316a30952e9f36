import type { Names } from "../run/names.ts";
import type { ThreadName } from "../vm.ts";

/** Besides the grey of the main thread. */
const COLOURS = 5;

/** The class that colours a thread, in the panes and on the timeline. */
export const threadTone = (id: number, names: Names): string =>
  `thread-${names.threadNumber(id) && 1 + ((names.threadNumber(id) - 1) % COLOURS)}`;

export function ThreadChip({ thread, thread_id, names }: ThreadName & { names: Names }) {
  return <b class={`thread-name ${threadTone(thread_id, names)}`}>{names.thread(thread_id, thread)}</b>;
}
