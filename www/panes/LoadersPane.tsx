import { useEffect, useRef } from "preact/hooks";
import { BOOT_STAND_IN, type Indexed, type Story } from "../run/story.ts";
import { className, count } from "../run/words.ts";
import { scrollTo } from "../shell/hooks.ts";
import { Toggle } from "../shell/parts.tsx";
import { reveal, selectedEvent, selection, showJdk } from "../state.ts";
import type { EventOf } from "../vm.ts";

/** It exists before a run starts, and so has no event. */
const BOOT = { id: 0, name: "boot", parent: null };
const MOST_CLASSES = 600;

export function LoadersPane({ story }: { story: Story }) {
  const surface = useRef<HTMLElement>(null);
  const loaders = new Map<number, { id: number; name: string; parent: number | null }>([[BOOT.id, BOOT]]);
  const loads: Indexed<EventOf<"class-load">>[] = [];
  story.all().forEach((event, index) => {
    if (event.kind === "loader" && event.id !== BOOT_STAND_IN) loaders.set(event.id, event);
    if (event.kind === "class-load") loads.push({ index, event });
  });
  const classes = Map.groupBy(loads, ({ event }) => event.loader_id);
  const children = Map.groupBy(loaders.values(), ({ parent }) => (parent === BOOT_STAND_IN ? BOOT.id : parent));

  const chosen = selectedEvent.value;
  const now = selection.value?.event ?? (selection.value?.stop?.events ?? Infinity) - 1;
  const isLit = ({ index, event }: (typeof loads)[number]) =>
    chosen?.kind === "inline"
      ? event.class === className(chosen.callee) && event.loader === chosen.callee_loader
      : index === selection.value?.event || (chosen?.kind === "invalidate" && chosen.class === event.class);
  useEffect(() => scrollTo(surface.current, "[aria-current=true]"), [chosen]);

  const branch = (parent: number | null) => (
    <ul class="loaders">
      {children.get(parent)?.map(({ id, name }) => {
        const all = classes.get(id) ?? [];
        const shown = all.filter((each) => showJdk.value || !each.event.jdk || isLit(each));
        const more = all.length - Math.min(shown.length, MOST_CLASSES);
        return (
          <li key={id}>
            <div class="loader">
              <h3>
                {name} <small>{`defined ${count(all.length, "class", "classes")} in this run`}</small>
              </h3>
              <div class="classes">
                {shown.map((each, at) =>
                  at < MOST_CLASSES || isLit(each) ? (
                    <button
                      key={each.index}
                      type="button"
                      class={each.index > now ? "chip later" : "chip"}
                      title={each.index > now ? "Not loaded yet at this moment" : undefined}
                      aria-current={isLit(each)}
                      onClick={() => reveal(each.index)}
                    >
                      {each.event.class}
                    </button>
                  ) : null,
                )}
                {more > 0 && shown.length > 0 && <span class="muted">{`and ${more} more`}</span>}
              </div>
            </div>
            {children.has(id) && branch(id)}
          </li>
        );
      })}
    </ul>
  );
  return (
    <>
      <section class="surface" ref={surface} tabindex={0} aria-label="Class loaders">
        {branch(null)}
      </section>
      <div class="toolbar footer">
        <p class="detail muted">Each loader hangs under its parent. A dashed class is loaded later than this moment.</p>
        <Toggle state={showJdk}>JDK classes</Toggle>
      </div>
    </>
  );
}
