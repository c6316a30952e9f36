/**
 * Labels for the things in one run. A label is as short as it can be, and grows only by what tells it from another: a
 * method's parameters if it is overloaded, a class's loader if two loaders have defined it, a number if all else is alike.
 */
import { baseName } from "../store/program.ts";
import type { SourceMap, StackPicture, VmEvent } from "../vm.ts";
import {
  type CodePoint,
  calleeOf,
  className,
  fileAt,
  type MethodId,
  methodName,
  sourcePositionOf,
} from "./identity.ts";

const PRIMITIVES: Record<string, string> = {
  Z: "boolean",
  B: "byte",
  C: "char",
  S: "short",
  I: "int",
  J: "long",
  F: "float",
  D: "double",
  V: "void",
};

/** A hidden class, such as a lambda's, has a suffix after a slash. */
const withoutSuffix = (name: string): string => name.replace(/\/.*/, "");
const withoutPackage = (name: string): string => withoutSuffix(name).split(".").at(-1) ?? name;

/** `pkg.Outer$Inner` as `Inner`. Generated and anonymous classes keep their outer class. */
export function simpleName(name: string): string {
  const nested = withoutPackage(name);
  return /\$\$|\$\d/.test(nested) ? nested : nested.split("$").at(-1) || nested;
}

/** Things that share a name, each with its number among them. */
class Namesakes<T> {
  private readonly groups = new Map<string, Map<T, number>>();

  add(name: string, thing: T): void {
    const group = this.groups.get(name) ?? new Map<T, number>();
    this.groups.set(name, group.set(thing, group.get(thing) ?? group.size + 1));
  }

  of(name: string): T[] {
    return [...(this.groups.get(name)?.keys() ?? [])];
  }

  count(name: string): number {
    return this.groups.get(name)?.size ?? 0;
  }

  number(name: string, thing: T): number | undefined {
    return this.groups.get(name)?.get(thing);
  }
}

export class Names {
  sources: SourceMap[] = [];
  private readonly loaderNames = new Map<number, string>([[0, "boot"]]);
  private readonly loaders = new Namesakes<number>();
  private readonly threadNames = new Map<number, string>();
  private readonly threads = new Namesakes<number>();
  private readonly threadNumbers = new Map<number, number>();
  /** The loaders that have defined each class. */
  private readonly definers = new Namesakes<number>();
  private readonly ownClasses = new Namesakes<string>();
  private readonly hiddenClasses = new Namesakes<string>();
  private readonly descriptors = new Namesakes<string>();

  note(event: VmEvent): void {
    this.noteThread(event.thread_id, event.thread);
    if (event.kind === "loader") this.noteLoader(event.id, event.name);
    else if (event.kind === "compile" || event.kind === "not-compiled") this.noteMethod(event);
    else if (event.kind === "inline") this.noteMethod(calleeOf(event));
    else if (event.kind === "class-load") {
      const name = event.class;
      this.noteLoader(event.loader_id, event.loader);
      this.definers.add(name, event.loader_id);
      if (name.includes("/")) this.hiddenClasses.add(withoutPackage(name), name);
      else if (!event.jdk) this.ownClasses.add(simpleName(name), name);
      for (const [method, all] of Object.entries(event.overloads)) {
        for (const descriptor of all) this.descriptors.add(`${name}::${method}`, descriptor);
      }
    }
  }

  /** The library's classes were loaded before the run, so their overloads are learnt as they are met. */
  notePicture(picture: StackPicture | null): void {
    for (const activation of picture?.frames.flatMap((frame) => frame.activations) ?? []) {
      this.descriptors.add(activation.method, activation.descriptor);
    }
  }

  noteThread(id: number, name: string): void {
    this.threadNames.set(id, name);
    this.threads.add(name, id);
    this.threadNumbers.set(id, this.threadNumber(id));
  }

  private noteLoader(id: number, given: string): void {
    if (this.loaderNames.has(id)) return;
    // A loader without a name goes by its class.
    const name = this.definers.count(given) > 0 ? simpleName(given) : given;
    this.loaderNames.set(id, name);
    this.loaders.add(name, id);
  }

  noteMethod({ method, descriptor }: MethodId): void {
    this.descriptors.add(method, descriptor);
    // Those that the VM made while it booted have no event of their own.
    if (method.includes("/")) this.hiddenClasses.add(withoutPackage(className(method)), className(method));
  }

