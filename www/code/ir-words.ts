/** What each line of IR means. The keys are the VM's types, so none can be missing. */
import type { Names } from "../run/names.ts";
import { atLine, count, listed } from "../run/words.ts";
import type { IrEntry, IrHistory, IrOperation, IrPass, IrRow, TrapAction, TrapReason } from "../vm.ts";
import { BYTES, CALLEE } from "./bytecode-words.ts";
import { spell, valuesIn } from "./line.ts";

const OPERATIONS: Record<IrOperation, string> = {
  "entry-block":
    "The block where this code starts. Its parameters are the method's arguments or, after OSR, the loop's live locals.",
  "loop-header":
    "The header of a loop: every turn starts here. Its parameters, which textbooks write as phi functions, are the values that change from turn to turn.",
  block:
    "A basic block: operations that run in order from the top. Any parameters, which textbooks write as phi functions, get their values from the jump that leads here.",
  negate: "Changes the sign of a number.",
  convert: "Converts a number to the type after the dot, as a cast does.",
  reinterpret: "Reads the same bits as the type after the dot, as Float.floatToIntBits does.",
  tobyte: "Keeps the low 8 bits of an int, with their sign, as (byte) does.",
  tochar: "Keeps the low 16 bits of an int, as (char) does.",
  toshort: "Keeps the low 16 bits of an int, with their sign, as (short) does.",
  abs: "Takes the absolute value: Math.abs as one operation.",
  sqrt: "Takes the square root: Math.sqrt as one operation.",
  floor: "Rounds down: Math.floor as one operation.",
  ceil: "Rounds up: Math.ceil as one operation.",
  rint: "Rounds to the nearest whole number: Math.rint as one operation.",
  leadingzeros: "Counts the zero bits above the highest one bit.",
  trailingzeros: "Counts the zero bits below the lowest one bit.",
  bitcount: "Counts the one bits.",
  add: "Adds two numbers.",
  sub: "Subtracts the second number from the first.",
  mul: "Multiplies two numbers.",
  div: "Divides the first number by the second. An integer divisor is already known not to be zero.",
  rem: "Takes the remainder (%) of the first number by the second. An integer divisor is already known not to be zero.",
  and: "Takes the bitwise and (&) of two numbers.",
  or: "Takes the bitwise or (|) of two numbers.",
  xor: "Takes the bitwise exclusive or (^) of two numbers.",
  shl: "Shifts left (<<), which multiplies by a power of two.",
  shr: "Shifts right, keeping the sign (>>).",
  ushr: "Shifts right, with zeros coming in (>>>).",
  min: "Takes the smaller of two numbers: Math.min as one operation.",
  max: "Takes the larger of two numbers: Math.max as one operation.",
  compare: "Gives 1 if the comparison holds and 0 if not, without branching.",
  select: "Chooses one of two values by a comparison, as ?: does, but without branching.",
  "load-field": "Reads a field of an object. It checks nothing itself: “needs” names any tests that make it safe.",
  "load-element": "Reads an element of an array. It checks nothing itself: “needs” names any tests that make it safe.",
  "load-static": "Reads a static field.",
  "load-class": "Reads an object's class from its header, so that the class can be tested.",
  "load-length": "Reads an array's length from its header.",
  "load-word": "Reads memory at a fixed offset from an address, such as a word of the VM's record of a class.",
  "store-field": "Writes a field of an object. It checks nothing itself: “needs” names any tests that make it safe.",
  "store-element":
    "Writes an element of an array. It checks nothing itself: “needs” names any tests that make it safe.",
  "store-static": "Writes a static field.",
  "store-word": "Writes memory at a fixed offset from an address.",
  "is-subtype":
    "Gives 1 if the first class is the second or a subtype of it, and 0 if not, as casts and instanceof need.",
  new: "Allocates an object on the heap, with every field zero.",
  "new-array": "Allocates an array of this length on the heap, with every element zero or null.",
  "new-multi-array": "Allocates nested arrays of these lengths on the heap.",
  lock: "Takes an object's lock, as synchronized does, and waits if another thread has it.",
  unlock: "Releases an object's lock.",
  guard: "A guard: compiled code goes on only if the test holds, and otherwise deoptimises.",
  "access-poll": "A safepoint just before a load or a store, where a seeded schedule may switch threads.",
  poll: "A safepoint poll, where the VM may stop this thread to run another or to collect garbage.",
  "direct-call": "Calls a method that is known at compile time, and that was not inlined.",
  "virtual-call": "A virtual call: it finds the method in the vtable of the receiver's class, and calls it.",
  "interface-call": "An interface call: it searches the itable of the receiver's class for the method, and calls it.",
  "handle-call": "Calls the method that a method handle names, which is not known at compile time.",
  raise: "Has the VM make and throw this exception. The check has failed too often to be left to the interpreter.",
  caught: "The exception that the call before this block has thrown.",
  jump: "Goes on to another block. Any values in brackets become that block's parameters.",
  branch: "Goes to the first block if the test holds, and to the second if not.",
  switch: "Goes to the block that is listed for the value, or else to the default.",
  catch: "Goes to the first block if the call above returns, and to the second if it throws.",
  return: "Leaves the compiled code, and hands any result to the caller.",
  throw: "Throws an exception out of the compiled code, to the caller.",
  deoptimize: "A trap: what follows was not compiled, so getting here always deoptimises.",
  unreachable: "Control never gets here: the call above always throws.",
};

