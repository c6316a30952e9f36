/** One run of a program: what it has produced so far, and the way to look at any moment of it. */
import { batch, signal } from "@preact/signals";
import type { Program } from "../store/program.ts";
import type { Diagnostic, Goal, Listing, OutputText, Progress, RunRequest, Status, Stop, VmEvent } from "../vm.ts";
import { type Lease, type Machine, Superseded } from "../worker/machine.ts";
import { build, type Compiled, javac } from "./build.ts";
import { Story } from "./story.ts";
import { count } from "./words.ts";

/** The page keeps this many characters of output, the newest ones. */
const OUTPUT_KEPT = 100_000;
/** Fewer than the command line keeps, because the page holds them all as objects. */
const EVENTS_KEPT = 200_000;

export type Phase = "compiling" | "running" | "waiting" | "paused" | "ended" | "failed";

export class Run {
  readonly phase = signal<Phase>("compiling");
  readonly status = signal<Status | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly notice = signal<string | undefined>(undefined);
  readonly diagnostics = signal<Diagnostic[]>([]);
  readonly cost = signal(0);
  readonly output = signal<OutputText[]>([]);
  readonly outputDropped = signal(0);
  readonly story = new Story();
  private readonly call: Lease;
  private wanted = true;
  private typed = "";
  private begun: Promise<unknown> | undefined;
  private advancing: Promise<boolean> | undefined;

  constructor(
    readonly program: Program,
    machine: Machine,
    /** The cost at which to pause by itself, once. */
    private until = Infinity,
  ) {
    this.call = machine.lease();
  }

  /** Builds the program and runs it. The answer is whether it stopped at a breakpoint. */
  begin(breakpoints: Record<string, number[]> = {}, input: "interactive" | "closed" = "interactive") {
    const begun = this.launch(breakpoints, input);
    this.begun = begun;
    return begun;
  }

  /** This run, once it has first come to rest. */
  async settled(): Promise<Run> {
    await this.begun;
    return this;
  }

  /** The program that repeats this run without anyone typing. */
  withInput(): Program {
    return this.typed ? { ...this.program, input: this.typed } : this.program;
  }

  private async launch(breakpoints: Record<string, number[]>, input: "interactive" | "closed") {
    try {
      const { settings, flags } = this.program;
      const built = await this.compile();
      const launch: RunRequest = {
        settings: { max_events: EVENTS_KEPT, ...settings },
        flags: flags?.split(/\s+/).filter(Boolean) ?? [],
        main_class: built.main_class,
        policy_class: built.policy_class,
        arguments: this.program.arguments ?? [],
      };
      await this.call((api) => api.start(built.classes, launch));
      const given = this.program.input;
      if (given) await this.call((api) => api.type(given));
      if (given !== undefined || input === "closed") await this.call((api) => api.endInput());
    } catch (error) {
      this.fail(error);
      return false;
    }
    return this.wanted && this.resume(breakpoints);
  }

  /** Goes on from the present moment, to a breakpoint or as far as the program goes. */
  resume(breakpoints: Record<string, number[]>): Promise<boolean> {
    this.wanted = true;
    this.phase.value = "running";
    this.advancing ??= this.advance(breakpoints).finally(() => {
      this.advancing = undefined;
    });
    return this.advancing;
  }

  stop(): void {
    this.wanted = false;
    if (this.phase.value === "compiling") {
      javac.release();
      this.fail(new Error("Stopped before the program had been compiled."));
    } else if (this.isBusy() || this.phase.value === "waiting") {
      this.phase.value = "paused";
    }
  }

  isBusy(): boolean {
    return this.phase.value === "compiling" || this.phase.value === "running";
  }

  /** Gives the program a line of input, or with none, the end of its input. */
  async type(line: string | undefined): Promise<void> {
    await this.call((api) => (line === undefined ? api.endInput() : api.type(line)));
    this.typed += line ?? "";
    if (line !== undefined) this.append([{ stream: "in", text: line }]);
  }

  async travel(...goals: Goal[]): Promise<Stop> {
    return this.call(async (api) => {
      const stop = await api.travel(goals);
      // Stepping past the furthest moment so far makes new output and events.
      this.take(await api.progress());
      return stop;
    });
  }

  /** Makes `goal` the moment that the run goes on from. */
  rewind = (goal: Goal): Promise<void> => this.call((api) => api.rewind(goal));

  /** An event with its pictures, which the story leaves out. */
  event = (index: number): Promise<VmEvent> => this.call<VmEvent>((api) => api.event(index));
  /** The code of the compilation whose event this is. */
  listing = (index: number): Promise<Listing> => this.call((api) => api.listing(index));
  trace = (): Promise<string> => this.call((api) => api.trace());

  private async compile(): Promise<Compiled> {
    const built = await build(this.program);
    this.diagnostics.value = built.diagnostics;
    const errors = built.diagnostics.filter(({ severity }) => severity === "error").length;
    if (errors > 0) throw new Error(`javac found ${count(errors, "error")}.`);
    if (built.error !== null) throw new Error(built.error);
    return built;
  }

  private async advance(breakpoints: Record<string, number[]>): Promise<boolean> {
    try {
      await this.call((api) => api.setBreakpoints(breakpoints));
      while (this.wanted) {
        const progress = await this.call((api) => api.advance());
        this.take(progress);
        const { status } = progress.status;
        if (progress.at_breakpoint) this.phase.value = "paused";
        else if (status === "need-input") this.phase.value = "waiting";
        else if (status === "exited" || status === "halted") this.phase.value = "ended";
        else if (progress.cost >= this.until) [this.until, this.phase.value] = [Infinity, "paused"];
        else continue;
        return progress.at_breakpoint;
      }
    } catch (error) {
      this.fail(error);
    }
    return false;
  }

  private take({ status, cost, events, output, notice }: Progress): void {
    batch(() => {
      this.cost.value = Math.max(cost, this.cost.value);
      if (status.status === "exited" || status.status === "halted") this.status.value = status;
      this.notice.value = notice ?? undefined;
      this.story.add(events);
      this.append(output);
    });
  }

  private append(pieces: OutputText[]): void {
    if (pieces.length === 0) return;
    const kept: OutputText[] = [];
    let room = OUTPUT_KEPT;
    for (const { stream, text } of [...this.output.value, ...pieces].reverse()) {
      const part = text.slice(Math.max(text.length - room, 0));
      room -= part.length;
      this.outputDropped.value += text.length - part.length;
      const last = kept.at(-1);
      if (last?.stream === stream) last.text = part + last.text;
      else if (part) kept.push({ stream, text: part });
    }
    this.output.value = kept.reverse();
  }

  private fail(error: unknown): void {
    if (error instanceof Superseded && this.phase.value === "failed") return;
    this.error.value = error instanceof Superseded ? "Stopped." : messageOf(error);
    this.phase.value = "failed";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
