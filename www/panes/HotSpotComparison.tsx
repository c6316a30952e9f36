/** This run beside a log of real HotSpot. Rust reads the log and matches the two, just as for `siphon compare`. */
import { useRef, useState } from "preact/hooks";
import { reveal } from "../app/session.ts";
import { hotspotLog, showJdk } from "../app/state.ts";
import type { Run } from "../run/run.ts";
import { count } from "../run/words.ts";
import { useAsync } from "../shell/hooks.ts";
import { Button, Check } from "../shell/parts.tsx";
import type { Agreement, CallVerdict, CodePair, HotSpotComparison as Compared, TrapRow } from "../vm.ts";

const MOST_ROWS = 2000;

const MARKS: Record<Agreement, { glyph: string; name: string }> = {
  same: { glyph: "=", name: "The same" },
  alike: { glyph: "≈", name: "Nearly the same" },
  differs: { glyph: "≠", name: "Different" },
  "one-sided": { glyph: "–", name: "Only one of them compiled this" },
};

export function LogPicker() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon="open" onClick={() => input.current?.click()}>
        {hotspotLog.value ? "Another log…" : "Open a log…"}
      </Button>
      <input
        ref={input}
        type="file"
        aria-label="HotSpot's log"
        hidden
        onChange={({ currentTarget }) => {
          hotspotLog.value = currentTarget.files?.[0] ?? hotspotLog.value;
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function HotSpotComparison({ run }: { run: Run }) {
  const log = hotspotLog.value;
  const asked = useAsync(async () => log && run.compareWithHotSpot(log), [run, log]);
  const answer = asked.waiting ? undefined : asked;
  return (
    <section class="surface hotspot" tabindex={0} aria-label="Differences" aria-busy={!answer}>
      {log && !answer && <p>{`Reading ${log.name}…`}</p>}
      {log && answer?.error && <p class="text-deopt">{`${log.name}: ${answer.error}.`}</p>}
      {log && answer?.value && <Table name={log.name} compared={answer.value} />}
      {(!log || answer?.error) && <Instructions run={run} />}
    </section>
  );
}

function Instructions({ run }: { run: Run }) {
  const flags = useAsync(() => run.hotspotFlags(), [run]);
  return (
    <div aria-busy={flags.waiting}>
      <p>Drop HotSpot's log of this program here. To make one with your own JDK, add your files to this command:</p>
      <pre>siphon compare --hotspot-log hotspot.xml</pre>
      <p>Or give these flags to java:</p>
      <pre>{!flags.waiting && flags.value?.join(" ")}</pre>
    </div>
  );
}

function Table({ name, compared }: { name: string; compared: Compared }) {
  const [onlyDifferent, setOnlyDifferent] = useState(false);
  const isShown = ({ agreement }: { agreement: Agreement }) => !onlyDifferent || agreement !== "same";
  const traps = compared.traps.filter(isShown);
  const pairs = compared.compilations.filter(
    ({ sides, calls }) => !onlyDifferent || sides.includes(null) || calls.some(isShown),
  );
  let room = MOST_ROWS;
  const fitting = pairs.filter(({ calls }) => {
    const fits = room > 0;
    room -= 1 + calls.filter((call) => showJdk.value || !call.is_routine).length;
    return fits;
  });
  return (
    <>
      <p>{compared.summary.join(" ")}</p>
      {compared.notes.map((note) => (
        <p key={note} class="text-compile">
          {note}
        </p>
      ))}
      <Check checked={onlyDifferent} onChange={setOnlyDifferent}>
        Only where they differ
      </Check>
      <table class="differences">
        <thead>
          <tr>
            <td class="mark" />
            <td class="subject" />
            <th scope="col">Siphon</th>
            <th scope="col" title={compared.vm}>
              HotSpot <small>{name}</small>
            </th>
          </tr>
        </thead>
        {traps.length > 0 && <Traps rows={traps} />}
        {fitting.map((pair) => (
          <Compilation key={pair.label} pair={pair} />
        ))}
      </table>
      {fitting.length < pairs.length && (
        <p>{`There is no room for ${count(pairs.length - fitting.length, "more compilation")}. siphon compare lists them all.`}</p>
      )}
    </>
  );
}

function Mark({ agreement }: { agreement: Agreement }) {
  const { glyph, name } = MARKS[agreement];
  return (
    <td class="mark">
      <span role="img" aria-label={name} title={name}>
        {glyph}
      </span>
    </td>
  );
}

function Subject({ text, line, event }: { text: string; line?: number | null; event: number | null }) {
  return (
    <>
      {event === null ? (
        text
      ) : (
        <button type="button" class="link" onClick={() => reveal(event)}>
          {text}
        </button>
      )}
      {line ? <small>{` line ${line}`}</small> : null}
    </>
  );
}

function Traps({ rows }: { rows: TrapRow[] }) {
  return (
    <tbody>
      <tr class="group">
        <td />
        <th colSpan={3} scope="rowgroup">
          {`Traps that fired${rows.length > MOST_ROWS ? `: the first ${MOST_ROWS} of ${rows.length}` : ""}`}
        </th>
      </tr>
      {rows.slice(0, MOST_ROWS).map(({ chain, line, event, sides, agreement }, index) => (
        <tr key={index} class={agreement}>
          <Mark agreement={agreement} />
          <th scope="row">
            <Subject text={chain.join(" › ")} line={line} event={event} />
          </th>
          <td>{sides[0] ?? "–"}</td>
          <td>{sides[1] ?? "–"}</td>
        </tr>
      ))}
    </tbody>
  );
}

const told = (verdict: CallVerdict | null) => (verdict ? `${verdict.inlined ? "✓" : "✕"} ${verdict.message}` : "–");

function Compilation({ pair: { label, event, sides, calls } }: { pair: CodePair }) {
  const shown = calls.filter((call) => showJdk.value || !call.is_routine);
  return (
    <tbody>
      <tr class="group">
        <td />
        <th scope="rowgroup">
          <Subject text={label} event={event} />
        </th>
        <td>{sides[0] ?? "not compiled"}</td>
        <td>{sides[1] ?? "not compiled"}</td>
      </tr>
      {shown.map((call, index) => (
        <tr key={index} class={call.agreement}>
          <Mark agreement={call.agreement} />
          <th scope="row" style={{ "--depth": Math.min(call.depth, 10) }}>
            <Subject text={`${call.callee} at bci ${call.bci}`} line={call.line} event={call.event} />
          </th>
          <td>{told(call.sides[0])}</td>
          <td>{told(call.sides[1])}</td>
        </tr>
      ))}
      {shown.length < calls.length && (
        <tr class="same">
          <td />
          <td colSpan={3}>{`and ${calls.length - shown.length} more inside the class library`}</td>
        </tr>
      )}
    </tbody>
  );
}
