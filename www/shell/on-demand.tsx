/** A first visit waits for the whole of the main script, so what it does not show is fetched when it is first wanted. */
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { NOT_FETCHED, tell } from "../app/telling.ts";
import { Empty } from "./parts.tsx";

/** What `floats` over the page, as a dialog does, has no room in which to say that it is loading. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  floats?: "floats",
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  return (props) => {
    const [hasFailed, setFailed] = useState(false);
    useEffect(() => {
      const keep = (component: ComponentType<Props>) => {
        loaded.value = component;
      };
      load().then(keep, () => {
        setFailed(true);
        if (floats) tell(NOT_FETCHED);
      });
    }, []);
    const Loaded = loaded.value;
    if (Loaded) return <Loaded {...props} />;
    return (
      <div aria-busy={!hasFailed} hidden={!!floats}>
        {!floats && <Empty>{hasFailed ? NOT_FETCHED : "Loading…"}</Empty>}
      </div>
    );
  };
}
