import { useEffect } from "preact/hooks";
import type { Compilation, Story } from "../run/story.ts";
import { compilationName, count, plainly, shortClass, shortMethod } from "../run/words.ts";
import { ExportSvg } from "../shell/ExportSvg.tsx";
import { scrollTo, useWidth } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import { reveal, selectedCompilation, selectedEvent, selection, showJdk } from "../state.ts";
import type { EventOf } from "../vm.ts";
import { InliningTree } from "./InliningTree.tsx";

const MOST_LISTED = 500;

export function CompilationPicker({ story, current }: { story: Story; current: Compilation | undefined }) {
  const all = [...story.compilations.values()].filter((each) => each.own || showJdk.value);
  const start = Math.max(current ? all.indexOf(current) - MOST_LISTED / 2 : 0, 0);
  const listed = all.slice(start, start + MOST_LISTED);
  if (current && !listed.includes(current)) listed.unshift(current);
  return (
    <select
      aria-label="Compilation"
      value={current?.index}
      onChange={(event) => reveal(Number(event.currentTarget.value))}
    >
      {listed.map(({ index, event, invalidated }) => (
        <option
          key={index}
          value={index}
        >{`${compilationName(event)}${invalidated ? ", later discarded" : ""}`}</option>
      ))}
    </select>
  );
}

export function InliningPane({ story }: { story: Story }) {
  const compilation = selectedCompilation.value;
  return compilation ? (
    <Inlining story={story} compilation={compilation} />
  ) : (
    <Empty>
      None of the program's methods has been compiled. A method needs some thousands of calls, or a long loop.
    </Empty>
  );
}

function Inlining({ story, compilation }: { story: Story; compilation: Compilation }) {
  const [surface, width] = useWidth<HTMLElement>();
  const event = selectedEvent.value;
  useEffect(() => scrollTo(surface.current, ".site.selected"), [event]);
  return (
    <>
      <div class="split">
        <section class="surface" ref={surface} aria-label="Inlining tree">
          <InliningTree compilation={compilation} selected={selection.value?.event} width={width} />
        </section>
        <aside class="facts" tabindex={0} aria-label="Details">
          {event?.kind === "inline" ? <Site site={event} story={story} /> : <Whole compilation={compilation} />}
        </aside>
      </div>
      <div class="toolbar footer">
        <CompilationPicker story={story} current={compilation} />
        <span class="spacer" />
        <ExportSvg name="inlining" within={surface} />
      </div>
    </>
  );
}

function Whole({ compilation: { event, sites, invalidated } }: { compilation: Compilation }) {
  const traps = Map.groupBy(event.traps, ({ reason }) => reason);
  const removed = event.removed_objects.map((it) => `a ${shortClass(it.class)}${it.line ? ` (line ${it.line})` : ""}`);
  if (event.removed_locks) removed.push(count(event.removed_locks, "lock"));
  return (
    <>
      <h3>This compilation</h3>
      <p>
        {`${sites.filter((site) => site.event.inlined).length} of ${count(sites.length, "call")} inlined, by the ${event.policy} policy.`}
        {sites.length > 0 && " Pick a call to see why."}
      </p>
      <List title="It assumes" items={event.assumptions.map(plainly)} />
      <List title="It has traps for" items={[...traps].map(([reason, all]) => `${reason} × ${all.length}`)} />
      <List title="It does without" items={removed} />
      {invalidated && (
        <>
          <h3>Later</h3>
          <button type="button" class="link" onClick={() => reveal(invalidated.index)}>
            {plainly(`discarded: ${invalidated.event.explanation}`)}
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
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </>
  );
}

function Bar({ name, value, most, over }: { name: string; value: number; most: number; over?: boolean }) {
  return (
    <div class={over ? "bar over" : "bar"} style={{ "--share": `${(100 * value) / (most || 1)}%` }}>
      <span>{name}</span>
      <b>{value.toLocaleString("en", { maximumFractionDigits: 4 })}</b>
    </div>
  );
}

function describeBinding(binding: EventOf<"inline">["binding"]): string {
  if (typeof binding !== "string") {
    return "guard" in binding
      ? `A guard checks that the receiver is a ${shortClass(binding.guard)}.`
      : `The code rests on an assumption, and is discarded if a class ever breaks it. ${plainly(binding.assumption)}`;
  }
  return {
    static: "The call can reach only this method.",
    "exact-type": "The compiler knows the receiver's class exactly.",
    "constant-handle": "The method handle is a constant, so its target is known.",
    dynamic: "The target is looked up at each call.",
  }[binding];
}

function Site({ site, story }: { site: EventOf<"inline">; story: Story }) {
  const { compared, receivers, other_receivers, pragma } = site;
  const calls = receivers.reduce((sum, row) => sum + row.count, other_receivers);
  const most = Math.max(compared?.value ?? 0, compared?.limit ?? 0);
  const everywhere = [...story.compilations.values()].flatMap((compilation) =>
    compilation.sites.filter(({ event }) => event.callee === site.callee).map((each) => ({ ...each, compilation })),
  );
  return (
    <>
      {compared && (
        <>
          <h3>Against the limit</h3>
          <Bar name={compared.quantity} value={compared.value} most={most} over={!site.inlined} />
          <Bar name={compared.limit_name} value={compared.limit} most={most} />
        </>
      )}
      {pragma && (
        <>
          <h3>{`@${shortClass(pragma.name)}: ${pragma.honoured ? "honoured" : "ignored"}`}</h3>
          <dl class={pragma.honoured ? "" : "ignored"}>
            <dt>Method defined by</dt>
            <dd>{site.callee_loader}</dd>
            <dt>Annotation supplied by</dt>
            <dd>{pragma.loader}</dd>
          </dl>
        </>
      )}
      <h3>Target</h3>
      <p>{`${describeBinding(site.binding)} The interpreter made this call ${count(site.count, "time")}.`}</p>
      {calls > 0 && <h3>Receivers seen</h3>}
      {receivers.map((row) => (
        <Bar key={row.class} name={shortClass(row.class)} value={row.count} most={calls} />
      ))}
      {other_receivers > 0 && <Bar name="other classes" value={other_receivers} most={calls} />}
      <h3>In the log</h3>
      <p>
        <code>{site.message}</code>
      </p>
      <h3>{`Everywhere ${shortMethod(site.callee)} was considered`}</h3>
      <ul class="plain">
        {everywhere.slice(0, MOST_LISTED).map(({ index, event, compilation }) => (
          <li key={index}>
            <button type="button" class="link" aria-current={event === site} onClick={() => reveal(index)}>
              <span class={event.inlined ? "text-inlined" : "text-refused"}>{event.inlined ? "✓" : "✕"}</span>{" "}
              {compilationName(compilation.event)}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
