import { useEffect, useRef } from "preact/hooks";
import { selectedEvent, selection } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import { showJdk } from "../app/state.ts";
import { BOOT_STAND_IN, type EventLog, type Indexed } from "../run/event-log.ts";
import { classKey, className } from "../run/identity.ts";
import { count } from "../run/words.ts";
import { scrollTo } from "../shell/hooks.ts";
import { Toggle } from "../shell/parts.tsx";
import type { EventOf, VmEvent } from "../vm.ts";

/** It exists before a run starts, and so has no event. */
const BOOT = { id: 0, name: "boot", parent: null };
const MOST_CLASSES = 600;

/** The class that an event is about. */
function classOf(event: VmEvent | undefined): string | undefined {
  if (event?.kind === "class-load") return classKey(event.class, event.loader_id);
  if (event?.kind === "inline") return classKey(className(event.callee), event.callee_loader_id);
  if (event?.kind === "invalidate" && event.class) return classKey(event.class, event.class_loader_id ?? 0);
  const method = event?.kind === "deopt" ? event.frames[0] : event;
  return method && "method" in method ? classKey(className(method.method), method.loader_id) : undefined;
}

export function LoadersPane({ log }: { log: EventLog }) {
  const surface = useRef<HTMLElement>(null);
  const loaders = new Map<number, { id: number; name: string; parent: number | null }>([[BOOT.id, BOOT]]);
  const loads: Indexed<EventOf<"class-load">>[] = [];
  for (const [index, event] of log.all().entries()) {
    if (event.kind === "loader" && event.id !== BOOT_STAND_IN) loaders.set(event.id, event);
    if (event.kind === "class-load") loads.push({ index, event });
  }
  const classes = Map.groupBy(loads, ({ event }) => event.loader_id);
  const children = Map.groupBy(loaders.values(), ({ parent }) => (parent === BOOT_STAND_IN ? BOOT.id : parent));

  const chosen = selectedEvent.value;
  const now = selection.value?.event ?? (selection.value?.stop?.events ?? Infinity) - 1;
  const [lit, { names }] = [classOf(chosen), log];
  const isLit = ({ event }: (typeof loads)[number]) => classOf(event) === lit;
  useEffect(() => scrollTo(surface.current, "[aria-current=true]"), [chosen]);

  const branch = (parent: number | null) => (
    <ul class="loaders">
      {children.get(parent)?.map(({ id }) => {
        const all = classes.get(id) ?? [];
        const shown = all.filter((each) => showJdk.value || !each.event.jdk || isLit(each));
        const hidden = all.length - shown.length;
        const cut = shown.filter((each, at) => at >= MOST_CLASSES && !isLit(each)).length;
        const more = [cut > 0 && `${cut} more`, hidden > 0 && `${hidden} of the JDK's`].filter(Boolean).join(" and ");
        return (
          <li key={id}>
            <div class="loader" aria-current={chosen?.kind === "loader" && chosen.id === id}>
              <h3>
                {names.loader(id)} <small>{`defined ${count(all.length, "class", "classes")} in this run`}</small>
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
                      {each.event.class.includes("/") ? names.class(each.event.class) : each.event.class}
                    </button>
                  ) : null,
                )}
                {more && shown.length > 0 && <span class="muted">{`and ${more}`}</span>}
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
