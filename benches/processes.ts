// The VMs that are compared, and running one of them in the benchmarks' folder.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "..");
export const folder = join(root, "target", "bench");
export const arches = ["ppc64", "sparc"] as const;
export type Arch = (typeof arches)[number];
export type Command = readonly string[];

/** The workloads that run other people's programs: the jar of each, and the Debian package that has it. */
const libraries: Record<string, { jar: string; debian: string }> = {
  Lexer: { jar: "/usr/share/java/JLex.jar", debian: "jlex" },
  Rhino: { jar: "/usr/share/java/rhino.jar", debian: "librhino-java" },
  Clojure: { jar: "/usr/share/java/clojure.jar", debian: "libclojure-java" },
  Ecj: { jar: "/usr/share/java/eclipse-jdt-core.jar", debian: "libeclipse-jdt-core-java" },
};

export function isAvailable(workload: string): boolean {
  const library = libraries[workload];
  return !library || existsSync(library.jar);
}

function classPath(...workloads: string[]): string {
  return ["classes", ...workloads.flatMap((name) => libraries[name]?.jar ?? [])].join(delimiter);
}

const bin: string = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.siphon;

export function hotSpot(flags: Command, main: string, ...args: string[]): Command {
  return ["java", ...flags, "-cp", classPath(...args), main, ...args];
}

export function siphon(arch: Arch, ...args: string[]): Command {
  const clock = args.includes("--clock") ? [] : ["--clock", "real"];
  return [process.execPath, join(root, bin), "run", "--arch", arch, ...clock, ...args];
}

export function siphonOnClasses(arch: Arch, flags: Command, main: string, ...args: string[]): Command {
  return siphon(arch, ...flags, "-cp", classPath(...args), "--main", main, "classes", "--", ...args);
}

export function grade(...args: string[]): Command {
  return [process.execPath, join(root, bin), "grade", ...args];
}

export function serve(): Command {
  return [process.execPath, join(root, bin), "serve", "--port", "0"];
}

export interface Finished {
  lines: string[];
  errors: string;
  milliseconds: number;
}

export function run([program = "", ...args]: Command): Finished {
  const start = performance.now();
  const result = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  const milliseconds = performance.now() - start;
  if (result.status !== 0) {
    throw new Error(`${[program, ...args].join(" ")} failed:\n${result.error ?? result.stderr}`);
  }
  return { lines: result.stdout.trim().split("\n"), errors: result.stderr, milliseconds };
}

/** Runs one of Siphon's commands, and has Node report the most memory that it held. */
export function runForMemory(command: Command): Finished & { megabytes: number } {
  const report = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';
  const finished = run(command.toSpliced(1, 0, "--import", report));
  return { ...finished, megabytes: Number(finished.errors.trim().split("\n").at(-1)) / 1024 };
}

/** Compiles the workloads once, so that every VM runs the same class files. */
export function prepare(): void {
  const files = (name: string) => readdirSync(join(import.meta.dirname, name));
  rmSync(join(folder, "classes"), { recursive: true, force: true });
  mkdirSync(join(folder, "out"), { recursive: true });
  for (const name of files("inputs")) copyFileSync(join(import.meta.dirname, "inputs", name), join(folder, name));
  for (const [name, { debian }] of Object.entries(libraries)) {
    if (!isAvailable(name)) console.error(`Skipping ${name}, which needs Debian's package ${debian}.`);
  }
  const sources = ["workloads", "cliffs", "prices"].flatMap((part) =>
    files(part)
      .filter((name) => isAvailable(name.replace(".java", "")))
      .map((name) => join(import.meta.dirname, part, name)),
  );
  run(["javac", "-g", "-d", "classes", "-cp", classPath(...Object.keys(libraries)), ...sources]);
  if (!existsSync(join(folder, "platform"))) {
    const image = join(process.env.JAVA_HOME ?? "", "lib", "modules");
    run(["jimage", "extract", "--dir", ".", "--include", "regex:/java.base/java/.*", image]);
    renameSync(join(folder, "java.base"), join(folder, "platform"));
  }
}
