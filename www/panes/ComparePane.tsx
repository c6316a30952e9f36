/** This run beside another of the same program, or beside HotSpot's. Only runs that have ended are compared: any other would mislead. */
import { signal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { earlierVersions } from "../app/profiling.ts";
import { reveal } from "../app/session.ts";
import { comparedWith, EARLIER_SOURCE, REAL_HOTSPOT, showJdk } from "../app/state.ts";
import { LESSONS_RUN, lessonsRun } from "../app/views.ts";
import { TwoProfiles } from "../profile/TwoProfiles.tsx";
import { type Differences, differences, isCutShort, totals } from "../run/differences.ts";
import { Run } from "../run/run.ts";
import { summarise } from "../run/summary.ts";
import { PRESETS, type Variation, variationFrom } from "../run/variations.ts";
import { count } from "../run/words.ts";
import { describeRun } from "../shell/Console.tsx";
import { Button, Empty } from "../shell/parts.tsx";
import { SettingsDialog } from "../shell/Settings.tsx";
import type { Program } from "../store/program.ts";
import { Machine } from "../worker/machine.ts";
import { HotSpotComparison, LogPicker } from "./HotSpotComparison.tsx";

const MOST_ROWS = 200;
const CUSTOM = "Settings of your own…";

const machine = new Machine();
const custom = signal<Variation | undefined>(undefined);

export function ComparePane({ run }: { run: Run }) {
  if (run.phase.value === "ended" && comparedWith.value === REAL_HOTSPOT) {
    return (
      <>
        <div class="toolbar">
          <Picker
            run={run}
            name={REAL_HOTSPOT}
            onCustom={() => {
              custom.value ??= (program) => program;
            }}
          />
          <LogPicker />
        </div>
        <HotSpotComparison run={run} />
      </>
    );
  }
  if (run.phase.value === "ended") return <Comparison run={run} />;
  return (
    <Empty>
      {`This run has not ended (${describeRun(run).toLowerCase()}), so there is nothing to compare yet. For a program that never ends, set Most steps in the Settings.`}
    </Empty>
  );
}

/** The earlier source is run again, with this run's settings, so that nothing else differs. */
function earlierSources(run: Run): Record<string, Variation> {
  const versions = earlierVersions(run);
  const entries = (["before", "first"] as const).flatMap((which) => {
    const files = versions[which]?.program.files;
    return files ? [[EARLIER_SOURCE[which], (program: Program) => ({ ...program, files })]] : [];
  });
  return Object.fromEntries(entries);
}

/** The comparison that the lesson's step asks for, if it asks for one. */
function lessonsVariation(): Record<string, Variation> {
  const other = lessonsRun.value;
  if (!other) return {};
  const vary: Variation = (program) => ({
    ...program,
    settings: { ...program.settings, ...other.settings },
    flags: `${program.flags ?? ""} ${other.flags}`.trim() || undefined,
  });
  return { [LESSONS_RUN]: vary };
}

function Picker({ run, name, onCustom }: { run: Run; name: string; onCustom: () => void }) {
  return (
    <label>
      Compare with{" "}
      <select
        value={name}
        onChange={({ currentTarget: { value } }) => {
          if (value === CUSTOM) onCustom();
          comparedWith.value = value;
        }}
      >
        {[...Object.keys({ ...lessonsVariation(), ...earlierSources(run), ...PRESETS }), CUSTOM, REAL_HOTSPOT].map(
          (each) => (
            <option key={each}>{each}</option>
          ),
        )}
      </select>
    </label>
  );
}

function Comparison({ run }: { run: Run }) {
  const [started, setStarted] = useState<{ other: Run; vary: Variation } | undefined>(undefined);
  const [editing, setEditing] = useState(false);
  const sources = useMemo(() => ({ ...lessonsVariation(), ...earlierSources(run) }), [run, lessonsRun.value]);
  const variations: Record<string, Variation | undefined> = { ...sources, ...PRESETS, [CUSTOM]: custom.value };
  const usual = run.program.settings.bugs?.length ? "No bugs" : "The other built-in policy";
  const name = Object.keys(variations).find((each) => each === comparedWith.value && variations[each]) ?? usual;
  const vary = variations[name] as Variation;
  useEffect(() => {
    const other = new Run(vary(run.program), machine, { typed: run.typed });
    setStarted({ other, vary });
    void other.begin();
    return () => other.stop();
  }, [vary]);
  const other = started?.vary === vary ? started.other : undefined;

  return (
    <>
      <div class="toolbar">
        <Picker
          run={run}
          name={name}
          onCustom={() => {
            custom.value = vary;
            setEditing(true);
          }}
        />
        {name === CUSTOM && <Button onClick={() => setEditing(true)}>Change…</Button>}
        {other?.isBusy() && (
          <Button icon="stop" onClick={() => other.stop()}>
            Stop the other run
          </Button>
        )}
      </div>
      <section class="surface" tabindex={0} aria-label="Differences" aria-busy={!other || other.isBusy()}>
        {other && <Table run={run} other={other} />}
      </section>
      {editing && (
        <SettingsDialog
          onlyVm
          title="The other run's settings"
          note="Only what differs from this run is kept. In all else, the other run follows this one."
          program={vary(run.program)}
          onClose={(changed) => {
            if (changed) custom.value = variationFrom(run.program, changed);
            setEditing(false);
          }}
        />
      )}
    </>
  );
}

function Table({ run, other }: { run: Run; other: Run }) {
  const [hasEnded, withJdk] = [other.phase.value === "ended", showJdk.value];
  const found = useMemo(() => (hasEnded ? differences(run, other, withJdk) : {}), [other, hasEnded, withJdk]);
  const [ours, theirs] = hasEnded ? [totals(run, withJdk), totals(other, withJdk)] : [{}, {}];
  return (
    <table class="differences">
      <thead>
        <tr>
          <td />
          {[run, other].map((each, side) => (
            <th key={side ? "theirs" : "ours"} scope="col">
              {side ? "The other" : "This run"} <small>{`${summarise(each.program)} · ${describeRun(each)}`}</small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {!hasEnded && !other.isBusy() && (
          <tr>
            <td
              colSpan={3}
            >{`The other run did not reach its end, so nothing is compared. ${other.error.value ?? ""}`}</td>
          </tr>
        )}
        {hasEnded && (isCutShort(run) || isCutShort(other)) && (
          <tr>
            <td colSpan={3} class="text-compile">
              A run that is halted does not do all that the program would. These figures are of each run as far as it
              went.
            </td>
          </tr>
        )}
        {Object.entries(ours).map(([name, value]) => {
          const second = theirs[name] ?? 0;
          return (
            <tr key={name} class={value === second ? "same" : ""}>
              <th scope="row">{name}</th>
              <td>{value.toLocaleString("en")}</td>
              <td>
                {second.toLocaleString("en")}{" "}
                {value > 0 && second !== value && <small>× {(second / value).toFixed(2)}</small>}
              </td>
            </tr>
          );
        })}
      </tbody>
      {hasEnded && <TwoProfiles runs={[run, other]} />}
      {Object.entries(found).map(([title, group]) => (
        <Group key={title} title={title} {...group} />
      ))}
    </table>
  );
}

function Group({ title, rows, extent }: Differences & { title: string }) {
  const verdict = rows.length === 0 ? "the same" : count(rows.length, "differs", "differ");
  return (
    <tbody>
      <tr class="group">
        <th colSpan={3} scope="rowgroup">
          {`${title}: ${verdict}${extent ? ` ${extent}` : ""}`}
          {rows.length > MOST_ROWS && <small>{` The first ${MOST_ROWS} are listed.`}</small>}
        </th>
      </tr>
      {rows.slice(0, MOST_ROWS).map(({ key, subject, sides, index }) => (
        <tr key={key}>
          <th scope="row">
            {index === undefined ? (
              subject
            ) : (
              <button type="button" class="link" onClick={() => reveal(index)}>
                {subject}
              </button>
            )}
          </th>
          <td>{sides[0] || "–"}</td>
          <td>{sides[1] || "–"}</td>
        </tr>
      ))}
    </tbody>
  );
}
