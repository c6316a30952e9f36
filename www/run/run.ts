/**
 * One run of a program: what it has produced so far, and the way to look at any moment of it.
 *
 *     compiling ─▶ running ─▶ ended
 *         │         │ ▲ ▲
 *         ▼         │ │ └─ waiting (for input)
 *       failed ◀────┘ └─── paused (at a breakpoint, or by Stop)
 */
import { batch, signal } from "@preact/signals";
import type { Program } from "../store/program.ts";
import type {
  Diagnostic,
  Goal,
  HotSpotComparison,
  Landmark,
  Listing,
  Progress,
  RunMoment,
  StackPicture,
  Status,
  Stop,
  ThreadDump,
  VmEvent,
} from "../vm.ts";
import { type Lease, type Machine, Superseded } from "../worker/machine.ts";
import type { Question } from "../worker/worker.ts";
import { build, type Compiled } from "./build.ts";
import { EventLog } from "./event-log.ts";
import { fileAt } from "./identity.ts";
import { extended, NOTHING_PRINTED } from "./transcript.ts";
import { count } from "./words.ts";

/** Fewer than the command line keeps, because the page holds them all as objects. */
const EVENTS_KEPT = 200_000;
/** A running program's news is shown no more often than this, so that drawing it leaves time for the user. */
const NEWS_MILLISECONDS = 200;

export type Phase = "compiling" | "running" | "waiting" | "paused" | "ended" | "failed";
/** Lines, by the path of their source. */
export type Breakpoints = Record<string, number[]>;
/** A line of input with its newline, or null for the end of the input. */
export type Typed = string | null;

export interface RunOptions {
  /** Input to give when the program asks for it. */
  typed?: Typed[];
  /** The cost at which to pause, once. */
  until?: number;
}

export class Run {
  readonly phase = signal<Phase>("compiling");
  /** How the program ended, once it has. */
  readonly status = signal<Status | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly policyError = signal<string | undefined>(undefined);
  readonly notice = signal<string | undefined>(undefined);
  readonly diagnostics = signal<Diagnostic[]>([]);
  readonly built = signal<Compiled | undefined>(undefined);
  readonly cost = signal(0);
  readonly transcript = signal(NOTHING_PRINTED);
  readonly atBreakpoint = signal(false);
  /** Whether the program has asked for input, and may ask again. */
  readonly takesInput = signal(false);
  readonly log = new EventLog();
  /** All that has been typed. The program is given one line each time that it asks, as a terminal would do it. */
  readonly typed: Typed[];
  /** Asked before each slice, so that a breakpoint can be set while the program runs. */
  breakpoints: () => Breakpoints = () => ({});

  private readonly call: Lease;
  private linesGiven = 0;
  private until: number;
  private isWanted = true;
  private news: Progress[] = [];
  private abandon: ((reason: Error) => void) | undefined;
  private going: Promise<void> | undefined;

  constructor(
    readonly program: Program,
    machine: Machine,
    { typed = [], until = Infinity }: RunOptions = {},
  ) {
    this.call = machine.lease();
    this.typed = [...typed];
    this.until = until;
  }

  /** Builds the program and runs it until it comes to rest. */
  begin(): Promise<void> {
    return this.go(async () => {
      const { settings, flags, input } = this.program;
      const { classes, main_class, policy_class } = await this.compile();
      await this.call((api) =>
        api.start(classes, {
          settings: { max_events: EVENTS_KEPT, ...settings },
          flags: flags ?? "",
          main_class,
          policy_class,
          arguments: this.program.arguments ?? [],
        }),
      );
      if (input) await this.call((api) => api.type(input));
      if (input !== undefined) await this.call((api) => api.endInput());
    });
  }

  /** Goes on until it comes to rest again: from `goal`, or else from the furthest moment so far. */
  async resume(goal?: Goal, until = Infinity): Promise<void> {
    this.phase.value = "running";
    // The slice that was under way at a Stop may not be over.
    await this.going;
    if (this.phase.value !== "running") return;
    [this.isWanted, this.until] = [true, until];
    return this.go(async () => goal && this.call((api) => api.rewind(goal)));
  }

  async rest(): Promise<void> {
    await this.going;
  }

  stop(): void {
    this.isWanted = false;
    if (this.phase.value === "compiling") {
      this.fail(new Error("Stopped before the program had begun."));
      this.abandon?.(new Superseded());
    } else if (this.isBusy() || this.phase.value === "waiting") {
      this.phase.value = "paused";
    }
  }

  isBusy(): boolean {
    return this.phase.value === "compiling" || this.phase.value === "running";
  }

  travel(...goals: Goal[]): Promise<Stop> {
    return this.call(async (api) => {
      const stop = await api.travel(goals);
      // Stepping past the furthest moment so far makes new output and events.
      this.news.push(await api.progress());
      this.publish();
      this.log.names.notePicture(stop.picture);
      return stop;
    });
  }

