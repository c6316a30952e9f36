/** "Is this a race?" Where a seeded schedule switched threads between accesses, and what happened meanwhile. */
import "./switches.css";
import { useEffect, useState } from "preact/hooks";
import { runTuned } from "../app/retuning.ts";
import { pickSource, selectedSource, selection } from "../app/selection.ts";
import { travel } from "../app/session.ts";
import { showJdk } from "../app/state.ts";
import { Prose } from "../glossary/Prose.tsx";
import { sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import { SCHEDULE_SEED } from "../run/tuning.ts";
import { count } from "../run/words.ts";
import { scrollTo, useRoom } from "../shell/hooks.ts";
import { Button, Empty, Toggle } from "../shell/parts.tsx";
import type { Switches, SwitchPlace } from "../vm.ts";
import { SwitchChart } from "./SwitchChart.tsx";
import { accessOf, FINDINGS, meaning, ownPoint, verdict } from "./wording.ts";

const MOST_PLACES = 200;
const DEFAULT_HIDES_RACES =
  "The default schedule never switches threads in the middle of a line such as count++, so a racy program may pass. " +
  "A seeded schedule also switches them between accesses to fields and array elements, and shows here what came of it.";

interface Props {
  switches: Switches;
  names: Names;
  /** The run is about to be taken to a switch. */
  onTravel: () => void;
}

const byInterest = (a: SwitchPlace, b: SwitchPlace) =>
  FINDINGS.indexOf(a.finding) - FINDINGS.indexOf(b.finding) ||
  Number(b.writes && b.changes > 0) - Number(a.writes && a.changes > 0) ||
  Number(a.at.jdk) - Number(b.at.jdk) ||
  b.changes - a.changes ||
  b.switches - a.switches;

/** The class that the JDK makes for a lambda counts as the program's, but has no lines. */
const concernsProgram = ({ at, finding }: SwitchPlace) =>
  at.jdk ? finding === "library" : at.line !== null || finding !== "unchanged";

export function SwitchesView(props: Props) {
  return props.switches.seed === null ? (
    <Empty>
      <Prose text={DEFAULT_HIDES_RACES} />
    </Empty>
  ) : (
    <Seeded {...props} />
  );
}

function Seeded({ switches, names, onTravel }: Props) {
  const [surface, room] = useRoom<HTMLElement>();
  const [chosen, setChosen] = useState<SwitchPlace>();
  const sorted = switches.places.toSorted(byInterest);
  const wanted = sorted.filter((place) => showJdk.value || concernsProgram(place));
  const places = wanted.slice(0, MOST_PLACES);
  const pausedAt = selection.value?.stop && selectedSource.value;
  const isAtPause = (place: SwitchPlace) => {
    const { path, line } = sourcePositionOf(ownPoint(place));
    return !!pausedAt && path === pausedAt.path && line === pausedAt.line;
  };
  const picked = places.find((place) => place === chosen) ?? places.find(isAtPause) ?? places[0];
  const example = picked?.example;
  useEffect(() => chosen && scrollTo(surface.current, ".place.picked"), [chosen]);

  const pick = (place: SwitchPlace | undefined) => {
    if (!place) return;
    setChosen(place);
    pickSource(sourcePositionOf(ownPoint(place)));
  };
  const moveAmongPlaces = (key: KeyboardEvent) => {
    const by = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[key.key];
    if (by === undefined || !picked) return;
    key.preventDefault();
    pick(places[places.indexOf(picked) + by]);
  };
  const goThere = () => {
    if (!example) return;
    onTravel();
    travel({ to: "turn", step: example.back, thread_id: example.thread_id });
  };
  const unlisted = sorted.length - places.length;
  return (
    <div class="split with-threads with-switches">
      <section class="surface" ref={surface} tabindex={0} aria-label="Switches" onKeyDown={moveAmongPlaces}>
        {picked ? (
          <SwitchChart places={places} picked={picked} names={names} room={room} onPick={pick} />
        ) : (
          <Empty>No thread was switched out before one of the program's own accesses.</Empty>
        )}
      </section>
      <aside class="facts" tabindex={0} aria-label="Races">
        <h3>Is this a race?</h3>
        <p class="verdict">
          <Prose text={verdict(switches, sorted[0], names)} />
        </p>
        {picked && (
          <div aria-live="polite">
            <h3>{`The ${accessOf(picked, names)}`}</h3>
            <p>
              <Prose text={meaning(picked)} />
            </p>
          </div>
        )}
        {example && <Button onClick={goThere}>Go to this switch</Button>}
        {unlisted > 0 && <p class="muted">{`${count(unlisted, "more place is", "more places are")} not listed.`}</p>}
        <Toggle state={showJdk}>Places in the JDK</Toggle>
        <p>
          <button type="button" class="link" onClick={() => runTuned(SCHEDULE_SEED, undefined)}>
            Back to the default schedule
          </button>
        </p>
      </aside>
    </div>
  );
}