  loader(id: number): string {
    const name = this.loaderNames.get(id) ?? `loader ${id}`;
    const isShared = this.loaders.count(name) > (name === "boot" ? 0 : 1) && id !== 0;
    return isShared ? `${name} ${this.loaders.number(name, id)}` : name;
  }

  /** A thread can be renamed, so whoever knows its name at some moment gives that. */
  thread(id: number, name = this.threadNames.get(id) ?? ""): string {
    const isShared = this.threads.count(name) > (this.threads.number(name, id) ? 1 : 0);
    return name && !isShared ? name : `${name} (id ${id})`.trim();
  }

  /** Threads are counted from 0, as they first run. */
  threadNumber(id: number): number {
    return this.threadNumbers.get(id) ?? this.threadNumbers.size;
  }

  /** With a `loader`, that is named too if more than one has defined such a class. */
  class(name: string, loader?: number | null): string {
    return this.bareClass(name) + this.loaderOf(name, loader);
  }

  /** A spelling of a class that another run of the program would share, as a hidden class's own name is not. */
  portable(name: string): string {
    const number = this.hiddenClasses.number(withoutPackage(name), name);
    return name.includes("/") ? `${withoutSuffix(name)}#${number ?? ""}` : name;
  }

  /** `pkg.Outer$Inner::f` as `Inner.f`, or as `f` if it follows a method of the same class. */
  method(id: MethodId, follows?: MethodId): string {
    const [owner, name, parameters] = [className(id.method), methodName(id.method), this.parameters(id)];
    const loader = this.loaderOf(owner, id.loader_id);
    if (name === "<init>") return `new ${this.bareClass(owner)}${parameters}${loader}`;
    const isBeside = follows && className(follows.method) === owner && follows.loader_id === id.loader_id;
    return isBeside ? name + parameters : `${this.bareClass(owner)}.${name}${parameters}${loader}`;
  }

  /** `line 12` in a program's only source, and `Board.java:12` in any other. */
  line(point: CodePoint): string | undefined {
    const { path, line } = sourcePositionOf(point);
    if (!line) return undefined;
    const own = fileAt(this.sources, path);
    const file = own ? baseName(own) : point.source_file;
    return !file || (own && this.sources.length === 1) ? `line ${line}` : `${file}:${line}`;
  }

  /** A value as the VM prints it, with an object's class as a label. */
  value(text: string): string {
    return text.replace(/^\[*[^\s@"']+(?=@)/, (name) =>
      name.startsWith("[") ? this.type(name) : this.bareClass(name),
    );
  }

  private bareClass(name: string): string {
    const nested = withoutPackage(name);
    if (name.includes("/")) {
      const number = this.hiddenClasses.count(nested) > 1 && this.hiddenClasses.number(nested, name);
      return number ? `${nested}$${number}` : nested;
    }
    const alike = this.ownClasses.of(simpleName(name));
    if (alike.length === 1 && alike[0] === name) return simpleName(name);
    return alike.some((other) => other !== name && withoutPackage(other) === nested) ? name : nested;
  }

  private loaderOf(name: string, loader: number | null | undefined): string {
    return loader != null && this.definers.count(name) > 1 ? ` [${this.loader(loader)}]` : "";
  }

  /** One type of a descriptor. */
  private type(code: string): string {
    const element = code.replace(/^\[+/, "");
    const name = PRIMITIVES[element] ?? this.bareClass(element.slice(1, -1).replaceAll("/", "."));
    return name + "[]".repeat(code.length - element.length);
  }

  private parameters({ method, descriptor }: MethodId): string {
    const others = this.descriptors.of(method).filter((other) => other !== descriptor);
    if (others.length === 0) return "";
    const typesOf = (each: string) => each.match(/\[*(L[^;]*;|[A-Z])/g)?.map((code) => this.type(code)) ?? [];
    const short = (each: string) => `(${typesOf(each).slice(0, -1).join(", ")})`;
    // A bridge method differs only in what it returns.
    const long = (each: string) => `${short(each)}: ${typesOf(each).at(-1)}`;
    const spell = [short, long].find((way) => others.every((other) => way(other) !== way(descriptor)));
    return spell?.(descriptor) ?? descriptor;
  }
}