const FURTHER_COSTS: Partial<Record<IrOperation, string>> = {
  "direct-call": CALLEE,
  "virtual-call": CALLEE,
  "interface-call": CALLEE,
  "handle-call": CALLEE,
  raise: ", plus making the exception",
  deoptimize: ", plus the deoptimisation",
  new: BYTES,
  "new-array": BYTES,
  "new-multi-array": BYTES,
};

/** Each finishes the sentence "The speculation is that". */
const SPECULATIONS: Record<TrapReason, string> = {
  null_check: "the reference is not null",
  div0_check: "the divisor is not zero",
  range_check: "an array's index or length is in range (<u compares without sign, so a negative index fails too)",
  array_check: "the array may hold the object that is stored in it",
  class_check: "the object is of the expected class",
  bimorphic_or_optimized_type_check: "the receiver is of one of the two classes that the profile has seen",
  unstable_if: "the branch never goes a way that the profile has not seen it go",
  unreached: "code that has never run will not run now",
  unloaded: "code that needs something not yet loaded or linked will not run",
  uninitialized: "code that needs a class not yet initialised will not run",
  predicate: "one test before the loop can stand for a test on each turn",
  constraint: "the compiler's assumptions still hold",
  unhandled: "a rare case, which the compiler leaves to the interpreter, does not arise",
};

const AFTERWARDS: Record<TrapAction, string> = {
  none: "this code is kept",
  maybe_recompile: "this code is discarded if that keeps happening",
  reinterpret: "this code is discarded",
  make_not_entrant: "this code is discarded",
  make_not_compilable: "this code is discarded for good",
};

/** One pass of a compilation, and what it takes to put it in words. */
export interface Reading {
  ir: IrHistory;
  pass: IrPass;
  names: Names;
}

export function entryOf(ir: IrHistory, index: number): IrEntry {
  return ir.entries[index] as IrEntry;
}

function exit({ trap, state }: IrEntry, { ir, names }: Reading): string {
  const resumed = ir.origins[state?.frames[0] ?? -1];
  if (!trap || !state || !resumed) return "";
  const where = `in ${names.method(resumed)}${atLine(resumed, names)}`;
  const frames = state.frames.length > 1 ? `, with ${state.frames.length} frames rebuilt` : "";
  return `The speculation is that ${SPECULATIONS[trap.reason]}. If it fails, the interpreter goes on ${where}${frames}, and ${AFTERWARDS[trap.action]}.`;
}

