/** Events in plain words. */
import type { EventOf, Status, Stop, VmEvent } from "../vm.ts";
import { type CodePoint, calleeOf, callerOf, className, methodName } from "./identity.ts";
import { type Names, simpleName } from "./names.ts";
import { slotNames } from "./terms.ts";

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function sentence(text: string): string {
  return text && text[0]?.toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

const NAME_IN_A_SENTENCE =
  /[\p{L}_][\p{L}\p{N}_$./]*::[\p{L}\p{N}_$<>]+|[\p{L}_][\p{L}\p{N}_.]*\$[\p{L}\p{N}_$]+(\/\w+)?/gu;

/** Some of the VM's own words, with their methods and classes spelt as the page spells them. */
export function respelt(text: string, names: Names): string {
  return text.replace(NAME_IN_A_SENTENCE, (name) => {
    if (!name.includes("::")) return names.class(name);
    const owner = names.class(className(name));
    return methodName(name) === "<init>" ? `new ${owner}` : `${owner}.${methodName(name)}`;
  });
}

/** The same, as a sentence. A name keeps its case, even at the start. */
export function plainly(text: string, names: Names): string {
  const spelt = respelt(text, names);
  return text.search(NAME_IN_A_SENTENCE) === 0 ? spelt.replace(/[^.!?]$/, "$&.") : sentence(spelt);
}

export function atLine(point: CodePoint, names: Names): string {
  const line = names.line(point);
  return line ? ` at ${line}` : "";
}

export function compilationName(event: EventOf<"compile">, names: Names): string {
  const entry = event.osr_bci === null ? "" : `OSR${atLine(event, names)}, `;
  return `${names.method(event)} (${entry}compilation ${event.id})`;
}

/** An address with no class before it, which might be taken for a number. */
export const bareAddress = (address: number): string => `0x${address.toString(16)}`;

function bytes(size: number): string {
  return size < 1 << 20 ? `${Math.round(size / 1024)} KB` : `${(size / (1 << 20)).toFixed(1)} MB`;
}

type Remark = EventOf<"remark">;

export const topicName = ({ topic }: Remark): string => topic.replace("-", " ");

/** What a remark is about, and what became of it: `The allocation of Point at line 12 was kept.` */
export function remarkTitle(remark: Remark, names: Names): string {
  const { topic, done, own } = remark;
  const made = remark.class?.replace(/^[^[]+/, (name) => ` of ${names.class(name, remark.class_loader_id)}`) ?? "";
  const isOwn = own?.site === remark.site;
  const where = isOwn
    ? atLine(remark, names)
    : ` in ${names.method(remark)}${own ? `, inlined${atLine(own, names)},` : ""}`;
  const [good, bad] = topic === "loop" ? ["unrolled", "not unrolled"] : ["removed", "kept"];
  const fate = !done ? bad : remark.reason === "unrolled" ? good : remark.reason === "hoisted" ? "moved" : "removed";
  return `The ${topicName(remark)}${remark.array ? ` of ${remark.array}` : made}${where} was ${fate}.`;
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
    case "remark":
      return event.done
        ? { glyph: "✓", name: "Optimised", tone: "inlined" }
        : { glyph: "✕", name: "Not optimised", tone: event.advice ? "compile" : "plain" };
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
export function explain(event: VmEvent, names: Names): [what: string, why: string] {
  switch (event.kind) {
    case "compile": {
      const method = names.method(event);
      const size = `${count(event.bytes + event.inlined_bytes, "byte")} of bytecode became ${count(event.operations, "IR operation")}.`;
      return event.osr_bci == null
        ? [`${method} was compiled after ${count(event.invocations, "call")}.`, size]
        : [`${method} was compiled for its loop${atLine(event, names)}.`, size];
    }
    case "inline": {
      const [callee, caller] = [names.method(calleeOf(event)), names.method(callerOf(event))];
      const what = `${callee} was ${event.inlined ? "" : "not "}inlined into ${caller}${atLine(callerOf(event), names)}.`;
      const ignored =
        event.pragma && !event.pragma.honoured ? `Its @${simpleName(event.pragma.name)} was ignored. ` : "";
      return [what, ignored + sentence(event.explanation)];
    }
    case "remark":
      return [remarkTitle(event, names), plainly(event.explanation, names)];
    case "osr":
      return [
        `${names.method(event)} moved into compiled code${atLine(event, names)}.`,
        "Its loop was hot, so its interpreter frame was replaced while it ran.",
      ];
    case "deopt": {
      const frames = event.frames.map((frame) => names.method(frame)).join(", ");
      const objects = event.materialized ? ` The VM materialised ${count(event.materialized, "removed object")}.` : "";
      const locks = event.relocked ? ` The VM took ${count(event.relocked, "lock")} that the code had left out.` : "";
      const what = `One compiled frame became ${count(event.frames.length, "interpreter frame")}: ${frames}.`;
      return [what, plainly(event.explanation, names) + objects + locks];
    }
    case "invalidate":
      return [`The compiled code of ${names.method(event)} was discarded.`, plainly(event.explanation, names)];
    case "not-compiled":
      return [
        `${event.osr_bci === null ? "" : "A loop of "}${names.method(event)} is hot, but stays in the interpreter.`,
        sentence(`That is because ${event.reason}`),
      ];
    case "class-load": {
      const supertypes = event.supertypes.filter((name) => name !== "java.lang.Object");
      const why = supertypes.length ? `It is a subtype of ${listed(supertypes.map((name) => names.class(name)))}.` : "";
      const name = event.class.includes("/") ? names.class(event.class) : event.class;
      return [`The ${names.loader(event.loader_id)} loader defined ${name}.`, why];
    }
    case "loader":
      return [`The class loader ${names.loader(event.id)} appeared.`, ""];
    case "collection":
      return [
        `The collector moved what was alive in the ${event.major ? "whole heap" : "young generation"}.`,
        `The heap went from ${bytes(event.bytes_before)} to ${bytes(event.bytes_after)}.`,
      ];
    case "violation":
      return [`The ${event.rule} rule was broken.`, plainly(slotNames(event.message), names)];
    case "warning":
      return [`${event.subject}:`, sentence(event.message)];
    case "truncated":
      return [`The record of events is full, at ${count(event.limit, "event")}.`, "The run went on unrecorded."];
    case "handle-call":
      return [plainly(`The linker ${event.linker} called ${event.target}`, names), ""];
  }
}

export function describeStop(
  { position, code, moment, ended }: Stop,
  names: Names,
  status?: Status,
): [what: string, why: string] {
  const when = `Step ${moment.step.toLocaleString("en")}`;
  const end = sentence(
    (status?.status === "halted" && status.detail.message.split("\n")[0]) || "The run goes no further",
  );
  if (!position) return [ended ? end : "The run has not reached Java code.", `${when}.`];
  const { activation } = position;
  const where = `${names.method(activation)}${atLine(activation, names)}`;
  if (ended) return [end, `${when}, in ${where}.`];
  const next = code?.instructions.find(({ bci }) => bci === activation.bci)?.brief;
  const tier = position.compile === null ? "in the interpreter" : `in the code of compilation ${position.compile}`;
  const doing = position.compile === null ? "Next is" : "The next operation comes from";
  return [
    `In ${where}.`,
    `${when}, ${tier}.${next ? ` ${doing} the bytecode at bci ${activation.bci}: ${next}.` : ""}`,
  ];
}

export function describeEnd(status: Status | undefined): string {
  if (status?.status === "exited") return status.detail === 0 ? "Finished" : `Exited with status ${status.detail}`;
  return status?.status === "halted" ? "Halted" : "Stopped";
}
