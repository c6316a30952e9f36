/** Events and names in plain words. */
import type { EventOf, Status, Stop, VmEvent } from "../vm.ts";

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** `pkg.Outer$Inner` as `Inner`. Generated and anonymous classes keep enough to be told apart. */
export function shortClass(name: string): string {
  const simple = name.replace(/\/.*/, "").split(".").at(-1) ?? name;
  return /\$\$|\$\d|\$[A-Z]+$|\$Holder$/.test(simple) ? simple : simple.split("$").at(-1) || simple;
}

export function methodName(method: string): string {
  return method.slice(method.lastIndexOf("::") + 2);
}

export function className(method: string): string {
  return method.slice(0, method.lastIndexOf("::"));
}

/** `pkg.Outer$Inner::f` as `Inner.f`. */
export function shortMethod(method: string): string {
  const [owner, name] = [shortClass(className(method)), methodName(method)];
  return name === "<init>" ? `new ${owner}` : `${owner}.${name}`;
}

const PRIMITIVES: Record<string, string> = {
  Z: "boolean",
  B: "byte",
  C: "char",
  S: "short",
  I: "int",
  J: "long",
  F: "float",
  D: "double",
};

/** A value as the VM prints it, without an object's package and outer classes. */
export function shortValue(value: string): string {
  return value.replace(/^(\[*)([^\s@]+)(?=@)/, (_, ranks: string, name: string) => {
    const element = ranks ? (PRIMITIVES[name] ?? name.slice(1, -1)) : name;
    return shortClass(element) + "[]".repeat(ranks.length);
  });
}

/** One of the VM's own sentences, with its methods and classes named as the page names them. */
export function plainly(text: string): string {
  const names = /[\p{L}_][\p{L}\p{N}_$./]*::[\p{L}\p{N}_$<>]+|[\p{L}_][\p{L}\p{N}_.]*\$[\p{L}\p{N}_$]+/gu;
  return sentence(text).replace(names, (name) => (name.includes("::") ? shortMethod(name) : shortClass(name)));
}

export function compilationName({ id, method, osr_bci, line }: EventOf<"compile">): string {
  const entry = osr_bci === null ? "" : ` (OSR${atLine(line)})`;
  return `#${id} ${shortMethod(method)}${entry}`;
}

function bytes(size: number): string {
  return size < 1 << 20 ? `${Math.round(size / 1024)} KB` : `${(size / (1 << 20)).toFixed(1)} MB`;
}

const atLine = (line: number | null) => (line ? ` at line ${line}` : "");

export function sentence(text: string): string {
  return text && text[0]?.toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

/** What kind of event it is, as a glyph and a word or two. The timeline draws the same shapes. */
export function badgeOf(event: VmEvent): { glyph: string; name: string; tone: string } {
  switch (event.kind) {
    case "compile":
      return { glyph: "■", name: "Compilation", tone: "compile" };
    case "inline":
      return event.inlined
        ? { glyph: "✓", name: "Inlined", tone: "inlined" }
        : { glyph: "✕", name: "Not inlined", tone: "refused" };
    case "osr":
      return { glyph: "▲", name: "OSR", tone: "osr" };
    case "deopt":
      return { glyph: "▼", name: "Deoptimisation", tone: "deopt" };
    case "invalidate":
      return { glyph: "✕", name: "Invalidation", tone: "refused" };
    case "not-compiled":
      return { glyph: "○", name: "Not compiled", tone: "refused" };
    case "class-load":
      return { glyph: "◆", name: "Class load", tone: "class" };
    case "loader":
      return { glyph: "◆", name: "Loader", tone: "class" };
    case "collection":
      return { glyph: "●", name: "Collection", tone: "plain" };
    case "violation":
      return { glyph: "!", name: "Violation", tone: "deopt" };
    case "warning":
      return { glyph: "!", name: "Warning", tone: "osr" };
    default:
      return { glyph: "●", name: "Note", tone: "plain" };
  }
}

/** What happened, in a line, and then why. */
export function explain(event: VmEvent): [what: string, why: string] {
  switch (event.kind) {
    case "compile": {
      const method = shortMethod(event.method);
      const size = `${count(event.bytes + event.inlined_bytes, "byte")} of bytecode became ${count(event.operations, "operation")}.`;
      return event.osr_bci == null
        ? [`${method} was compiled after ${count(event.invocations, "call")}.`, size]
        : [`${method} was compiled for its loop${atLine(event.line)}.`, size];
    }
    case "inline": {
      const [callee, caller] = [shortMethod(event.callee), shortMethod(event.caller)];
      const what = `${callee} was ${event.inlined ? "" : "not "}inlined into ${caller}${atLine(event.line)}.`;
      const ignored =
        event.pragma && !event.pragma.honoured ? `Its @${shortClass(event.pragma.name)} was ignored. ` : "";
      return [what, ignored + sentence(event.explanation)];
    }
    case "osr":
      return [
        `${shortMethod(event.method)} moved into compiled code${atLine(event.line)}.`,
        "Its loop was hot, so its interpreter frame was replaced while it ran.",
      ];
    case "deopt": {
      const frames = event.frames.map(({ method }) => shortMethod(method)).join(", ");
      const objects = event.materialized ? ` ${count(event.materialized, "object")} came back.` : "";
      const locks = event.relocked ? ` ${count(event.relocked, "lock")} came back.` : "";
      const what = `One compiled frame became ${count(event.frames.length, "interpreter frame")}: ${frames}.`;
      return [what, plainly(event.explanation) + objects + locks];
    }
    case "invalidate":
      return [`The compiled code of ${shortMethod(event.method)} was discarded.`, plainly(event.explanation)];
    case "not-compiled":
      return [
        `${event.osr_bci === null ? "" : "A loop of "}${shortMethod(event.method)} is hot, but stays in the interpreter.`,
        sentence(`That is because ${event.reason}`),
      ];
    case "class-load": {
      const supertypes = event.supertypes.filter((name) => name !== "java.lang.Object").map(shortClass);
      const why = supertypes.length ? `It is a subtype of ${supertypes.join(" and ")}.` : "";
      return [`The ${event.loader} loader defined ${event.class}.`, why];
    }
    case "loader":
      return [`The class loader ${event.name} appeared.`, ""];
    case "collection":
      return [
        `The collector moved what was alive in the ${event.major ? "whole heap" : "nursery"}.`,
        `The heap went from ${bytes(event.bytes_before)} to ${bytes(event.bytes_after)}.`,
      ];
    case "violation":
      return [`The ${event.rule} rule was broken.`, plainly(event.message)];
    case "warning":
      return [`${event.subject}:`, sentence(event.message)];
    case "truncated":
      return [`The record is full, at ${count(event.limit, "event")}.`, "The run went on unrecorded."];
    case "handle-call":
      return [`${event.linker} called ${shortMethod(event.target)}.`, ""];
  }
}

export function describeStop({ position, code, moment, ended }: Stop): [what: string, why: string] {
  const when = `Step ${moment.step.toLocaleString("en")}`;
  if (ended || !position)
    return [ended ? "The run goes no further." : "The run has not reached Java code.", `${when}.`];
  const { method, line, bci } = position.activation;
  const next = code?.instructions.find((each) => each.bci === bci)?.text;
  const tier = position.compile === null ? "in the interpreter" : `in the code of compilation #${position.compile}`;
  return [
    `In ${shortMethod(method)}${atLine(line)}.`,
    `${when}, ${tier}.${next ? ` Next is bytecode ${bci}: ${next}` : ""}`,
  ];
}

export function describeEnd(status: Status | undefined): string {
  if (status?.status === "exited") return status.detail === 0 ? "Finished" : `Exited with status ${status.detail}`;
  if (status?.status !== "halted") return "Stopped";
  return status.detail.kind === "limit" ? "Reached a limit" : "Halted";
}
