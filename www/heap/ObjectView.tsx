/** One object, word by word: what it holds, and why it is alive. A removed object has its recipe instead. */
import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
import { heapView, inspect, type Opened, opened } from "../app/inspecting.ts";
import { pickSource } from "../app/selection.ts";
import { reveal, travel } from "../app/session.ts";
import { pane } from "../app/state.ts";
import { goalOf, type Selection } from "../run/bookmark.ts";
import { sourcePositionOf } from "../run/identity.ts";
import { atLine, bareAddress, count } from "../run/words.ts";
import { useAsync } from "../shell/hooks.ts";
import { Button } from "../shell/parts.tsx";
import type { ObjectContents, ObjectParts, ObjectRecipe, RootPath } from "../vm.ts";
import { describePath, heldCell, PATH_COLUMNS, pathLines } from "./cells.ts";
import { generation, generationTone, objectLabel, size, typeLabel } from "./labels.ts";
import { askHeap, type Collection, collections, follow, type Moment, momentOf, useHeap } from "./moments.ts";
import { type Line, type Picture, Sheet } from "./Sheet.tsx";

function goBack(): void {
  const from = opened.value.at(-1)?.from;
  batch(() => {
    if (opened.value.length === 1 && from) [pane.value, heapView.value] = from;
    opened.value = opened.value.slice(0, -1);
  });
}

const Back = () => (
  <Button quiet icon="back" onClick={goBack}>
    Back
  </Button>
);

function Pager({ layout: { length, first, page }, onPick }: { layout: ObjectParts; onPick: (first: number) => void }) {
  if (length === null || length <= page) return null;
  const pick = (index: number) => onPick(Math.max(Math.min(Math.floor(index) || 0, length - 1), 0));
  return (
    <span class="pager">
      <Button quiet icon="back" label="Earlier elements" disabled={first === 0} onClick={() => pick(first - page)} />
      <label>
        From index{" "}
        <input
          type="number"
          min={0}
          max={length - 1}
          value={first}
          onChange={({ currentTarget }) => pick(currentTarget.valueAsNumber)}
        />
      </label>
      <Button
        quiet
        icon="forward"
        label="Later elements"
        disabled={first + page >= length}
        onClick={() => pick(first + page)}
      />
    </span>
  );
}

const columnsWith = (stored: string) => [
  { title: "Offset", right: true },
  { title: "Name" },
  { title: "Type" },
  { title: stored },
  { title: "Holds" },
];

function partLines(
  { parts, length, first, page }: ObjectParts,
  tone: string,
  moment: Moment,
  { thing }: Opened,
): Line[] {
  const lines: Line[] = [];
  const omit = (elements: number) => elements > 0 && lines.push({ note: `⋯ ${count(elements, "element")} not shown.` });
  for (const [index, { offset, size: bytes, role, name, declared, stored, holds }] of parts.entries()) {
    if (role === "element" && parts[index - 1]?.role !== "element") omit(first);
    const type = declared ? typeLabel(declared, moment.run.log.names) : count(bytes, "byte");
    lines.push({
      cells: [
        { text: `+${offset}`, style: "address" },
        { text: name, style: declared ? "variable" : undefined },
        type,
        { text: stored, style: "address" },
        heldCell(holds, moment, thing),
      ],
      tone: declared ? tone : "tone-plain",
      faint: role === "padding",
    });
  }
  omit((length ?? 0) - first - page);
  return lines;
}

function contentsPicture(
  { object, size: bytes, text, layout }: ObjectContents,
  moment: Moment,
  entry: Opened,
): Picture {
  const tone = generationTone(object.young);
  const moved = object.was === null || object.was === object.address ? "" : `, moved from ${bareAddress(object.was)}`;
  const note = `${size(bytes)}, ${generation(object.young)} generation${moved}`;
  const lines: Line[] = [{ heading: objectLabel(object, moment.run.log.names), note, tone }];
  if (text)
    lines.push({
      note: `Its text is ${JSON.stringify(text[0])}${text[1] ? ` and ${count(text[1], "more character")}` : ""}.`,
    });
  const words = moment.when === "before" ? "This is the object just before the collection." : "";
  return { words, columns: columnsWith("Bits"), lines: [...lines, ...partLines(layout, tone, moment, entry)] };
}

function pathPicture(path: RootPath | null, { object }: ObjectContents, moment: Moment): Picture | string {
  if (path) return { words: describePath(path), columns: PATH_COLUMNS, lines: pathLines(path, moment) };
  const by = object.young ? "The next collection" : "It is old, so only a major collection";
  return `No root reaches ${objectLabel(object, moment.run.log.names)}: it is garbage. ${by} can free it.`;
}

/** The collection that has just copied the object, or else the next one that will copy it or free it. */
function collectionOf({ object, era }: ObjectContents, { selection }: Moment): Collection | undefined {
  if (object.was !== null) return collections.value.find(({ index }) => index === selection.event);
  return collections.value.filter(({ event }) => object.young || event.major)[era];
}

