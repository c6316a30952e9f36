/** A method's bytecode and its class's constant pool, as lines. */
import { sourcePositionOf } from "../run/identity.ts";
import { linesOf } from "../run/lines.ts";
import type { Run } from "../run/run.ts";
import { textOf } from "../store/program.ts";
import type { MethodListing, PoolEntry } from "../vm.ts";
import { CONSTANTS, explainBytecode } from "./bytecode-words.ts";
import type { Line } from "./line.ts";

/** Each run of bytecodes is headed by its line of source. `next` is the bci at which the run stands. */
export function bytecodeLines(run: Run, method: MethodListing, next: number | undefined): Line[] {
  const file = run.fileAt(sourcePositionOf(method).path);
  const source = file === undefined ? undefined : linesOf(textOf(run.program, file) ?? "");
  return method.instructions.flatMap((instruction, index): Line[] => {
    const { bci, line, brief, constant } = instruction;
    const place = sourcePositionOf({ ...method, bci, line });
    const code: Line = {
      words: [`${String(bci).padStart(3)} ${brief}`],
      place,
      next: bci === next,
      constants: constant === null ? undefined : [constant],
      explain: () => explainBytecode(instruction),
    };
    if (!line || line === method.instructions[index - 1]?.line) return [code];
    const quoted = source ? `${line}: ${source[line - 1]?.trim() ?? ""}` : run.log.names.line({ ...method, line });
    return [{ words: [quoted ?? ""], kind: "source", place: { ...place, bytecode: undefined } }, code];
  });
}

export function handlerLines({ handlers }: MethodListing): Line[] {
  const rows = handlers.map(({ start, end, target, class: caught }): Line => {
    const thrown = caught ? `an instance of ${caught}` : "anything";
    return {
      words: [`${start} to ${end}: ${caught ?? "any"} → ${target}`],
      explain: () =>
        `If a bytecode from bci ${start} up to, but not including, bci ${end} throws ${thrown}, the operand stack is emptied, the exception is pushed, and control goes to bci ${target}. The first row that fits wins.`,
    };
  });
  return rows.length > 0 ? [{ words: ["Exception table"], kind: "method" }, ...rows] : [];
}

export function poolLines(pool: PoolEntry[]): Line[] {
  return pool.map(({ index, tag, text, refers_to }) => ({
    words: [`${String(index).padStart(3)} ${tag} ${text}`],
    state: refers_to.length > 0 ? [` → ${refers_to.join(", ")}`] : undefined,
    constants: [index, ...refers_to],
    explain: () => `Entry ${index} of the constant pool. ${CONSTANTS[tag]}`,
  }));
}
