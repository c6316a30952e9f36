// Every type that the package exports. This only has to compile.
import { type Diagnostic, type Event, type EventOf, type RunOptions, type RunResult, run, type Settings } from "siphon-jvm";

const settings: Settings = {
  arch: "sparc", mode: "comp", backend: "wasm", clock: "real", policy: "hotspot", bugs: ["deopt-locals"],
  deopt_rule: "7009361", properties: { a: "b" }, assertions: false, max_heap: 1, max_stack: 1, max_steps: null,
  max_output: 1, max_events: 1, compile_commands: [""], tuning: { Inline: 0 }, deoptimize_a_lot: true,
  scavenge_a_lot: true, verify_stack: true,
  logs: {
    print_compilation: true, print_inlining: true, print_ideal: true, trace_deoptimization: true,
    trace_method_handles: true, print_frame_layout: true, log_compilation: true, log_file: "log.xml",
  },
};
const options: RunOptions = {
  files: { "A.java": "", "b.bin": new Uint8Array() }, main: "A", arguments: [""], input: "", settings, flags: [""],
  policy: "", signal: AbortSignal.abort(), assets: new URL("file:///"),
};
// Options can be read back, as well as written.
export const files: Record<string, string | Uint8Array> = options.files;

const result: RunResult = await run(options);
export const numbers: number[] = [result.status, result.cost];
export const texts: (string | null)[] = [result.stdout, result.stderr, result.error];
export const place = (it: Diagnostic): [string | null, number, number, "error" | "warning" | "note"] =>
  [it.file, it.line, it.column, it.severity];
export const places = result.diagnostics.map(place);
export const deopts: EventOf<"deopt">[] = result.events.filter((event) => event.kind === "deopt");

export function subject(event: Event): [number, ...(string | number | boolean | null)[]] {
  switch (event.kind) {
    case "compile": return [event.step, event.id, event.method, event.osr_bci];
    case "inline":
      return [event.compile, event.caller, event.callee, event.callee_loader, event.bci, event.inlined, event.reason];
    case "osr": return [event.bci, event.method];
    case "deopt": return [event.materialized, event.reason, event.frames[0].method, event.frames[0].bci];
    case "violation": return [event.step, event.rule satisfies "no-gc" | "frame-overlap" | "uninterruptible"];
    case "truncated": return [event.limit];
    case "invalidate": return [event.compile, event.method];
    case "not-compiled": return [event.step, event.method, event.reason];
    case "class-load": return [event.loader_id, event.class, event.loader];
    case "loader": return [event.id, event.name];
    case "collection": return [event.bytes_before, event.major];
    case "warning": return [event.step, event.subject, event.message];
    case "handle-call": return [event.site_slots, event.target];
    default: return [0];
  }
}
