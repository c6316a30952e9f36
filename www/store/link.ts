/** A link holds a program and a moment in its fragment, which no server sees: `#v2.` and deflated JSON in base64. */
import { strToU8, zlibSync } from "fflate";
import * as v from "valibot";
import { fromBase64, toBase64 } from "./base64.ts";
import { Program, ProgramFile } from "./program.ts";

const VERSION = 2;
const LARGEST_UNPACKED = 16 << 20;
/** Firefox opens no address of more than 1 MiB, and Chromium none of more than 2. */
const LONGEST_LINK = 1_000_000;

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Moment = v.object({ step: Count, operations: Count });
const Visit = v.object({ file: v.string(), line: Count, visits: Count });

/** An event, by what happened: the nth of its kind about the same methods or class, counted from 1. */
const EventName = v.object({ kind: v.string(), subject: v.string(), occurrence: Count });
export type EventName = v.InferOutput<typeof EventName>;

/** A moment, in words that hold in another run: an event and, for a pause, the way on from it or from the start. */
const Bookmark = v.object({
  event: v.optional(EventName),
  pause: v.optional(v.object({ ...Visit.entries, later: Moment })),
});
export type Bookmark = v.InferOutput<typeof Bookmark>;

const Shared = v.object({
  program: Program,
  title: v.optional(v.string()),
  moment: v.optional(Bookmark),
  /** How far a rebuild had been played. */
  stage: v.optional(Count),
  /** The thread whose stack was being looked at. */
  thread: v.optional(Count),
  /** The lines that were typed as the program ran. A null is the end of the input. */
  typed: v.optional(v.array(v.nullable(v.string()))),
  /** How far the run had gone, if it had not ended. */
  cost: v.optional(Count),
  pane: v.optional(v.string()),
  /** The name of what the Compare pane was set to. */
  comparedWith: v.optional(v.string()),
  /** The student's copy of an assignment. With no files in the program, the link is to its starter. */
  assignment: v.optional(ProgramFile),
  /** From a grader's report: what decided a check, as an event's position or a visit to a line, and the run's cost. */
  graded: v.optional(v.partial(v.object({ event: Count, visit: Visit, cost: Count }))),
  /** In version 1, the moment was a position in the trace or a step. */
  event: v.optional(Count),
  stop: v.optional(Moment),
});
export type Shared = v.InferOutput<typeof Shared>;

/** Returns nothing if the link would be too long to open. */
export function writeLink(shared: Shared): string | undefined {
  const json = strToU8(JSON.stringify(shared));
  const fragment = json.length > LARGEST_UNPACKED ? undefined : `#v${VERSION}.${toBase64(zlibSync(json))}`;
  return fragment && fragment.length <= LONGEST_LINK ? fragment : undefined;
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
