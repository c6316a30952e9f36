import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../run/run.ts";
import { Superseded } from "../worker/machine.ts";

export interface AsyncResult<T> {
  /** The last result stays while the next is awaited, so that stepping does not flicker. */
  value?: T;
  error?: string;
  waiting: boolean;
}

/** Calls `compute` whenever `inputs` change. */
export function useAsync<T>(compute: () => Promise<T>, inputs: unknown[]): AsyncResult<T> {
  const [result, setResult] = useState<{ value?: T; error?: string; inputs?: unknown[] }>({});
  useEffect(() => {
    let wanted = true;
    compute().then(
      (value) => wanted && setResult({ value, inputs }),
      (error) => wanted && setResult({ error: error instanceof Superseded ? "Stopped." : messageOf(error), inputs }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return { ...result, waiting: !result.inputs || inputs.some((input, index) => input !== result.inputs?.[index]) };
}

/** The space inside an element, in CSS pixels. */
export interface Room {
  width: number;
  height: number;
  /** How much larger than usual the page's type is. */
  type: number;
}

const USUAL_REM = 16;

/** A reference for an element, and the room in it. */
export function useRoom<T extends HTMLElement>() {
  const element = useRef<T>(null);
  const [room, setRoom] = useState<Room>({ width: 800, height: 400, type: 1 });
  useLayoutEffect(() => {
    const measured = element.current;
    if (!measured) return;
    const measure = () => {
      const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(measured);
      const less = (size: number, ...paddings: string[]) =>
        Math.floor(paddings.reduce((rest, padding) => rest - Number.parseFloat(padding), size));
      // The height takes no notice of a scroll bar, which a picture drawn for that height might make come and go.
      const next = {
        width: less(measured.clientWidth - 1, paddingLeft, paddingRight),
        height: less(measured.offsetHeight - 1, paddingTop, paddingBottom),
        type: Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_REM,
      };
      if (next.width > 0) setRoom((old) => (JSON.stringify(old) === JSON.stringify(next) ? old : next));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    return () => observer.disconnect();
  }, []);
  return [element, room] as const;
}

/** Scrolls a container, and nothing around it, to show one of its descendants, or else the start of that. */
export function scrollTo(container: Element | null | undefined, selector: string): void {
  const target = container?.querySelector(selector)?.getBoundingClientRect();
  if (!container || !target) return;
  const box = container.getBoundingClientRect();
  if (target.top >= box.top && target.bottom <= box.bottom) return;
  container.scrollTop += target.top - box.top - Math.max(box.height - target.height, 0) / 2;
}
