/** What makes two things the same. Everything on the page is found by these, and never by the label that it shows. */
import type { EventOf, SourceMap, VmEvent } from "../vm.ts";

/** `method` is spelt `pkg.Class::name`. */
export interface MethodId {
  method: string;
  descriptor: string;
  loader_id: number;
}

/** A method, and perhaps a point in it. */
export interface CodePoint extends MethodId {
  bci?: number | null;
  source_file?: string | null;
  line?: number | null;
}

/** What the panes light together: a line of a source file and, if it is known, one bytecode on it. */
export interface SourcePosition {
  /** The file within the root of the sources, `game/Board.java`, as source maps and breakpoints name it. */
  path: string | undefined;
  line: number | undefined;
  bytecode?: string;
}

export function methodName(method: string): string {
  return method.slice(method.lastIndexOf("::") + 2);
}

export function className(method: string): string {
  return method.slice(0, method.lastIndexOf("::"));
}

export function methodKey({ method, descriptor, loader_id }: MethodId): string {
  return `${loader_id} ${method}${descriptor}`;
}

export function classKey(name: string, loader: number): string {
  return `${loader} ${name}`;
}

export function calleeOf(site: EventOf<"inline">): CodePoint {
  const { callee, callee_descriptor, callee_loader_id, callee_source_file } = site;
  return {
    method: callee,
    descriptor: callee_descriptor,
    loader_id: callee_loader_id,
    source_file: callee_source_file,
  };
}

export function callerOf(site: EventOf<"inline">): CodePoint {
  const { caller, caller_descriptor, caller_loader_id, bci, source_file, line } = site;
  return { method: caller, descriptor: caller_descriptor, loader_id: caller_loader_id, bci, source_file, line };
}

export function sourcePositionOf(point: CodePoint): SourcePosition {
  const folders = className(point.method).split(".").slice(0, -1);
  return {
    path: point.source_file ? [...folders, point.source_file].join("/") : undefined,
    line: point.line ?? undefined,
    bytecode: point.bci == null ? undefined : `${methodKey(point)}@${point.bci}`,
  };
}

/** The name of the editor's file at a path. Source maps know this, whatever the file and its classes are called. */
export function fileAt(sources: SourceMap[], path: string | undefined): string | undefined {
  return sources.find((source) => source.path === path)?.name;
}

/** Where in the code an event happened. */
export function pointOf(event: VmEvent | undefined): CodePoint | undefined {
  switch (event?.kind) {
    case "compile":
      return { ...event, bci: event.osr_bci ?? 0 };
    case "inline":
      return callerOf(event);
    case "remark":
      return event.own ?? event;
    case "osr":
      return event;
    case "deopt":
      return event.frames.findLast(({ jdk }) => !jdk) ?? event.frames.at(-1);
    default:
      return undefined;
  }
}
