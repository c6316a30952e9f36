/** A run's events, indexed as they arrive. Within its run, an event is known by its position, as in a trace. */
import { signal } from "@preact/signals";
import type { EventOf, Turn, VmEvent } from "../vm.ts";
import { calleeOf, type MethodId, methodKey } from "./identity.ts";
import { Names } from "./names.ts";

export interface Indexed<E extends VmEvent = VmEvent> {
  index: number;
  event: E;
}

export interface Compilation extends Indexed<EventOf<"compile">> {
  sites: Indexed<EventOf<"inline">>[];
  remarks: Indexed<EventOf<"remark">>[];
  /** Whether any of the program's own code is in it. */
  own: boolean;
  invalidated?: Indexed<EventOf<"invalidate">>;
}

/** Whether a method is the one that was compiled, or was inlined there. */
export function holdsMethod({ event, sites }: Compilation, method: MethodId): boolean {
  const key = methodKey(method);
  return methodKey(event) === key || sites.some((it) => it.event.inlined && methodKey(calleeOf(it.event)) === key);
}

/** The library makes its own loaders first: the boot loader's stand-in in Java, then `platform` and `app`. */
export const BOOT_STAND_IN = 1;
const LAST_BUILT_IN_LOADER = 3;

export class EventLog {
  /** Changes whenever anything is added. Reading it subscribes to the log. */
  readonly revision = signal(0);
  readonly events: VmEvent[] = [];
  /** Which thread ran when. */
  readonly turns: Turn[] = [];
  readonly compilations = new Map<number, Compilation>();
  readonly warnings: Indexed<EventOf<"warning">>[] = [];
  private readonly labels = new Names();

  add(events: VmEvent[], turns: Turn[]): void {
    for (const turn of turns) {
      this.turns.push(turn);
      if (turn.thread !== null) this.labels.noteThread(turn.thread_id, turn.thread);
    }
    for (const event of events) {
      const index = this.events.push(event) - 1;
      this.labels.note(event);
      if (event.kind === "warning") this.warnings.push({ index, event });
      if (event.kind === "compile") {
        this.compilations.set(event.id, { index, event, sites: [], remarks: [], own: !event.jdk });
      }
      const compilation = this.compilationOf(event);
      if (!compilation) continue;
      if (event.kind === "invalidate") compilation.invalidated = { index, event };
      if (event.kind === "remark") compilation.remarks.push({ index, event });
      if (event.kind === "inline") {
        compilation.sites.push({ index, event });
        compilation.own ||= !event.callee_jdk;
      }
    }
    if (events.length + turns.length > 0) this.revision.value++;
  }

  /** All the events. Whoever asks is told when there are more. */
  all(): readonly VmEvent[] {
    void this.revision.value;
    return this.events;
  }

  /** A later event can lengthen a label, so whoever asks is told of those too. */
  get names(): Names {
    void this.revision.value;
    return this.labels;
  }

  /** Whether the run went on after the record of its events was full. */
  isTruncated(): boolean {
    return this.all().at(-1)?.kind === "truncated";
  }

  compilationOf(event: VmEvent | undefined): Compilation | undefined {
    if (event?.kind === "compile") return this.compilations.get(event.id);
    return event && "compile" in event ? this.compilations.get(event.compile) : undefined;
  }

  /** Whether an event concerns the program rather than only the class library. */
  isOwn(event: VmEvent): boolean {
    if (event.kind === "loader") return event.id > LAST_BUILT_IN_LOADER;
    if (event.kind === "inline") return !event.caller_jdk || !event.callee_jdk;
    // A frame that was deoptimised from outside was waiting under whatever did it, which may well be the program.
    if (event.kind === "deopt" && event.reason === "constraint") return true;
    return this.compilationOf(event)?.own ?? !("jdk" in event && event.jdk);
  }

  /** The event that a reader of this run would most want to see first. */
  mostTelling(): number | undefined {
    const interest = (event: VmEvent) => {
      if (event.kind === "violation") return 1000;
      if (event.kind !== "deopt") return ["class-load", "compile", "osr"].indexOf(event.kind) + 1;
      return this.compilationOf(event)?.own ? 10 + event.frames.length + event.materialized : 2.5;
    };
    let best: { index: number; score: number } | undefined;
    for (const [index, event] of this.events.entries()) {
      const score = this.isOwn(event) ? interest(event) : 0;
      if (score > (best?.score ?? 0)) best = { index, score };
    }
    return best?.index;
  }
}
