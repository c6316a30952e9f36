import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../run/run.ts";
import { Superseded } from "../worker/machine.ts";

export interface Answer<T> {
  /** The last answer stays while the next is awaited, so that stepping does not flicker. */
  value?: T;
  error?: string;
  waiting: boolean;
}

/** Asks a question whenever `inputs` change. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<{ value?: T; error?: string; inputs?: unknown[] }>({});
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setAnswer({ value, inputs }),
      (error) => wanted && !(error instanceof Superseded) && setAnswer({ error: messageOf(error), inputs }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return { ...answer, waiting: inputs.some((input, index) => !answer.inputs || input !== answer.inputs[index]) };
}

/** A reference for an element, and the width of its content. */
export function useWidth<T extends HTMLElement>() {
  const element = useRef<T>(null);
  const [width, setWidth] = useState(800);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(Math.floor(entry.contentRect.width)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, width] as const;
}

/** Scrolls a container, and nothing around it, to show one of its descendants. */
export function scrollTo(container: Element | null | undefined, selector: string): void {
  const target = container?.querySelector(selector)?.getBoundingClientRect();
  if (!container || !target) return;
  const box = container.getBoundingClientRect();
  if (target.top < box.top || target.bottom > box.bottom) container.scrollTop += target.top - box.top - box.height / 3;
}
