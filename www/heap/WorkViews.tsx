/** What a collection found: the fate of each class's objects, and the remembered set. */
import { useState } from "preact/hooks";
import { inspect } from "../app/inspecting.ts";
import { count } from "../run/words.ts";
import type { ClassFates, CollectionWork, Objects } from "../vm.ts";
import { moveCell, referenceCell } from "./cells.ts";
import { size, typeLabel } from "./labels.ts";
import { type Collection, type Moment, useHeap } from "./moments.ts";
import { type Cell, type Line, type Picture, Sheet } from "./Sheet.tsx";

/** So many of the JDK's classes are listed until all are asked for, and so many of the program's own. */
const [LARGEST_LISTED, OWN_LISTED] = [8, 30];
const MOST_GROUPS = 60;
const NO_RECORD = "The replay did not reach this collection.";

type Fate = "promoted" | "kept" | "died";
type Tally = Pick<ClassFates, Fate>;

interface Props {
  moment: Moment;
  collection: Collection;
}

const survived = ({ promoted, kept }: Tally) => promoted.bytes + kept.bytes;
const bytesOf = (tally: Tally) => survived(tally) + tally.died.bytes;

function sum(tallies: Tally[]): Tally {
  const of = (fate: Fate): Objects => ({
    count: tallies.reduce((total, tally) => total + tally[fate].count, 0),
    bytes: tallies.reduce((total, tally) => total + tally[fate].bytes, 0),
  });
  return { promoted: of("promoted"), kept: of("kept"), died: of("died") };
}

function survivorsPicture({ classes }: CollectionWork, { moment, collection }: Props, showsAll: boolean): Picture {
  const { major } = collection.event;
  const fates: Fate[] = major ? ["promoted", "kept", "died"] : ["promoted", "died"];
  const sorted = classes.toSorted((a, b) => bytesOf(b) - bytesOf(a));
  const own = sorted.filter((each) => each.class.own).slice(0, OWN_LISTED);
  const listed = new Set(showsAll ? sorted : [...own, ...sorted.slice(0, LARGEST_LISTED)]);
  const [rest, all] = [sorted.filter((each) => !listed.has(each)), sum(classes)];

  const line = (name: Cell, tally: Tally, examples: Cell[] = []): Line => ({
    cells: [
      name,
      ...fates.flatMap((fate) =>
        tally[fate].count
          ? [
              tally[fate].count.toLocaleString("en"),
              { text: size(tally[fate].bytes).replace(/bytes?/, "B"), style: "address" as const },
            ]
          : ["0", ""],
      ),
      ...examples,
    ],
    tone: "tone-plain",
    bar: [
      { share: survived(tally) / (bytesOf(all) || 1), tone: "tone-old" },
      { share: tally.died.bytes / (bytesOf(all) || 1), tone: "tone-dead" },
    ],
  });
  const lines = [line({ text: "All classes", style: "variable" }, all)];
  for (const each of sorted.filter((it) => listed.has(it))) {
    const text = typeLabel(each.class, moment.run.log.names);
    const example = (address: number | null, fate: string, when: "event" | "before"): Cell =>
      address === null
        ? { text: "" }
        : { text: fate, hint: `Open a ${fate} ${text}`, press: () => inspect({ address }, when) };
    const examples = [example(each.survivor, "live", "event"), example(each.casualty, "dead", "before")];
    lines.push(line({ text, style: each.class.own ? "variable" : undefined }, each, examples));
  }
  if (rest.length > 0) lines.push(line({ text: count(rest.length, "other class", "other classes") }, sum(rest)));
  lines.push({
    note: "A bar is a class's share of the bytes that were collected: purple for those that survived, grey for those that were freed.",
  });
  if (collection.event.cause === "young-full") {
    lines.push({
      note: "The object that did not fit was allocated straight in the old generation, and is not counted here.",
    });
  }

  const titles = { promoted: "Promoted", kept: "Stayed old", died: "Died" };
  const columns = fates.flatMap((fate) => [
    { title: titles[fate], right: true },
    { title: "", right: true },
  ]);
  const [alive, met] = [all.promoted.count + all.kept.count, all.promoted.count + all.kept.count + all.died.count];
  const words = major
    ? `${alive.toLocaleString("en")} of the heap's ${count(met, "object")} survived. Young survivors were promoted to the old generation.`
    : `${alive.toLocaleString("en")} of ${count(met, "young object")} survived. Every survivor is promoted to the old generation.`;
  return { words, columns: [{ title: "Class" }, ...columns, { title: "Open" }, { title: "" }], lines };
}

export function SurvivorsView(props: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const asked = useHeap<CollectionWork>(props.moment, "ask_collection");
  return (
    <Sheet
      label="Survivors"
      asked={asked}
      picture={(work) => (work ? survivorsPicture(work, props, showsAll) : NO_RECORD)}
    >
      {(asked.value?.classes.length ?? 0) > LARGEST_LISTED && (
        <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer classes" : "Show every class"}
        </button>
      )}
    </Sheet>
  );
}

function rememberedPicture({ marked, remembered }: CollectionWork, { moment, collection }: Props): Picture | string {
  if (collection.event.major) {
    return "A major collection traces the old generation too, so it has no use for the remembered set. Pick a minor collection.";
  }
  const { names } = moment.run.log;
  const isOwn = ({ holder, object }: (typeof remembered)[number]) => Number(holder.class.own || object.class.own);
  const groups = remembered.toSorted((a, b) => isOwn(b) - isOwn(a) || b.references - a.references);
  const lines: Line[] = groups.slice(0, MOST_GROUPS).map(({ references, holder, field, object }) => ({
    cells: [
      referenceCell({ ...holder, brief: null }, moment),
      { text: field, style: "variable" },
      referenceCell(object, moment),
      moveCell(object, names),
      references > 1 ? `${(references - 1).toLocaleString("en")} more` : "",
    ],
    tone: "tone-old",
  }));
  if (groups.length > MOST_GROUPS) lines.push({ note: `${count(groups.length - MOST_GROUPS, "more row")} not shown.` });
  const young = groups.reduce((total, { references }) => total + references, 0);
  lines.push({
    note: `The write barrier had marked ${count(marked, "field or element", "fields and elements")}, of which ${young.toLocaleString("en")} still referred to a young object.${young > groups.length ? " One row stands for all of those in the same field of a class, or in arrays of one class." : ""}`,
  });
  return {
    words:
      "A minor collection does not search the old generation. The write barrier notes each old field that is given a young object, and that remembered set serves as more roots.",
    columns: young
      ? [
          { title: "Old object" },
          { title: "Field" },
          { title: "Refers to" },
          { title: "Its object" },
          { title: "Like it", right: true },
        ]
      : [],
    lines,
  };
}

export function RememberedView(props: Props) {
  const asked = useHeap<CollectionWork>(props.moment, "ask_collection");
  return (
    <Sheet
      label="Remembered set"
      asked={asked}
      picture={(work) => (work ? rememberedPicture(work, props) : NO_RECORD)}
    />
  );
}
