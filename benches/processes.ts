// The VMs that are compared, and running one of them in the benchmarks' folder.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "..");
export const folder = join(root, "target", "bench");
export const jlex = "/usr/share/java/JLex.jar";
export const arches = ["ppc64", "sparc"] as const;
export type Arch = (typeof arches)[number];
export type Command = readonly string[];

const classPath = ["classes", ...(existsSync(jlex) ? [jlex] : [])].join(delimiter);
const bin: string = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.siphon;

export function hotSpot(flags: Command, main: string, ...args: string[]): Command {
  return ["java", ...flags, "-cp", classPath, main, ...args];
}

export function siphon(arch: Arch, ...args: string[]): Command {
  const clock = args.includes("--clock") ? [] : ["--clock", "real"];
  return [process.execPath, join(root, bin), "run", "--arch", arch, ...clock, ...args];
}

export function siphonOnClasses(arch: Arch, flags: Command, main: string, ...args: string[]): Command {
  return siphon(arch, ...flags, "-cp", classPath, "--main", main, "classes", "--", ...args);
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
  const sources = (part: string) => files(part).map((name) => join(import.meta.dirname, part, name));
  run(["javac", "-g", "-d", "classes", ...sources("workloads"), ...sources("prices")]);
  if (!existsSync(join(folder, "platform"))) {
    const image = join(process.env.JAVA_HOME ?? "", "lib", "modules");
    run(["jimage", "extract", "--dir", ".", "--include", "regex:/java.base/java/.*", image]);
    renameSync(join(folder, "java.base"), join(folder, "platform"));
  }
}
