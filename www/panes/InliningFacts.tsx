/** What lies behind a compilation, or behind one decision in it. */
import { reveal } from "../app/session.ts";
import type { Compilation, EventLog } from "../run/event-log.ts";
import { calleeOf, callerOf, classKey, methodKey } from "../run/identity.ts";
import { type Names, simpleName } from "../run/names.ts";
import { trapName } from "../run/terms.ts";
import { atLine, compilationName, count, plainly } from "../run/words.ts";
import type { CallShare, EventOf } from "../vm.ts";

const MOST_LISTED = 200;
const LOCK_REMOVALS = { elided: "lock elision", nested: "nested lock elimination", coarsened: "lock coarsening" };

export function CompilationFacts({ compilation, names }: { compilation: Compilation; names: Names }) {
  const { event, sites, invalidated } = compilation;
  const traps = Map.groupBy(event.traps, ({ reason }) => reason);
  const removed = event.removed_objects.map((it) => {
    const where = `${names.method(it)}${it.line ? `, line ${it.line}` : ""}`;
    return `The allocation of ${names.class(it.class, it.class_loader_id)} in ${where} (scalar replacement)`;
  });
  for (const [reason, locks] of Map.groupBy(event.removed_lock_sites, ({ reason }) => reason)) {
    removed.push(`${count(locks.length, "lock")} (${LOCK_REMOVALS[reason]})`);
  }
  return (
    <>
      <h3>This compilation</h3>
      <p>
        {`${sites.filter((site) => site.event.inlined).length} of ${count(sites.length, "call")} inlined, by the ${event.policy} policy.`}
        {sites.length > 0 && " Pick a call to see why."}
      </p>
      <List title="It assumes" items={event.assumptions.map((each) => plainly(each, names))} />
      <List title="It has traps for" items={[...traps].map(([reason, all]) => `${trapName(reason)} × ${all.length}`)} />
      <List title="It has removed" items={removed} />
      {invalidated && (
        <>
          <h3>Later</h3>
          <button type="button" class="link" onClick={() => reveal(invalidated.index)}>
            {plainly(`discarded: ${invalidated.event.explanation}`, names)}
          </button>
        </>
      )}
    </>
  );
}

function List({ title, items }: { title: string; items: string[] }) {
  if (items.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul>
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </>
  );
}

interface BarProps {
  name: string;
  value: number;
  most: number;
  unit?: string;
  over?: boolean;
}

function Bar({ name, value, most, unit = "", over }: BarProps) {
  return (
    <div class={over ? "bar over" : "bar"} style={{ "--share": `${(100 * value) / (most || 1)}%` }}>
      <span>{name}</span>
      <b>{value.toLocaleString("en", { maximumFractionDigits: unit ? 2 : 4 }) + unit}</b>
    </div>
  );
}

function Share({ count: calls, total, limit, limit_name }: CallShare) {
  const made = calls.toLocaleString("en");
  // A call in a loop is made many times for each call of its caller, which is no share of anything.
  if (calls > total) {
    return (
      <p>{`Made ${made} times in ${count(total, "call")} of its caller. ${limit_name} asks for ${limit} times a call.`}</p>
    );
  }
  return (
    <>
      <Bar name={`${made} of ${count(total, "call")}`} value={(100 * calls) / (total || 1)} most={100} unit="%" />
      <Bar name={limit_name} value={100 * limit} most={100} unit="%" />
    </>
  );
}

const INVOKEINTERFACE = 0xb9;

function describeBinding({ binding, guard_loader_id, opcode }: EventOf<"inline">, names: Names): string {
  if (typeof binding !== "string") {
    const test =
      opcode === INVOKEINTERFACE
        ? " The verifier takes interface types on trust, so the code may still test the receiver."
        : "";
    return "guard" in binding
      ? `A guard checks that the receiver is of class ${names.class(binding.guard, guard_loader_id)}.`
      : `The code rests on an assumption, and is discarded if a class ever breaks it. ${plainly(binding.assumption, names)}${test}`;
  }
  return {
    static: "The call can reach only this method.",
    "exact-type": "The compiler knows the receiver's class exactly.",
    "constant-handle": "The method handle is a constant, so its target is known.",
    dynamic: "The target is looked up at each call.",
  }[binding];
}

export function SiteFacts({ site, log }: { site: EventOf<"inline">; log: EventLog }) {
  const [{ compared, share, receivers, other_receivers, pragma }, { names }] = [site, log];
  const calls = receivers.reduce((sum, row) => sum + row.count, other_receivers);
  const most = Math.max(compared?.value ?? 0, compared?.limit ?? 0);
  return (
    <>
      {(compared || share) && <h3>Against the limit</h3>}
      {share && <Share {...share} />}
      {compared && (
        <>
          <Bar
            name={compared.quantity}
            value={compared.value}
            most={most}
            over={!site.inlined && compared.value > compared.limit}
          />
          <Bar name={compared.limit_name} value={compared.limit} most={most} />
        </>
      )}
      {pragma && (
        <>
          <h3>{`@${simpleName(pragma.name)}: ${pragma.honoured ? "honoured" : "ignored"}`}</h3>
          <dl class={pragma.honoured ? "" : "ignored"}>
            <dt>Method defined by</dt>
            <dd>{names.loader(site.callee_loader_id)}</dd>
            <dt>Annotation supplied by</dt>
            <dd>{names.loader(pragma.loader_id)}</dd>
          </dl>
        </>
      )}
      <h3>Target</h3>
      <p>{`${describeBinding(site, names)} The interpreter made this call ${count(site.count, "time")}.`}</p>
      {calls > 0 && <h3>Receivers seen</h3>}
      {receivers.map((row) => (
        <Bar
          key={classKey(row.class, row.loader_id)}
          name={names.class(row.class, row.loader_id)}
          value={row.count}
          most={calls}
        />
      ))}
      {other_receivers > 0 && <Bar name="other classes" value={other_receivers} most={calls} />}
      <h3>As PrintInlining logs it</h3>
      <p>
        <code>{site.message}</code>
      </p>
      <Everywhere site={site} log={log} />
    </>
  );
}

function Everywhere({ site, log }: { site: EventOf<"inline">; log: EventLog }) {
  const [callee, { names }] = [methodKey(calleeOf(site)), log];
  const all = [...log.compilations.values()].flatMap((compilation) =>
    compilation.sites
      .filter(({ event }) => methodKey(calleeOf(event)) === callee)
      .map((each) => ({ ...each, compilation })),
  );
  return (
    <>
      <h3>{`Everywhere ${names.method(calleeOf(site))} was considered`}</h3>
      <ul class="plain everywhere">
        {all.slice(0, MOST_LISTED).map(({ index, event, compilation }) => (
          <li key={index}>
            <button type="button" class="link" aria-current={event === site} onClick={() => reveal(index)}>
              <span class={event.inlined ? "text-inlined" : "text-refused"}>{event.inlined ? "✓" : "✕"}</span>{" "}
              {compilationName(compilation.event, names)}{" "}
              <small>{`called${atLine(callerOf(event), names)}, bci ${event.bci}, inlining depth ${event.depth}`}</small>
            </button>
          </li>
        ))}
      </ul>
      {all.length > MOST_LISTED && <p class="muted">{`And ${count(all.length - MOST_LISTED, "more place")}.`}</p>}
    </>
  );
}
