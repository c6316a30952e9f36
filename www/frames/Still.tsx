import type { StackPicture } from "../vm.ts";
import { clamp, GUTTER, place } from "./geometry.ts";
import { Picture } from "./Picture.tsx";

export const ARCH_NAMES: Record<string, string> = { ppc64: "PPC64", sparc: "SPARC" };

/** One picture with its registers beside it, if there is room, or several pictures side by side. */
export function Still({ pictures, compact, width }: { pictures: StackPicture[]; compact: boolean; width: number }) {
  const folding = { compact, kept: new Set<number>() };
  const beside = pictures.length === 1 && width >= 600;
  const column = clamp(beside ? (width - 3 * GUTTER) * 0.55 : width / pictures.length - GUTTER - 8, 270, 480);
  const registers = beside ? Math.min(width - 3 * GUTTER - column - 8, 380) : undefined;
  const all = pictures.map((picture, index) =>
    place(picture, folding, { x: GUTTER + index * (column + GUTTER + 8), y: 0 }, column, registers),
  );
  const right = Math.max(...all.map(({ registers }) => registers.x + registers.width)) + 8;
  return (
    <svg
      class="drawing"
      width={right}
      height={Math.max(...all.map(({ height }) => height))}
      role="group"
      aria-label="The stack"
    >
      {all.map((placed) => (
        <Picture
          key={placed.picture.arch}
          placed={placed}
          title={`${ARCH_NAMES[placed.picture.arch]} stack`}
          gutter="left"
        />
      ))}
    </svg>
  );
}