  async threadsAt(goal: Goal, thread: number): Promise<{ dump: ThreadDump; picture: StackPicture | null }> {
    const threads = await this.call((api) => api.threadsAt(goal, thread));
    this.log.names.notePicture(threads.picture);
    return threads;
  }

  /** Has the VM answer a question, about the moment `at` if it needs one. */
  ask<Answer>(question: Question, about?: unknown, at?: Goal): Promise<Answer> {
    return this.call((api) => api.ask(question, about, at) as Promise<Answer>);
  }

  /** A compilation in which a breakpoint on this line has no operation to stop at, if there is one. */
  compilationWithout = (path: string, line: number) => this.call((api) => api.compilationWithout(path, line));
  landmark = (anchor: Goal, moment: RunMoment): Promise<Landmark> => this.call((api) => api.landmark(anchor, moment));
  /** The name of the editor's file at a path within the root of the sources. */
  fileAt(path: string | undefined): string | undefined {
    return fileAt(this.built.value?.sources ?? [], path);
  }

  /** An event with its pictures, which the log leaves out. */
  event = (index: number): Promise<VmEvent> => this.call<VmEvent>((api) => api.event(index));
  /** The code of the compilation whose event this is. */
  listing = (index: number): Promise<Listing> => this.call((api) => api.listing(index));
  compareWithHotSpot = (log: File): Promise<HotSpotComparison> => this.call((api) => api.compareWithHotSpot(log));
  /** The flags with which `java` writes a log of this program. */
  hotspotFlags = (): Promise<string[]> => this.call((api) => api.hotspotFlags());
  trace = (): Promise<string> => this.call((api) => api.trace());

  private async compile(): Promise<Compiled> {
    // javac goes on if the run is stopped, so that it is warm for the next.
    const built = await new Promise<Compiled>((resolve, reject) => {
      this.abandon = reject;
      build(this.program).then(resolve, reject);
    });
    this.diagnostics.value = built.diagnostics;
    const errors = built.diagnostics.filter(({ severity }) => severity === "error").length;
    if (errors > 0) throw new Error(`javac found ${count(errors, "error")}.`);
    if (built.error !== null) throw new Error(built.error.replace("--main", "Settings › Main class"));
    this.log.names.sources = built.sources;
    this.built.value = built;
    return built;
  }

  private go(prepare: () => Promise<unknown>): Promise<void> {
    this.going ??= prepare()
      .then(() => this.advance())
      .catch((error) => this.fail(error))
      .finally(() => {
        this.going = undefined;
      });
    return this.going;
  }

  private async advance(): Promise<void> {
    if (!this.isWanted) return;
    this.phase.value = "running";
    for (let shown = performance.now(); this.isWanted; ) {
      const breakpoints = this.breakpoints();
      const progress = await this.call((api) => api.advance(breakpoints));
      this.news.push(progress);
      const next = await this.phaseAfter(progress);
      if (next === "running" && this.isWanted && performance.now() < shown + NEWS_MILLISECONDS) continue;
      batch(() => {
        this.publish();
        this.atBreakpoint.value = progress.at_breakpoint;
        if (this.isWanted || next === "ended") this.phase.value = next;
      });
      if (next !== "running") return;
      shown = performance.now();
    }
  }

  private async phaseAfter({ status: { status }, at_breakpoint, cost, output }: Progress): Promise<Phase> {
    if (at_breakpoint) return "paused";
    if (status === "exited" || status === "halted") return "ended";
    if (status !== "need-input") return cost >= this.until ? "paused" : "running";
    const line = this.typed[this.linesGiven];
    this.takesInput.value = line !== null;
    if (line === undefined) return "waiting";
    this.linesGiven++;
    if (line !== null) output.push({ stream: "in", text: line });
    await this.call((api) => (line === null ? api.endInput() : api.type(line)));
    return "running";
  }

  private publish(): void {
    const news = this.news.splice(0);
    batch(() => {
      for (const { status, cost, events, turns, notice, policy_error } of news) {
        this.cost.value = Math.max(cost, this.cost.value);
        if (status.status === "exited" || status.status === "halted") this.status.value = status;
        this.notice.value = notice ?? undefined;
        this.policyError.value ??= policy_error ?? undefined;
        this.log.add(events, turns);
      }
      const printed = news.flatMap(({ output }) => output);
      this.transcript.value = extended(this.transcript.value, printed);
    });
  }

  private fail(error: unknown): void {
    if (error instanceof Superseded && this.phase.value === "failed") return;
    this.publish();
    this.error.value = error instanceof Superseded ? "Stopped." : messageOf(error);
    this.phase.value = "failed";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