function change({ change, was, moved_from, entry }: IrRow, { ir }: Reading): string {
  const before = was === undefined || was === null ? "" : ` It was “${spell(entryOf(ir, was).code)}”.`;
  switch (change) {
    case "added":
      return "This pass added it.";
    case "removed":
      return "This pass removed it.";
    case "moved":
      return `This pass moved it here from b${moved_from}.${before}`;
    case "new-state":
      return "This pass changed only its frame state.";
    case "changed":
      return entryOf(ir, entry).steps.length > 0 ? "Lowering spelt out its steps." : `This pass changed it.${before}`;
    default:
      return "";
  }
}

export function isHeading(entry: IrEntry): boolean {
  return entry.node === null && entry.ends_block === null;
}

export function explainRow(row: IrRow, reading: Reading): string {
  const entry = entryOf(reading.ir, row.entry);
  const block = isHeading(entry) && reading.pass.blocks.find(({ id }) => id === row.block);
  const price = isHeading(entry)
    ? block && `Price of the whole block: ${count(block.price, "step")}.`
    : `Price: ${count(entry.price, "step")}${FURTHER_COSTS[entry.operation] ?? ""}.`;
  const parts = [
    OPERATIONS[entry.operation],
    entry.is_volatile && "It is volatile, so no other access may be moved across it.",
    price,
    change(row, reading),
    exit(entry, reading),
  ];
  return parts.filter(Boolean).join(" ");
}

export function explainValue(value: number, { ir, pass }: Reading): string {
  const entries = (rows: IrRow[]) => rows.map((row) => entryOf(ir, row.entry));
  const defines = (entry: IrEntry) => entry.defines.some((it) => it.value === value);
  const present = entries(pass.rows.filter(({ change }) => change !== "removed"));
  const definition = present.find(defines);
  const states = present.filter(({ state }) => state && valuesIn(state.code).includes(value)).length;
  if (!definition) {
    return states > 0
      ? `v${value} is an object whose allocation was removed. Only frame states name it, so that a deoptimisation can make it.`
      : `v${value} is no longer in the code after this pass.`;
  }
  const readers = present.filter(({ inputs }) => inputs.includes(value)).length;
  if (definition.operation === "guard") {
    return `v${value} is a guard, and has no value. An operation that “needs” it is safe only after that test.`;
  }
  const variable = definition.defines.find((it) => it.value === value)?.variable;
  const sort = isHeading(definition) ? "a block parameter of" : "defined once, by";
  const uses = [
    readers > 0 && `read by ${count(readers, "operation")}`,
    states > 0 && `kept in ${count(states, "frame state")}`,
  ].filter((it) => it !== false);
  const subject = variable ? `v${value}, a value of the variable ${variable},` : `v${value}`;
  return `${subject} is ${sort} “${spell(definition.code)}”. ${uses.length > 0 ? `It is ${listed(uses)}.` : "Nothing reads it."}`;
}

/** How many of these rows a pass added, changed (or moved) and removed. */
export function tally(rows: IrRow[]): [added: number, changed: number, removed: number] {
  const all = rows.filter(({ change }) => change);
  const [added, removed] = ["added", "removed"].map((it) => all.filter(({ change }) => change === it).length);
  return [added ?? 0, all.length - (added ?? 0) - (removed ?? 0), removed ?? 0];
}

/** `+2 ~1 −5` */
export function shortTally(rows: IrRow[]): string {
  return tally(rows)
    .flatMap((number, index) => (number > 0 ? `${"+~−"[index]}${number}` : []))
    .join(" ");
}

export function describePass({ ir, pass }: Reading): string {
  if (pass === ir.passes[0]) return "This is the IR as it was built from the bytecode, with calls inlined.";
  if (pass === ir.passes.at(-2)) return "Each value now has a register or a spill slot, which is written after its @.";
  if (pass === ir.passes.at(-1)) return "This is the finished code. Choose an earlier pass to see what it did.";
  const verbs = ["added (+)", "changed (~) or moved (↑)", "removed (−)"];
  const done = tally(pass.rows).flatMap((lines, index) => (lines > 0 ? `${verbs[index]} ${count(lines, "line")}` : []));
  return `This pass, ${pass.name}, ${done.length > 0 ? listed(done) : "changed nothing"}.`;
}
