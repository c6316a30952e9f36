import { clip, LETTER } from "../drawing/geometry.ts";
import type { RegisterWindows, StackPicture } from "../vm.ts";
import { frameNumber, toneOf } from "./labels.ts";
import { numbered } from "./rows.ts";

interface Props {
  picture: StackPicture;
  windows: RegisterWindows;
  x: number;
  y: number;
  width: number;
  height: number;
}

/** SPARC's register windows, each marked with the frame that has it. */
export function Ring({ picture, windows: { windows, current, can_save, can_restore }, x, y, width, height }: Props) {
  const [radius, hole] = [height / 2 - 2, height / 6];
  const polar = (turn: number, distance: number) => {
    const angle = (2 * Math.PI * turn) / windows.length;
    return [distance * Math.sin(angle), -distance * Math.cos(angle)] as const;
  };
  // A thread's first window is that of the VM's own code, which called Java and has no frame in the picture.
  const frames = picture.older_frames + picture.frames.length;
  const inRing = Math.min(can_restore + 1, frames);
  const nameOf = (frame: number) => (frame < frames ? String(frame + 1) : "VM");
  const facts = [
    `current window (CWP): ${current}`,
    `${can_restore + 1} in use: ${numbered(0, inRing)}${can_restore === frames ? ", VM" : ""}`,
    `${can_save} free, 1 reserved`,
    can_restore === frames ? "none spilled" : `${frames - inRing} spilled, and VM`,
  ];
  return (
    <g class="ring" transform={`translate(${x + radius + 4} ${y + radius})`}>
      {windows.map(({ frame, first_register }, number) => {
        const [from, to] = [number - 0.47, number + 0.47];
        const outer = `M${polar(from, radius)}A${radius} ${radius} 0 0 1 ${polar(to, radius)}`;
        const inner = `L${polar(to, hole)}A${hole} ${hole} 0 0 0 ${polar(from, hole)}z`;
        const [textX, textY] = polar(number, (radius + hole) / 2);
        const state = frame === null ? "free" : number === current ? "current" : "";
        return (
          <g key={first_register} class={`window ${state} ${toneOf(picture, frame ?? undefined)}`}>
            <title>{`Window ${number}: ${frame === null ? "not in use" : frame < frames ? frameNumber(frame) : "the VM's own code, which called Java"}`}</title>
            <path d={outer + inner} />
            <text x={textX} y={textY + 4} text-anchor="middle">
              {frame === null ? "" : nameOf(frame)}
            </text>
          </g>
        );
      })}
      {facts.map((fact, line) => (
        <text key={fact} x={radius + 14} y={line * 13.5 - 16}>
          {clip(fact, (width - 2 * radius - 18) / LETTER)}
        </text>
      ))}
    </g>
  );
}
