/** The run in which a link of version 1 names its moment: by a step, or by a position in the trace. */
import type { Program } from "./program.ts";

/** That release's prices, and none of the passes that it lacked. */
const TUNING = {
  UseVersion1Prices: 1,
  LoopUnrollLimit: 0,
  PartialPeelLoop: 0,
  LoopUnswitching: 0,
  RemoveEmptyLoops: 0,
  ReduceStrength: 0,
  ReduceAllocationMerges: 0,
  EliminateNestedLocks: 0,
};

export function asInFirstRelease(program: Program): Program {
  return { ...program, settings: { ...program.settings, tuning: { ...TUNING, ...program.settings.tuning } } };
}
