/** A first visit waits for the whole of the main script, so what it does not show is fetched when it is first wanted. */
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Empty } from "./parts.tsx";

export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  return (props) => {
    const [hasFailed, setFailed] = useState(false);
    useEffect(() => {
      const keep = (component: ComponentType<Props>) => {
        loaded.value = component;
      };
      load().then(keep, () => setFailed(true));
    }, []);
    const Loaded = loaded.value;
    if (Loaded) return <Loaded {...props} />;
    return (
      <div aria-busy={!hasFailed}>
        <Empty>{hasFailed ? "This part of the page could not be fetched. Reload the page." : "Loading…"}</Empty>
      </div>
    );
  };
}
