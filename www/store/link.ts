/** A link holds a program and a moment in its fragment, which no server sees: `#v1.` and deflated JSON in base64. */
import * as v from "valibot";
import { fromBase64, toBase64 } from "./base64.ts";
import { Program, ProgramFile } from "./program.ts";

const VERSION = 1;
const LARGEST_UNPACKED = 16 << 20;

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const Shared = v.object({
  program: Program,
  /** The position of the selected event in the run's trace. */
  event: v.optional(Count),
  /** Where the run was stopped, if it was being stepped through. */
  stop: v.optional(v.object({ step: Count, operations: Count })),
  /** How far the run had gone, if it was stopped before its end. */
  cost: v.optional(Count),
  pane: v.optional(v.string()),
  /** The student's copy of an assignment. */
  assignment: v.optional(ProgramFile),
});
export type Shared = v.InferOutput<typeof Shared>;

export function isLink(fragment: string): boolean {
  return /^#v\d/.test(fragment);
}

export async function writeLink(shared: Shared): Promise<string> {
  const packed = new Blob([JSON.stringify(shared)]).stream().pipeThrough(new CompressionStream("deflate"));
  return `#v${VERSION}.${toBase64(new Uint8Array(await new Response(packed).arrayBuffer()))}`;
}

export async function readLink(fragment: string): Promise<Shared> {
  const [, version, payload = ""] = /^#v(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new Error("This link was made by a newer Siphon than this one.");
  try {
    const unpacked = new Blob([fromBase64(payload)]).stream().pipeThrough(new DecompressionStream("deflate"));
    return v.parse(Shared, await new Response(unpacked.pipeThrough(atMost(LARGEST_UNPACKED))).json());
  } catch (cause) {
    throw new Error("This link is damaged: perhaps only part of it was copied.", { cause });
  }
}

function atMost(limit: number): TransformStream<Uint8Array, Uint8Array> {
  let seen = 0;
  return new TransformStream({
    transform(chunk, output) {
      seen += chunk.length;
      if (seen > limit) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
}
