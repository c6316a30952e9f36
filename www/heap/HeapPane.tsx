/** The views of the heap: the generations over time, what one collection did, and one object. */
import { type HeapView, heapView, opened } from "../app/inspecting.ts";
import { selection } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import type { Run } from "../run/run.ts";
import { Button, Empty, Tabs } from "../shell/parts.tsx";
import { GenerationsView } from "./GenerationsView.tsx";
import { MoveView } from "./MoveView.tsx";
import { collections, momentOf, neighbour, selectedRank } from "./moments.ts";
import { ObjectView } from "./ObjectView.tsx";
import { RootsView } from "./RootsView.tsx";
import { RememberedView, SurvivorsView } from "./WorkViews.tsx";
import "./heap.css";

const TABS: [HeapView, string, string][] = [
  ["generations", "Generations", "When did the collector run, and why?"],
  ["survivors", "Survivors", "What survived this collection, and what died?"],
  ["roots", "Roots", "Which references does the collector start from?"],
  ["remembered", "Remembered set", "Which old objects referred to young ones?"],
  ["move", "Move", "How does an object move?"],
  ["object", "Object", "What is in this object, and why is it alive?"],
];

const OF_A_COLLECTION = { survivors: SurvivorsView, remembered: RememberedView, move: MoveView };

function Stepper() {
  const [all, rank] = [collections.value, selectedRank.value];
  if (all.length === 0) return null;
  const button = (backwards: boolean) => {
    const target = neighbour(backwards);
    const [icon, label] = backwards
      ? (["back", "Previous collection"] as const)
      : (["forward", "Next collection"] as const);
    return (
      <Button
        quiet
        icon={icon}
        label={label}
        disabled={!target}
        onClick={() => target && reveal(target.index, "heap")}
      />
    );
  };
  return (
    <span class="pager">
      {button(true)}
      {rank < 0 ? "collection" : `${(rank + 1).toLocaleString("en")} of ${all.length.toLocaleString("en")}`}
      {button(false)}
    </span>
  );
}

function NoCollection() {
  const nearest = neighbour(false) ?? neighbour(true);
  if (!nearest)
    return <Empty>This view is of a collection, and the run has recorded none. Generations says why.</Empty>;
  return (
    <Empty>
      This view is of a collection.{" "}
      <button type="button" class="link" onClick={() => reveal(nearest.index, "heap")}>
        Go to the nearest one
      </button>
    </Empty>
  );
}

function Body({ run }: { run: Run }) {
  const [view, selected] = [heapView.value, selection.value];
  if (view === "generations") return <GenerationsView run={run} />;
  if (view === "roots")
    return selected ? <RootsView moment={momentOf(run, selected)} /> : <Empty>Pick a moment in the timeline.</Empty>;
  if (view === "object") {
    const entry = opened.value.at(-1);
    if (selected && entry?.run === run) return <ObjectView entry={entry} selection={selected} />;
    return <Empty>Click any reference to look inside its object: under Roots, or in the Frames or Threads pane.</Empty>;
  }
  const [View, collection] = [OF_A_COLLECTION[view], collections.value[selectedRank.value]];
  return selected && collection ? <View moment={momentOf(run, selected)} collection={collection} /> : <NoCollection />;
}

export function HeapPane({ run }: { run: Run }) {
  const show = (view: HeapView) => {
    heapView.value = view;
  };
  return (
    <>
      <div class="views">
        <Tabs label="Views of the heap" tabs={TABS} current={heapView.value} onPick={show} />
        <Stepper />
      </div>
      <Body run={run} />
    </>
  );
}
