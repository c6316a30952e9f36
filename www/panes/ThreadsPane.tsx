/**
 * Every thread at the selected moment, the stack of any one of them, and who holds and who waits for each lock. Its
 * other view is of the whole run: where the schedule switched threads.
 */

import { inspect } from "../app/inspecting.ts";
import { runTuned } from "../app/retuning.ts";
import { pickedThread, pickSource, selectedThread } from "../app/selection.ts";
import { showJdk } from "../app/state.ts";
import { compact, type ThreadsView, threadsView } from "../app/views.ts";
import { Still } from "../frames/Still.tsx";
import { Surface } from "../frames/Surface.tsx";
import { goalOf, type Selection } from "../run/bookmark.ts";
import { sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import type { Run } from "../run/run.ts";
import { nextSeed, SCHEDULE_SEED } from "../run/tuning.ts";
import { atLine, count, respelt } from "../run/words.ts";
import { type Room, useAsync } from "../shell/hooks.ts";
import { onDemand } from "../shell/on-demand.tsx";
import { Empty, Tabs, Toggle } from "../shell/parts.tsx";
import { ThreadChip } from "../shell/ThreadChip.tsx";
import type { LockLine, Switches, ThreadDump, ThreadName } from "../vm.ts";

const SwitchesView = onDemand(async () => (await import("../switches/SwitchesView.tsx")).SwitchesView);

const VIEWS: [ThreadsView, string, string][] = [
  ["stacks", "Stacks and locks", "What is each thread doing now?"],
  ["switches", "Switches", "Is this a race?"],
];

function Lock({
  lock: { object, address, monitor, owner, blocked, waiting },
  names,
}: {
  lock: LockLine;
  names: Names;
}) {
  const roles: [string, ThreadName[]][] = [
    ["held by", owner ? [owner] : []],
    ["wanted by", blocked],
    ["waited on by", waiting],
  ];
  return (
    <li>
      <button type="button" class="link" onClick={() => inspect({ address })}>
        <code>{names.value(object)}</code>
      </button>{" "}
      <small>{`${monitor ? "monitor" : "lock"}${owner ? "" : ", no owner"}`}</small>
      {roles.map(
        ([role, threads]) =>
          threads.length > 0 && (
            <p key={role}>
              {role}
              {threads.map((each) => [" ", <ThreadChip key={each.thread_id} names={names} {...each} />])}
            </p>
          ),
      )}
    </li>
  );
}

function Dump({ dump, shown, names }: { dump: ThreadDump; shown: number; names: Names }) {
  const threads = dump.threads.filter(({ system, name }) => showJdk.value || !system || name.thread_id === shown);
  const locks = dump.locks.filter(({ system }) => showJdk.value || !system);
  const left = [
    [dump.threads.length - threads.length, "thread of the JDK's is", "threads of the JDK's are"],
    [dump.more_threads, "more thread is", "more threads are"],
    [dump.more_locks, "more lock is", "more locks are"],
  ] as const;
  return (
    <>
      <h3>Threads</h3>
      <ul class="plain threads">
        {threads.map(({ name, doing, at }) => (
          <li key={name.thread_id}>
            <button
              type="button"
              aria-pressed={name.thread_id === shown}
              onClick={() => {
                pickedThread.value = name.thread_id;
                pickSource(at ? sourcePositionOf(at) : undefined);
              }}
            >
              <ThreadChip names={names} {...name} /> {respelt(doing, names)}
              {at && <small>{`In ${names.method(at)}${atLine(at, names)}`}</small>}
            </button>
          </li>
        ))}
      </ul>
      <h3>Locks</h3>
      {locks.length === 0 && <p class="muted">None of these threads holds a lock or waits for one.</p>}
      <ul class="plain locks">
        {locks.map((lock) => (
          <Lock key={`${lock.monitor} ${lock.object}`} lock={lock} names={names} />
        ))}
      </ul>
      {left.map(
        ([many, one, several]) => many > 0 && <p class="muted">{`${count(many, one, several)} not listed.`}</p>,
      )}
    </>
  );
}

export function ThreadsPane({ run, selection }: { run: Run; selection: Selection }) {
  const asked = useAsync(() => run.ask<Switches>("ask_switches"), [run, run.phase.value]);
  const switches = asked.value;
  if (!switches) return <div aria-busy={asked.waiting}>{asked.error && <Empty>{asked.error}</Empty>}</div>;
  const { seed } = switches;
  // A run that was halted, as by a deadlock, has more to say in its stacks.
  const usual = seed === null || run.status.value?.status === "halted" ? "stacks" : "switches";
  const view = threadsView.value?.run === run ? threadsView.value.view : usual;
  const show = (view: ThreadsView) => {
    threadsView.value = { run, view };
  };
  return (
    <>
      <div class="views">
        <Tabs label="Views of the threads" tabs={VIEWS} current={view} onPick={show} />
        <p class="schedule">
          {seed === null ? "Default schedule. " : `Schedule with seed ${seed}. `}
          <button type="button" class="link" onClick={() => runTuned(SCHEDULE_SEED, nextSeed(seed))}>
            {seed === null ? "Look for races" : "Try another seed"}
          </button>
        </p>
      </div>
      {view === "stacks" ? (
        <Stacks run={run} selection={selection} />
      ) : (
        <SwitchesView switches={switches} names={run.log.names} onTravel={() => show("stacks")} />
      )}
    </>
  );
}

function Stacks({ run, selection }: { run: Run; selection: Selection }) {
  const { names } = run.log;
  const wanted = pickedThread.value ?? selectedThread.value?.thread_id ?? run.log.turns.at(-1)?.thread_id ?? 0;
  const { value, error, waiting } = useAsync(
    async () => ({ ...(await run.threadsAt(goalOf(selection), wanted)), id: wanted }),
    [selection, wanted],
  );
  const draw = (room: Room) => {
    if (!value?.picture)
      return <Empty>{waiting ? "Going to that moment…" : (error ?? "This thread has no Java frame now.")}</Empty>;
    const name = value.dump.threads.find((each) => each.name.thread_id === value.id)?.name.thread;
    const subject = {
      picture: value.picture,
      names,
      title: `The stack of ${names.thread(value.id, name)}`,
      when: "pause" as const,
    };
    return <Still subjects={[subject]} compact={compact.value} room={room} />;
  };
  return (
    <div class="split with-threads">
      <Surface subject={value} isBusy={waiting} draw={draw} />
      <aside class="facts" tabindex={0} aria-label="Threads and locks">
        {value && <Dump dump={value.dump} shown={value.id} names={names} />}
        <Toggle state={showJdk}>The JDK's threads</Toggle>
      </aside>
    </div>
  );
}
