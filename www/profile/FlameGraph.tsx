/** Draws flames, with callers above. A box has the colour of the tier in which its method did most of its own work. */
import { LETTER } from "../drawing/geometry.ts";
import { pressable } from "../drawing/pressable.ts";
import { methodName } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import { type Measure, percent } from "../run/profile.ts";
import { type Flame, isWithin, mainSpender, SPENDERS } from "./flames.ts";
import { amountText } from "./words.ts";
import "./profile.css";

export const ROW = 17;
/** A narrower box could be neither seen nor pointed at. */
const NARROWEST = 2;

export interface Box {
  flame: Flame;
  x: number;
  width: number;
}

/** The boxes that show when `focus` has the whole width. */
export function boxesOf(flames: Flame[], focus: Flame | undefined, width: number): Box[] {
  if (!focus) return [];
  const scale = width / (focus.to - focus.from);
  return flames.flatMap((flame) => {
    if (isWithin(focus, flame)) return { flame, x: 0, width };
    const box = { flame, x: (flame.from - focus.from) * scale, width: (flame.to - flame.from) * scale };
    return box.width >= NARROWEST && isWithin(flame, focus) ? box : [];
  });
}

export const heightOf = (boxes: Box[]): number =>
  ROW * (boxes.reduce((most, { flame }) => Math.max(most, flame.depth), 0) + 1);

interface Props {
  boxes: Box[];
  names: Names;
  measure: Measure;
  y: number;
  /** The label of the box that is the whole run. */
  title: string;
  isLit?: (flame: Flame) => boolean;
  onPick?: (flame: Flame) => void;
}

export function FlameGraph({ boxes, names, measure, y, title, isLit, onPick }: Props) {
  const whole = boxes[0]?.flame.total ?? 0;
  return (
    <g transform={`translate(0 ${y})`}>
      {boxes.map(({ flame, x, width }) => {
        const [name, share] = [flame.method ? names.method(flame.method) : title, percent(flame.total, whole)];
        const figure = flame.method ? share : amountText(whole, measure);
        const letters = (width - 6) / LETTER;
        const bare = flame.method ? methodName(flame.method.method) : "";
        const label = [`${name} ${figure}`, name, bare].find((text) => text.length <= letters);
        const spender = mainSpender(flame);
        const told = `${name}: ${amountText(flame.total, measure)} (${share}), with all that it calls`;
        return (
          <g
            key={flame.stack}
            class={`flame spent-${spender ?? "nothing"} ${flame.method?.jdk === false ? "own" : ""} ${isLit?.(flame) ? "lit" : ""}`}
            transform={`translate(${x} ${flame.depth * ROW})`}
            {...(onPick && { ...pressable(() => onPick(flame)), tabindex: label ? 0 : -1 })}
          >
            <title>{told}</title>
            <rect width={Math.max(width - 1, 1)} height={ROW - 1} rx={2} />
            {label && (
              <text x={3} y={12}>
                {label}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}

/** The colours, each with its share of the run if that is given. */
export function Legend({ y, figures }: { y: number; figures?: Record<string, string> }) {
  let end = 0;
  return (
    <g class="flame-legend" transform={`translate(0 ${y})`}>
      {Object.entries(SPENDERS).map(([spender, name]) => {
        if (figures && !figures[spender]) return null;
        const [x, text] = [end, `${name} ${figures?.[spender] ?? ""}`.trim()];
        end += (text.length + 4) * LETTER;
        return (
          <g key={spender} class={`flame spent-${spender}`} transform={`translate(${x} 0)`}>
            <rect y={3} width={10} height={10} rx={2} />
            <text x={14} y={12}>
              {text}
            </text>
          </g>
        );
      })}
    </g>
  );
}
