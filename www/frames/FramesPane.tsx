import { useMemo } from "preact/hooks";
import type { When } from "../app/inspecting.ts";
import { bothConventions as both, compact } from "../app/views.ts";
import { bookmark, find, goalOf, type Selection } from "../run/bookmark.ts";
import { ARCH_NAMES } from "../run/conventions.ts";
import type { Names } from "../run/names.ts";
import { onOtherConvention } from "../run/other.ts";
import type { Run } from "../run/run.ts";
import { type Room, useAsync } from "../shell/hooks.ts";
import { Empty, Toggle } from "../shell/parts.tsx";
import type { StackPicture } from "../vm.ts";
import { beatsOf, type Rebuild } from "./beats.ts";
import { Player, timeIn } from "./Player.tsx";
import { Sequence } from "./Sequence.tsx";
import { Still, type Subject } from "./Still.tsx";
import { Surface } from "./Surface.tsx";

interface View {
  names: Names;
  rebuild?: Rebuild;
  picture?: StackPicture | null;
  when?: When;
}

async function look(run: Run, selection: Selection): Promise<View> {
  const { names } = run.log;
  if (selection.stop) return { names, picture: selection.stop.picture };
  const event = await run.event(selection.event);
  if ((event.kind === "osr" || event.kind === "deopt") && event.stages.length > 0) {
    return { names, rebuild: event, when: "event" };
  }
  if (event.kind === "violation" && event.picture) return { names, picture: event.picture, when: "event" };
  // Another thread may be running by the end of the step in which the event happened.
  return { names, picture: (await run.threadsAt(goalOf(selection), event.thread_id)).picture, when: "pause" };
}

async function lookAtOther(run: Run, selection: Selection): Promise<View> {
  const other = await onOtherConvention(
    run,
    selection.stop?.moment.step ?? run.log.events[selection.event ?? 0]?.step ?? 0,
  );
  const there = await find(other, await bookmark(run, selection));
  if (!there) throw new Error("This moment does not happen on the other convention.");
  // Its objects are in the heap of another run.
  return { ...(await look(other, there)), when: undefined };
}

/** What a view shows at a beat of the rebuild. The conventions need not have as many beats, but they end together. */
function subjectsOf(view: View | undefined, beat: number): Subject[] {
  if (!view) return [];
  const beats = view.rebuild && beatsOf(view.rebuild, view.names);
  const at = beats?.[beat] ?? beats?.at(-1);
  const picture = at ? view.rebuild?.stages[at.after ?? at.before]?.picture : view.picture;
  return picture ? [{ picture, names: view.names, when: view.when, title: `${ARCH_NAMES[picture.arch]} stack` }] : [];
}

export function FramesTools() {
  return (
    <>
      <Toggle state={compact}>Compact</Toggle>
      <Toggle state={both}>Both conventions</Toggle>
    </>
  );
}

export function FramesPane({ run, selection }: { run: Run; selection: Selection }) {
  const { names } = run.log;
  const asked = useAsync(() => look(run, selection), [selection]);
  const other = useAsync(async () => (both.value ? lookAtOther(run, selection) : undefined), [selection, both.value]);
  // A pause comes with its picture, and so is never shown under the headline of another.
  const view: View | undefined = selection.stop
    ? { names, picture: selection.stop.picture, when: "pause" }
    : asked.value;
  const rebuild = view?.rebuild;
  const beats = useMemo(() => (rebuild ? beatsOf(rebuild, names) : []), [rebuild]);
  const time = timeIn(beats);
  const second = other.waiting ? undefined : other.value;

  const draw = (room: Room) => {
    if (rebuild && !second) {
      return <Sequence event={rebuild} beats={beats} time={time} names={names} compact={compact.value} room={room} />;
    }
    const beat = time === beats.length - 1 ? Infinity : Math.ceil(time);
    const subjects = [view, second].flatMap((each) => subjectsOf(each, beat));
    subjects.sort((a, b) => a.title.localeCompare(b.title));
    if (subjects.length > 0) return <Still subjects={subjects} compact={compact.value} room={room} />;
    return <Empty>{asked.error ?? (asked.waiting ? "Going to that moment…" : "No Java frame is on the stack.")}</Empty>;
  };
  const aboutOther = both.value && (other.waiting ? "Running on the other convention…" : other.error);
  return (
    <>
      {rebuild && <Player beats={beats} />}
      {aboutOther && <p class="strip">{aboutOther}</p>}
      <Surface subject={rebuild ?? view?.picture} isBusy={asked.waiting || other.waiting} draw={draw} />
    </>
  );
}
