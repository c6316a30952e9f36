/** The VM's types, which the wasm build derives from the Rust ones. */
import type { Event } from "../pkg/wasm/siphon.js";

export type * from "../pkg/wasm/siphon.js";
export type VmEvent = Event;
export type EventOf<Kind extends Event["kind"]> = Extract<Event, { kind: Kind }>;
