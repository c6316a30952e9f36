import type { RegisterWindows, StackPicture } from "../vm.ts";
import { clip, LETTER, RING } from "./geometry.ts";
import { frameName, toneOf } from "./rows.ts";

const OUTER = 56;
const INNER = 28;

interface Props {
  picture: StackPicture;
  windows: RegisterWindows;
  x: number;
  y: number;
  width: number;
}

/** SPARC's register windows, each marked with the frame that has it. */
export function Ring({ picture, windows: { windows, current, can_save, can_restore }, x, y, width }: Props) {
  const polar = (turn: number, radius: number) => {
    const angle = (2 * Math.PI * turn) / windows.length;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)] as const;
  };
  const youngest = picture.frames[0];
  const spilled = picture.older_frames + picture.frames.length - can_restore - 1;
  const facts = [
    `w${current}: ${youngest ? frameName(youngest) : "current"}`,
    `${can_restore + 1} in use, ${can_save} free`,
    spilled > 0 ? `${spilled} spilled to the stack` : "none spilled",
  ];
  return (
    <g class="ring" transform={`translate(${x + OUTER + 4} ${y + RING / 2 - 4})`}>
      {windows.map(({ frame, first_register }, number) => {
        const [from, to] = [number - 0.47, number + 0.47];
        const outer = `M${polar(from, OUTER)}A${OUTER} ${OUTER} 0 0 1 ${polar(to, OUTER)}`;
        const inner = `L${polar(to, INNER)}A${INNER} ${INNER} 0 0 0 ${polar(from, INNER)}z`;
        const [textX, textY] = polar(number, (OUTER + INNER) / 2);
        const state = frame === null ? "free" : number === current ? "current" : "";
        return (
          <g key={first_register} class={`window ${state} ${toneOf(picture, frame ?? undefined)}`}>
            <title>{`Window ${number}: ${frame === null ? "free" : `frame #${frame + 1}`}`}</title>
            <path d={outer + inner} />
            <text x={textX} y={textY + 4} text-anchor="middle">
              {frame === null ? "" : `#${frame + 1}`}
            </text>
          </g>
        );
      })}
      <text class="address" y={4} text-anchor="middle">{`CWP ${current}`}</text>
      {facts.map((fact, line) => (
        <text key={fact} x={OUTER + 14} y={line * 17 - 13}>
          {clip(fact, (width - 2 * OUTER - 18) / LETTER)}
        </text>
      ))}
    </g>
  );
}
