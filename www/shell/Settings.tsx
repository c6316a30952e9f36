import { useState } from "preact/hooks";
import { archFor, archOf, DEFAULTS, hasDeoptRule, onArch } from "../run/conventions.ts";
import { CHOICES, entries, STRESS } from "../run/summary.ts";
import { REGISTER_LIMIT, SCHEDULE_SEED } from "../run/tuning.ts";
import type { Program } from "../store/program.ts";
import type { Bug, Settings } from "../vm.ts";
import { Button, Check, Dialog } from "./parts.tsx";

const LIMITS = {
  CompileThreshold: "Calls before compiling",
  MaxInlineSize: "Largest callee, in bytes",
  FreqInlineSize: "Largest hot callee, in bytes",
  MaxInlineLevel: "Deepest inlining",
  NewSize: "Young generation, in bytes",
};

const BUGS: Record<Bug, string> = {
  "pragma-loader": "Pragmas count only in the boot loader (RVM-333)",
  "osr-annotation-gc": "OSR reflects with collection off (RVM-613, PPC64)",
  "deopt-locals": "Rebuilt locals overlap (JDK-7009361, SPARC)",
};

interface Props {
  title: string;
  program: Program;
  note?: string;
  /** Whether to leave out the main class, the arguments and the input. */
  onlyVm?: boolean;
  /** Given the program with its new settings, unless the dialog was dismissed. */
  onClose: (changed?: Program) => void;
}

export function SettingsDialog({ title, program, note, onlyVm, onClose }: Props) {
  const [draft, setDraft] = useState(program);
  const { settings } = draft;
  const setAll = (settings: Partial<Settings>) => setDraft({ ...draft, settings });
  const set = (change: Partial<Settings>) => setAll({ ...settings, ...change });

  const choose = (key: keyof typeof CHOICES, value: string) => {
    const next = { ...settings, [key]: value };
    setAll(onArch(next, archOf(next)));
  };
  const switchBug = (bug: Bug, on: boolean) => {
    const bugs = [...(settings.bugs ?? []).filter((each) => each !== bug), ...(on ? [bug] : [])];
    setAll(onArch({ ...settings, bugs }, (on && archFor(bug)) || archOf(settings)));
  };
  const number = (name: string, value: number | null | undefined, least: number, change: (value?: number) => void) => (
    <label key={name} class="field">
      {name}
      <input
        type="number"
        min={least}
        max={1e12}
        placeholder="default"
        value={value ?? ""}
        onInput={({ currentTarget }) => change(currentTarget.value ? currentTarget.valueAsNumber : undefined)}
      />
    </label>
  );
  const tune = (flag: string, value?: number) => {
    const { [flag]: _, ...others } = settings.tuning ?? {};
    set({ tuning: value === undefined ? others : { ...others, [flag]: value } });
  };

  return (
    <Dialog title={title} onClose={() => onClose()}>
      <form
        class="settings"
        onSubmit={(submit) => {
          submit.preventDefault();
          onClose(draft);
        }}
      >
        {note && <p class="whole muted">{note}</p>}
        <fieldset>
          <legend>The VM</legend>
          {entries(CHOICES).map(([key, [name, options]]) => (
            <label key={key} class="field">
              {name}
              <select
                value={settings[key] ?? DEFAULTS[key]}
                disabled={key === "deopt_rule" && !hasDeoptRule(archOf(settings))}
                onChange={({ currentTarget }) => choose(key, currentTarget.value)}
              >
                {Object.entries(options).map(([value, text]) => (
                  <option key={value} value={value}>
                    {text}
                  </option>
                ))}
              </select>
            </label>
          ))}
          {number("Registers of each kind", settings.tuning?.[REGISTER_LIMIT], 0, (most) => tune(REGISTER_LIMIT, most))}
        </fieldset>
        <fieldset>
          <legend>Limits</legend>
          {entries(LIMITS).map(([flag, name]) =>
            number(name, settings.tuning?.[flag], 0, (value) => tune(flag, value)),
          )}
          {number("Most steps", settings.max_steps, 1, (max_steps) => set({ max_steps }))}
        </fieldset>
        <fieldset>
          <legend>Stress and checks</legend>
          {entries(STRESS).map(([key, name]) => (
            <Check key={key} checked={!!settings[key]} onChange={(on) => set({ [key]: on })}>
              {name}
            </Check>
          ))}
          {number("Thread schedule's seed", settings.tuning?.[SCHEDULE_SEED], 0, (seed) => tune(SCHEDULE_SEED, seed))}
        </fieldset>
        <fieldset>
          <legend>Historic bugs</legend>
          {entries(BUGS).map(([bug, name]) => (
            <Check key={bug} checked={!!settings.bugs?.includes(bug)} onChange={(on) => switchBug(bug, on)}>
              {name}
            </Check>
          ))}
        </fieldset>
        <fieldset class="whole">
          <legend>The program</legend>
          <label class="field">
            More flags
            <input
              placeholder="-Xmx64m -XX:-DoEscapeAnalysis -Dname=value"
              value={draft.flags ?? ""}
              onInput={({ currentTarget }) => setDraft({ ...draft, flags: currentTarget.value })}
            />
          </label>
          {!onlyVm && <ProgramFields draft={draft} setDraft={setDraft} />}
        </fieldset>
        <div class="whole choices end">
          <Button quiet onClick={() => setDraft({ ...draft, settings: {}, flags: undefined })}>
            Back to the defaults
          </Button>
          <button type="submit" class="button primary">
            Apply and run
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function ProgramFields({ draft, setDraft }: { draft: Program; setDraft: (draft: Program) => void }) {
  const [givenArguments] = useState(draft.arguments?.join("\n"));
  return (
    <>
      <label class="field">
        Main class
        <input
          placeholder="the one that has main"
          value={draft.mainClass ?? ""}
          onInput={({ currentTarget }) => setDraft({ ...draft, mainClass: currentTarget.value })}
        />
      </label>
      <label class="field">
        Arguments, one to a line
        <textarea
          rows={2}
          defaultValue={givenArguments}
          onInput={({ currentTarget }) =>
            setDraft({ ...draft, arguments: currentTarget.value.split("\n").filter(Boolean) })
          }
        />
      </label>
      <label class="field">
        Input, if not typed as it runs
        <textarea
          rows={2}
          value={draft.input ?? ""}
          onInput={({ currentTarget }) => setDraft({ ...draft, input: currentTarget.value || undefined })}
        />
      </label>
    </>
  );
}
