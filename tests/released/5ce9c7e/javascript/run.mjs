// Every option of `run`, every setting, and every field of the result.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { run } from "siphon-jvm";

const java = (name) => readFileSync(new URL(`../java/${name}.java`, import.meta.url), "utf8");

const echo = `class Echo {
    public static void main(String[] args) throws Exception {
        System.out.print(args[0] + (char) System.in.read() + new java.io.FileInputStream("n.bin").read());
        System.err.print(System.getProperty("set") + System.getProperty("flag"));
        System.exit(3);
    }
}
class Other { public static void main(String[] args) {} }`;
const echoed = await run({
  files: { "Echo.java": echo, "n.bin": new Uint8Array([200]) },
  main: "Echo",
  arguments: ["a"],
  input: "b",
  flags: ["-Dflag=2"],
  signal: new AbortController().signal,
  assets: new URL("..", import.meta.resolve("siphon-jvm")),
  settings: {
    arch: "sparc", mode: "int", backend: "stepper", clock: "virtual", policy: "jikes", bugs: ["pragma-loader"],
    deopt_rule: "jdk8", properties: { set: "1" }, assertions: true, max_heap: 32 << 20, max_stack: 1 << 20,
    max_steps: 100_000_000, max_output: 1000, max_events: 1, compile_commands: ["exclude,Echo::main"],
    tuning: { MaxInlineSize: 10, UseCHA: 0 }, deoptimize_a_lot: false, scavenge_a_lot: false, verify_stack: true,
    logs: {
      print_compilation: false, print_inlining: false, print_ideal: false, trace_deoptimization: false,
      trace_method_handles: false, print_frame_layout: false, log_compilation: false, log_file: null,
    },
  },
});
assert.deepEqual([echoed.status, echoed.stdout, echoed.stderr, echoed.error], [3, "ab200", "12", null]);
assert.ok(echoed.cost > 0);
assert.deepEqual([echoed.events.at(-1).kind, echoed.events.at(-1).limit], ["truncated", 1]);

const story = (options) => run({ files: { "Story.java": java("Story") }, ...options });
const cents = ({ events }) => events.find((it) => it.kind === "inline" && it.callee === "Story$Coin::cents");
const has = ({ events }, kind) => events.some((it) => it.kind === kind);
const plain = await story();
assert.deepEqual([plain.status, plain.stdout, cents(plain).inlined], [0, "915001\n42\n", true]);
assert.ok(has(plain, "osr") && has(plain, "deopt"));
assert.equal(cents(await story({ flags: ["-XX:-Inline"] })).inlined, false);
assert.equal(cents(await story({ settings: { policy: "jikes" } })).reason, "within-limit");
assert.deepEqual(cents(await story({ flags: ["-XX:-UseCHA"] })).binding, { guard: "Story$Coin" });
assert.ok(!has(await story({ flags: ["-Xint"] }), "compile"));
assert.ok(!has(await story({ flags: ["-XX:-UseOnStackReplacement"] }), "osr"));
assert.match(cents(await story({ policy: java("EveryFact") })).message, /^Story::count 31/);

const failed = await story({ policy: java("Failing") });
assert.deepEqual([failed.status, /undecided/.test(failed.error)], [1, true]);
const limited = await story({ settings: { max_steps: 1000 } });
assert.deepEqual([limited.status, typeof limited.error], [124, "string"]);
assert.equal((await story({ flags: ["-XX:+NoSuchFlag"] })).status, 2);

const { status, diagnostics } = await run({ files: { "Broken.java": java("Broken") } });
const [{ severity, file, line, column, start, end, code, message, text }] = diagnostics;
assert.deepEqual([status, severity, file, line, column, start, end], [1, "error", "Broken.java", 1, 24, 23, 23]);
assert.ok(code === "compiler.err.illegal.start.of.expr" && text.includes(message));

await assert.rejects(story({ signal: AbortSignal.abort("stopped") }), (reason) => reason === "stopped");
await assert.rejects(story({ noSuchOption: true }));
console.log("all is as it was");
