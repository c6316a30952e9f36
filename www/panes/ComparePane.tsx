import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { type Difference, differences, totals } from "../run/differences.ts";
import { Run } from "../run/run.ts";
import { describeEnd } from "../run/words.ts";
import { Button } from "../shell/parts.tsx";
import { SettingsDialog, summarise } from "../shell/Settings.tsx";
import { reveal, showJdk } from "../state.ts";
import type { Program } from "../store/program.ts";
import type { Settings } from "../vm.ts";
import { Machine } from "../worker/machine.ts";

const MOST_ROWS = 200;

const change = (settings: Partial<Settings>) => (program: Program) => ({
  ...program,
  settings: { ...program.settings, ...settings },
});

const PRESETS: Record<string, (program: Program) => Program> = {
  "The other built-in policy": (program) => {
    if (program.policy?.used) return { ...program, policy: undefined };
    return change({ policy: program.settings.policy === "jikes" ? "hotspot" : "jikes" })(program);
  },
  "Interpreter only": change({ mode: "int" }),
  "No inlining": (program) => ({ ...program, flags: `${program.flags ?? ""} -XX:-Inline` }),
  "No bugs": change({ bugs: [] }),
  "Default settings": (program) => ({ ...program, settings: {}, flags: undefined, policy: undefined }),
};
const CUSTOM = "Settings of your own…";

const machine = new Machine();
const choice = signal<string | Program | undefined>(undefined);

export function ComparePane({ run }: { run: Run }) {
  const [other, setOther] = useState<Run | undefined>(undefined);
  const [editing, setEditing] = useState(false);
  const chosen = choice.value ?? (run.program.settings.bugs?.length ? "No bugs" : "The other built-in policy");
  useEffect(() => {
    const same = run.withInput();
    const program =
      typeof chosen === "string" ? PRESETS[chosen]?.(same) : { ...chosen, files: same.files, input: same.input };
    const started = new Run(program ?? same, machine);
    setOther(started);
    void started.begin({}, "closed");
    return () => started.stop();
  }, [run, chosen]);
  if (!other) return null;

  const [ours, theirs] = [totals(run, showJdk.value), totals(other, showJdk.value)];
  const found = other.isBusy() ? undefined : differences(run, other, showJdk.value);
  const state = (of: Run) => of.error.value ?? (of.isBusy() ? "Running…" : describeEnd(of.status.value));
  return (
    <>
      <div class="toolbar">
        <label>
          Compare with{" "}
          <select
            value={typeof chosen === "string" ? chosen : CUSTOM}
            onChange={({ currentTarget: { value } }) => {
              choice.value = value === CUSTOM ? other.program : value;
              setEditing(value === CUSTOM);
            }}
          >
            {[...Object.keys(PRESETS), CUSTOM].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {typeof chosen !== "string" && <Button onClick={() => setEditing(true)}>Change…</Button>}
        {other.isBusy() && (
          <Button icon="stop" onClick={() => other.stop()}>
            Stop the other run
          </Button>
        )}
      </div>
      <section class="surface" tabindex={0} aria-label="Differences" aria-busy={!found}>
        <table class="differences">
          <thead>
            <tr>
              <td />
              {[run, other].map((each, side) => (
                <th key={side ? "theirs" : "ours"} scope="col">
                  {side ? "The other" : "This run"} <small>{`${summarise(each.program)} · ${state(each)}`}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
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
          {found && <Group title="Inlining decisions" rows={found.decisions} />}
          {found && <Group title="Deoptimisations" rows={found.deopts} />}
          {found && <Group title="Output" rows={found.output} />}
        </table>
      </section>
      {editing && (
        <SettingsDialog
          title="The other run's settings"
          program={other.program}
          onClose={(changed) => {
            if (changed) choice.value = changed;
            setEditing(false);
          }}
        />
      )}
    </>
  );
}

function Group({ title, rows }: { title: string; rows: Difference[] }) {
  return (
    <tbody>
      <tr class="group">
        <th colSpan={3} scope="rowgroup">
          {title}: {rows.length === 0 ? "the same" : `${rows.length} differ${rows.length === 1 ? "s" : ""}`}
        </th>
      </tr>
      {rows.slice(0, MOST_ROWS).map(({ subject, sides, index }) => (
        <tr key={subject}>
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