function Stale({ entry: { selection } }: { entry: Opened }) {
  const go = () => (selection.stop ? travel(goalOf(selection)) : reveal(selection.event, "heap"));
  return (
    <button type="button" class="link" onClick={go}>
      Go back to the moment at which it was opened
    </button>
  );
}

interface Props {
  entry: Opened;
  moment: Moment;
  /** Whether the selection is still the one at which the object was opened. */
  isSame: boolean;
}

function Allocated({ entry, moment, isSame }: Props) {
  const [first, setFirst] = useState(0);
  const [asksWhy, setAsksWhy] = useState(false);
  const { address } = entry.thing;
  const asked = useAsync(async () => {
    // An address that was never looked up at its own moment cannot be told from another object's.
    if (!isSame && entry.era === undefined) return null;
    const contents = await askHeap<ObjectContents>(moment, "ask_object", { address, first, era: entry.era });
    entry.era ??= contents?.era;
    const path = contents && asksWhy ? await askHeap<RootPath>(moment, "ask_why_alive", { address }) : undefined;
    return contents && { contents, path, moment };
  }, [moment.selection, moment.when, first, asksWhy]);

  // The last answer stays while another page of it is fetched, but not when the moment changes.
  const shown = asked.waiting && asked.value?.moment.selection !== moment.selection ? { waiting: true } : asked;
  const contents = "value" in shown ? shown.value?.contents : undefined;
  const collection = contents && collectionOf(contents, moment);
  const gone = isSame
    ? `No object starts at ${bareAddress(address ?? 0)}.`
    : "The address of this object does not name it at the selected moment. Either it has not been allocated yet, or a collection lies between the two moments, and collections move objects.";
  return (
    <>
      <div class="toolbar heap-tools">
        <Back />
        {contents && (
          <Button pressed={asksWhy} onClick={() => setAsksWhy(!asksWhy)}>
            Why is this alive?
          </Button>
        )}
        {contents && collection && (
          <Button
            title={
              contents.object.was === null
                ? "See what its next collection does with it"
                : "See how this collection moved it"
            }
            onClick={() => {
              const was = contents.object.was ?? contents.object.address;
              follow(collection, was, objectLabel({ ...contents.object, address: was }, moment.run.log.names));
            }}
          >
            Follow it
          </Button>
        )}
        {contents && !asksWhy && <Pager layout={contents.layout} onPick={setFirst} />}
        {!isSame && !asked.waiting && !contents && <Stale entry={entry} />}
      </div>
      <Sheet<NonNullable<typeof asked.value> | null>
        label="Object"
        asked={shown}
        picture={(answer) => {
          if (!answer) return gone;
          return answer.path === undefined
            ? contentsPicture(answer.contents, moment, entry)
            : pathPicture(answer.path, answer.contents, moment);
        }}
      />
    </>
  );
}

function recipePicture({ class: type, variable, site, layout }: ObjectRecipe, moment: Moment, entry: Opened): Picture {
  const { names } = moment.run.log;
  const heading = `${variable ? `${variable}: ` : ""}a removed ${typeLabel(type, names)}`;
  const [note, tone] = [`new in ${names.method(site)}${atLine(site, names)}`, "tone-compiled-0"];
  const use =
    entry.thing.thread_id === undefined
      ? "The deoptimisation made the object from this recipe."
      : "A deoptimisation would make the object from this recipe.";
  return {
    words: `Its allocation was removed (scalar replacement), so compiled code has only the values of its fields. ${use}`,
    columns: columnsWith("Kept as"),
    lines: [
      { heading, note, tone, press: () => pickSource(sourcePositionOf(site)) },
      ...partLines(layout, tone, moment, entry),
    ],
  };
}

function Removed({ entry, moment, isSame }: Props) {
  const [first, setFirst] = useState(0);
  const { address, ...which } = entry.thing;
  const answer = useHeap<ObjectRecipe>(moment, "ask_recipe", { ...which, first });
  const asked = isSame ? answer : { value: null, waiting: false };
  return (
    <>
      <div class="toolbar heap-tools">
        <Back />
        {!isSame && <Stale entry={entry} />}
        {isSame && address !== undefined && (
          <Button onClick={() => inspect({ address }, moment.when)}>Open the object that was made</Button>
        )}
        {asked.value && <Pager layout={asked.value.layout} onPick={setFirst} />}
      </div>
      <Sheet
        label="Recipe"
        asked={asked}
        picture={(recipe) =>
          recipe
            ? recipePicture(recipe, moment, entry)
            : "A recipe belongs to one safepoint, and the selected moment is not at it."
        }
      />
    </>
  );
}

export function ObjectView({ entry, selection }: { entry: Opened; selection: Selection }) {
  const isSame = JSON.stringify(goalOf(selection)) === JSON.stringify(goalOf(entry.selection));
  const moment = isSame ? { run: entry.run, selection, when: entry.when } : momentOf(entry.run, selection);
  const View = entry.thing.removed === undefined ? Allocated : Removed;
  return <View key={entry} entry={entry} moment={moment} isSame={isSame} />;
}
