/** Draws the timeline on a canvas: only the lanes in view, and at most one mark to each few pixels of a lane. */
import { clip } from "../frames/geometry.ts";
import { countBefore, type Lanes, type Mark, stepAt } from "./lanes.ts";

export const LANE = 18;
export const AXIS = 18;
const MARGIN = 12;

export interface Viewport {
  width: number;
  height: number;
  scroll: number;
  /** The part of the run that is in view. */
  from: number;
  to: number;
}

export const namesWidth = ({ width }: Viewport) => (width < 520 ? 104 : 150);
const trackWidth = (view: Viewport) => view.width - namesWidth(view) - 2 * MARGIN;

export function xOf(view: Viewport, at: number): number {
  return namesWidth(view) + MARGIN + ((at - view.from) / (view.to - view.from)) * trackWidth(view);
}

export function placeAt(view: Viewport, x: number): number {
  return view.from + ((x - namesWidth(view) - MARGIN) / trackWidth(view)) * (view.to - view.from);
}

const SHAPES: Record<string, string> = {
  "■": "M-4-4h8v8h-8z",
  "▲": "M0-6l6 11h-12z",
  "▼": "M0 6l6-11h-12z",
  "◆": "M0-5l5 5-5 5-5-5z",
  "●": "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  "○": "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0M-3 0a3 3 0 1 1 6 0a3 3 0 1 1-6 0",
  "✕": "M-5-3l2-2 3 3 3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3z",
  "!": "M-2-7h4v9h-4zM-2 4h4v3h-4z",
};
const shapes = new Map(Object.entries(SHAPES).map(([glyph, path]) => [glyph, new Path2D(path)]));
const steps = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function paint(canvas: HTMLCanvasElement, model: Lanes, view: Viewport, cursor?: number, selected?: Mark): void {
  const { width, height, scroll } = view;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  const colours = new Map<string, string>();
  const colour = (name: string) => {
    // The variables hold both themes' colours, and only a real property says which applies.
    if (!colours.has(name)) {
      canvas.style.color = `var(--${name})`;
      colours.set(name, style.color);
    }
    return colours.get(name) ?? "";
  };
  const box = (name: string, x: number, y: number, across: number, down: number) => {
    pen.fillStyle = colour(name);
    pen.fillRect(x, y, across, down);
  };
  const drawMark = (mark: Mark, y: number) => {
    const shape = shapes.get(mark.glyph);
    if (!shape) return;
    pen.save();
    pen.translate(xOf(view, mark.at), y);
    if (mark === selected) pen.scale(1.35, 1.35);
    [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [colour("surface"), colour(mark.tone), 2.5];
    pen.stroke(shape);
    pen.fill(shape);
    pen.restore();
  };

  const first = Math.floor(scroll / LANE);
  const left = namesWidth(view);
  model.lanes.slice(first, first + Math.ceil(height / LANE)).forEach((lane, offset) => {
    const y = AXIS + (first + offset) * LANE - scroll + LANE / 2;
    const isSelected = selected?.lane === first + offset;
    if (isSelected) box("sunken", 0, y - LANE / 2, width, LANE);
    for (const { tier, from, to } of lane.spans) {
      if (to < view.from || from > view.to) continue;
      const [start, end] = [Math.max(xOf(view, from), left), Math.min(xOf(view, to), width)];
      // The tiers differ in thickness as well as in colour.
      const thickness = { interpreted: 2, inlined: 6, compiled: 10 }[tier];
      box(`lane-${tier}`, start, y - thickness / 2, Math.max(end - start, 1), thickness);
    }
    if (cursor !== undefined) box("ink", xOf(view, cursor) - 0.5, y - LANE / 2, 1, LANE);
    for (let next = countBefore(lane.marks, ({ at }) => at >= view.from); ; ) {
      const mark = lane.marks[next];
      if (!mark || mark.at > view.to) break;
      drawMark(mark, y);
      const clear = placeAt(view, xOf(view, mark.at) + 3);
      next = countBefore(lane.marks, ({ at }) => at > clear);
    }
    if (selected && isSelected) drawMark(selected, y);
    box(isSelected ? "sunken" : "surface", 0, y - LANE / 2, left, LANE);
    pen.font = `${isSelected ? "bold " : ""}11px ${style.fontFamily}`;
    pen.fillStyle = colour(first + offset === 0 ? "muted" : "ink");
    pen.fillText(clip(lane.name, (left - 12) / 6.65), 12, y + 4);
  });

  box("surface", 0, 0, width, AXIS);
  pen.font = `10px ${style.fontFamily}`;
  pen.fillStyle = colour("muted");
  pen.fillText("steps", 12, 12);
  for (let x = left + MARGIN; x < width - 50; x += 96) {
    pen.fillRect(x, 4, 1, 10);
    pen.fillText(steps.format(stepAt(model, placeAt(view, x))), x + 4, 12);
  }
}
