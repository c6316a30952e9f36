/** Where the three columns of a rebuild go, and the cards of its values. */
import { clamp, clip, fit, LETTER, wrap } from "../drawing/geometry.ts";
import type { Names } from "../run/names.ts";
import { slotNames } from "../run/terms.ts";
import type { Room } from "../shell/hooks.ts";
import type { ValueMove } from "../vm.ts";
import { type Beat, frameOfMove, type Rebuild } from "./beats.ts";
import { holdsValue, shownValue } from "./labels.ts";
import {
  columnsOf,
  GUTTER,
  HEADING_LINE,
  leastLetters,
  PADDING,
  type Placed,
  place,
  TITLE,
  widthNeeded,
} from "./layout.ts";

export const CARD = 30;
const [NARROWEST_GAP, WIDEST_DRAWING] = [24, 1200];

export interface Subject {
  event: Rebuild;
  beats: Beat[];
  names: Names;
  compact: boolean;
  room: Room;
}

/** How far down a picture has anything to do with the rebuild: to the damage if there is some, or else its last value. */
function lastOfInterest({ rows, stack }: Placed): number {
  const damage = rows.findLast(({ row }) => row.kind === "word" && row.word.overlap);
  const last = damage ?? rows.findLast(({ row }) => row.kind === "word" && holdsValue(row.word));
  return Math.max(last ? last.y + last.height : 0, damage ? 0 : stack.y + stack.height) + 4;
}

export const nameOf = ({ variable, slot }: ValueMove): string => clip(variable ?? slotNames(slot), 20);

/** Every stage is laid out at one scale, so that nothing but the values moves when they are played. */
export function layOut({ event, beats, names, compact, room }: Subject) {
  const source = beats.at(-1)?.before ?? 0;
  const sources = new Set(event.moves.flatMap(({ from }) => ("address" in from ? [from.address] : [])));
  const cardLetters = event.moves.map((move) => nameOf(move).length + 1 + leastLetters(shownValue(move, names)));
  const leastMiddle = Math.max(18, ...cardLetters) * LETTER + 2 * PADDING;

  const attempt = (detailed?: number) => {
    const all = event.stages.map(({ picture }, stage) => {
      const kept =
        stage <= source ? sources : new Set(event.moves.filter((it) => it.to_stage <= stage).map((it) => it.to));
      return columnsOf(picture, {
        names,
        compact,
        kept,
        detailed: detailed && detailed + Math.max(stage - source - 1, 0),
      });
    });
    const [leastLeft, leastRight] = [widthNeeded(all.slice(0, source + 1)), widthNeeded(all.slice(source + 1))];
    const least = leastLeft + leastMiddle + leastRight + 2 * (NARROWEST_GAP + GUTTER);

    return fit(room, (available) => {
      const width = clamp(available, least, WIDEST_DRAWING);
      const share = (width - least) / 8;
      const [left, middle, right] = [leastLeft + 2.5 * share, leastMiddle + share, leastRight + 2.5 * share];
      const [middleX, rightX] = [GUTTER + left + NARROWEST_GAP + share, width - GUTTER - right];
      const placeFrom = (top: (stage: number) => number) =>
        all.map((columns, stage) =>
          place(
            columns,
            { x: stage <= source ? GUTTER : rightX, y: top(stage) },
            { width: stage <= source ? left : right },
          ),
        );

      let y = TITLE;
      const cards = event.moves.map((move, index) => {
        const isFirst = move.frame !== event.moves[index - 1]?.frame;
        const heading = isFirst ? wrap(frameOfMove(event, move, names), middle / LETTER) : [];
        y += isFirst ? heading.length * HEADING_LINE + 4 : 0;
        const card = { move, heading, x: middleX, y, width: middle };
        y += CARD + 3;
        return card;
      });
      // If the pane has to be scrolled, the shorter columns move down to stay beside the end of the longest.
      const ends = placeFrom(() => 0).map(lastOfInterest);
      const [before, after] = [Math.max(...ends.slice(0, source + 1)), ends.at(-1) ?? 0];
      const [focus, inView] = [Math.max(before, y, after), (room.height * available) / room.width];
      const drop = (end: number) => Math.max(focus - Math.max(end, inView + TITLE / 2), 0);
      const stages = placeFrom((stage) => drop(stage <= source ? before : after));
      for (const card of cards) card.y += drop(y);
      const height = Math.max(focus, TITLE + 100, ...stages.map((stage) => stage.height));
      return {
        width,
        height,
        focus,
        stages,
        cards,
        middleX,
        middleY: drop(y),
        rightX,
        rightY: drop(after),
        column: right,
      };
    });
  };
  const whole = attempt();
  // What does not fit is first made shorter by folding the callers, which the rebuild leaves as they are.
  return whole.fits || !compact ? whole : [3, 2].map(attempt).reduce((best, next) => (best.fits ? best : next));
}
