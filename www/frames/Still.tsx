/** One picture with its registers beside it, if there is room, or several pictures side by side. */
import { useMemo } from "preact/hooks";
import type { When } from "../app/inspecting.ts";
import { shownStep } from "../app/views.ts";
import { clamp, fit, viewOf } from "../drawing/geometry.ts";
import type { Names } from "../run/names.ts";
import type { Room } from "../shell/hooks.ts";
import type { StackPicture } from "../vm.ts";
import { type Columns, columnsOf, GUTTER, place, widthNeeded, widthOfRegisters, widthOfRows } from "./layout.ts";
import { Picture } from "./Picture.tsx";
import { Scrolling } from "./Scrolling.tsx";

export interface Subject {
  picture: StackPicture;
  names: Names;
  title: string;
  /** See `Picture`. */
  when?: When;
}

const WIDEST_COLUMN = 440;
const MARGIN = 8;
/** So many of the youngest frames are drawn word by word, however little room there is. */
const FEWEST_DETAILED = 2;

function sideBySide(all: Columns[], available: number) {
  const needed = widthNeeded(all);
  const width = clamp(available / all.length - GUTTER - MARGIN, needed, WIDEST_COLUMN);
  return all.map((columns, index) =>
    place(columns, { x: GUTTER + index * (width + GUTTER + MARGIN), y: 0 }, { width }),
  );
}

function withRegistersBeside(columns: Columns, available: number, inView: number) {
  const [stack, registers] = [widthOfRows(columns.stack), widthOfRegisters(columns, "beside")];
  const spare = available - 3 * GUTTER - MARGIN - stack - registers;
  if (spare < 0) return undefined;
  const width = clamp(stack + spare * 0.7, stack, WIDEST_COLUMN);
  const beside = clamp(registers + spare - (width - stack), registers, WIDEST_COLUMN * 0.8);
  return [place(columns, { x: GUTTER, y: 0 }, { width, beside, inView })];
}

/** The words of the variable that a lesson points at are never folded. */
function wordsOf({ words, registers }: StackPicture, variable: string | undefined): Set<number> {
  const holding = [...words, ...registers].filter(({ meanings }) => meanings.some((it) => it.variable === variable));
  return new Set(holding.map(({ address }) => address));
}

/** If a deep stack does not fit, its older frames are folded to a line each. */
function layOut(subjects: Subject[], compact: boolean, room: Room, variable: string | undefined) {
  const attempt = (detailed: number) => {
    const all = subjects.map(({ picture, names }) =>
      columnsOf(picture, { names, compact, kept: wordsOf(picture, variable), detailed }),
    );
    return fit(room, (available) => {
      const inView = (room.height * available) / room.width;
      const [only, another] = all;
      const placed = (only && !another && withRegistersBeside(only, available, inView)) || sideBySide(all, available);
      const width = Math.max(...placed.map(({ registers }) => registers.x + registers.width)) + MARGIN;
      return { placed, width, height: Math.max(...placed.map(({ height }) => height)) };
    });
  };
  const whole = attempt(Infinity);
  if (whole.fits || !compact) return whole;
  for (
    let detailed = Math.min(subjects[0]?.picture.frames.length ?? 0, 8) - 1;
    detailed >= FEWEST_DETAILED;
    detailed--
  ) {
    const folded = attempt(detailed);
    if (folded.fits) return folded;
  }
  return whole;
}

export function Still({ subjects, compact, room }: { subjects: Subject[]; compact: boolean; room: Room }) {
  const variable = shownStep.value?.step.variable ?? undefined;
  const inputs = [subjects[0]?.picture, subjects[1]?.picture, compact, room, variable];
  const layout = useMemo(() => layOut(subjects, compact, room, variable), inputs);
  // A deep stack grows off the foot of its pane, and what happens, happens at its young end.
  const focus = compact ? layout.height : Math.max(...layout.placed.map(({ stack }) => stack.height));
  const titles = layout.placed.map(({ stack }, index) => ({ x: stack.x, text: subjects[index]?.title ?? "" }));
  return (
    <svg class="drawing" {...viewOf(layout)} role="group" aria-label="The stack">
      {layout.placed.map((placed, index) => (
        <Picture
          key={placed.picture.arch}
          placed={placed}
          title={subjects[index]?.title ?? ""}
          when={subjects[index]?.when}
          gutter="left"
        />
      ))}
      <Scrolling layout={layout} focus={focus} titles={titles} />
    </svg>
  );
}
