/** A run's events, indexed as they arrive. An event is named by its position, as in a trace. */
import { signal } from "@preact/signals";
import type { EventOf, VmEvent } from "../vm.ts";

export interface Indexed<E extends VmEvent = VmEvent> {
  index: number;
  event: E;
}

export interface Compilation extends Indexed<EventOf<"compile">> {
  sites: Indexed<EventOf<"inline">>[];
  /** Whether any of the program's own code is in it. */
  own: boolean;
  invalidated?: Indexed<EventOf<"invalidate">>;
}

export interface Place {
  method: string;
  bci?: number | null;
  file?: string | null;
  line?: number | null;
}

/** The library makes its own loaders first: the boot loader's stand-in in Java, then `platform` and `app`. */
export const BOOT_STAND_IN = 1;
const LAST_BUILT_IN_LOADER = 3;

export class Story {
  /** Changes whenever events are added. Reading it subscribes to them. */
  readonly length = signal(0);
  readonly events: VmEvent[] = [];
  readonly compilations = new Map<number, Compilation>();

  add(events: VmEvent[]): void {
    for (const event of events) {
      const index = this.events.push(event) - 1;
      if (event.kind === "compile") this.compilations.set(event.id, { index, event, sites: [], own: !event.jdk });
      const compilation = this.compilationOf(event);
      if (!compilation) continue;
      if (event.kind === "invalidate") compilation.invalidated = { index, event };
      if (event.kind === "inline") {
        compilation.sites.push({ index, event });
        compilation.own ||= !event.callee_jdk;
      }
    }
    this.length.value = this.events.length;
  }

  /** All the events. Whoever asks is told when there are more. */
  all(): readonly VmEvent[] {
    void this.length.value;
    return this.events;
  }

  compilationOf(event: VmEvent | undefined): Compilation | undefined {
    if (event?.kind === "compile") return this.compilations.get(event.id);
    return event && "compile" in event ? this.compilations.get(event.compile) : undefined;
  }

  /** Whether an event concerns the program rather than only the class library. */
  isOwn(event: VmEvent): boolean {
    if (event.kind === "loader") return event.id > LAST_BUILT_IN_LOADER;
    if (event.kind === "inline") return !event.caller_jdk || !event.callee_jdk;
    return this.compilationOf(event)?.own ?? !("jdk" in event && event.jdk);
  }

  /** The event that a reader of this run would most want to see first. */
  mostTelling(): number | undefined {
    const interest = (event: VmEvent) => {
      if (event.kind === "violation") return 1000;
      if (event.kind === "deopt") return 10 + event.frames.length + event.materialized;
      return ["class-load", "compile", "osr"].indexOf(event.kind) + 1;
    };
    let best: { index: number; score: number } | undefined;
    this.events.forEach((event, index) => {
      const score = this.isOwn(event) ? interest(event) : 0;
      if (score > (best?.score ?? 0)) best = { index, score };
    });
    return best?.index;
  }
}

/** Where in the code an event happened. */
export function placeOf(event: VmEvent | undefined): Place | undefined {
  switch (event?.kind) {
    case "compile":
      return { method: event.method, bci: event.osr_bci ?? 0, file: event.source_file, line: event.line };
    case "inline":
      return { method: event.caller, bci: event.bci, file: event.source_file, line: event.line };
    case "osr":
      return { method: event.method, bci: event.bci, file: event.source_file, line: event.line };
    case "deopt": {
      const frame = event.frames.findLast(({ jdk }) => !jdk) ?? event.frames.at(-1);
      return frame && { method: frame.method, bci: frame.bci, file: frame.source_file, line: frame.line };
    }
    default:
      return undefined;
  }
}
