/** An interpreted frame's operand stack and locals, as lines. */
import type { Names } from "../run/names.ts";
import type { MethodFrame, SlotValue } from "../vm.ts";
import type { Line } from "./line.ts";

const note = (text: string): Line => ({ words: [text], kind: "source" });
const isWide = ({ kind }: SlotValue) => kind === "long" || kind === "double";
const width = (slot: SlotValue) => (isWide(slot) ? ` A ${slot.kind} fills two slots.` : "");

function localLine(slot: SlotValue, names: Names): Line {
  const { variable, kind, value } = slot;
  const holds =
    value === null
      ? "Nothing reads it again, so a deoptimisation may not have restored it."
      : `It holds the ${kind} ${names.value(value)}.`;
  return {
    words: [`${String(slot.slot).padStart(2)} ${variable ?? kind} = ${value === null ? "(dead)" : names.value(value)}`],
    object: slot.object,
    explain: () =>
      `Local ${slot.slot}${variable ? ` is the variable ${variable}` : " has no name here"}. ${holds}${width(slot)}`,
  };
}

function operandLine(slot: SlotValue, isTop: boolean, names: Names): Line {
  const value = names.value(slot.value ?? "");
  const place = isTop ? "The top of the operand stack, which is popped first," : "This operand";
  return {
    words: [value],
    state: [` ${slot.kind}`],
    object: slot.object,
    explain: () => `${place} is the ${slot.kind} ${value}.${width(slot)}`,
  };
}

export function frameLines({ operands, locals }: MethodFrame, names: Names): Line[] {
  const stack = operands.toReversed().map((slot, index) => operandLine(slot, index === 0, names));
  return [
    { words: ["Operand stack, top first"], kind: "method" },
    ...(stack.length > 0 ? stack : [note("empty")]),
    { words: ["Locals"], kind: "method" },
    ...(locals.length > 0 ? locals.map((slot) => localLine(slot, names)) : [note("none")]),
  ];
}

export function describeFrame(frame: MethodFrame | null, name: string): string {
  if (!frame)
    return `${name} is not on the running thread's stack. Set a breakpoint in it, or step into it, to see its frame.`;
  if (frame.compile !== null) {
    return `Here ${name} runs as part of compilation ${frame.compile}. Compiled code has no operand stack or locals: Frames shows where its values are.`;
  }
  return frame.is_innermost ? "" : `It is waiting at bci ${frame.bci} for a call to return.`;
}
