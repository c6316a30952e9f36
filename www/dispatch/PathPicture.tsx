/** The words that a call reads, from the receiver down to the code. An arrow leaves each word that is followed. */

import { pickSource } from "../app/selection.ts";
import { reveal } from "../app/session.ts";
import { clamp, clip, LETTER, viewOf } from "../drawing/geometry.ts";
import type { EventLog } from "../run/event-log.ts";
import { sourcePositionOf } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import { bareAddress } from "../run/words.ts";
import type { Room } from "../shell/hooks.ts";
import type { DispatchName, DispatchPath, DispatchStop, DispatchWord } from "../vm.ts";

const [ROW, GAP, ARROWS, NARROWEST, WIDEST] = [15, 7, 16, 300, 520];
/** In letters. */
const [OFFSET_COLUMN, VALUE_COLUMN] = [5, 11];

function methodOf({ name, descriptor, ...rest }: DispatchName) {
  return descriptor === null ? undefined : { method: name, descriptor, ...rest };
}

function labelOf(thing: DispatchName, names: Names): string {
  const method = methodOf(thing);
  return method ? names.method(method) : names.class(thing.name, thing.loader_id);
}

function titleOf({ part, about, address, compile }: DispatchStop, names: Names): string {
  const label = labelOf(about, names);
  if (part === "code" && compile !== null) return `Code of compilation ${compile}`;
  if (part === "code") return address === null ? "No bytecode has been decoded" : "Bytecode, interpreted";
  if (address === null) return `No ${label} is in the heap now`;
  const noun = { object: "Object", class: "Class record", itable: "Itable", table: "Table", method: "Method record" };
  return `${noun[part]}: ${label}`;
}

function Word({ word, names, width }: { word: DispatchWord; names: Names; width: number }) {
  const { offset, name, value, points_to, is_followed, is_number } = word;
  const meaning = points_to ? `${name} ${labelOf(points_to, names)}` : name;
  return (
    <>
      <title>{meaning}</title>
      <rect class={is_followed ? "cell followed" : "cell"} width={width} height={ROW} />
      <text class="address" x={4} y={11}>{`+${offset}`}</text>
      <text x={4 + OFFSET_COLUMN * LETTER} y={11}>
        {clip(meaning, (width - 8) / LETTER - OFFSET_COLUMN - VALUE_COLUMN)}
      </text>
      <text class={is_followed ? "name" : "address"} x={width - 4} y={11} text-anchor="end">
        {is_number ? value : bareAddress(value)}
      </text>
    </>
  );
}

export function PathPicture({ path, log, room }: { path: DispatchPath; log: EventLog; room: Room }) {
  const [{ names }, whole] = [log, clamp(room.width / room.type, NARROWEST, WIDEST)];
  const width = whole - ARROWS;
  let height = 2;
  const boxes = path.stops.map((stop) => {
    const y = height;
    height += (stop.words.length + 1) * ROW + GAP;
    return { stop, y, next: height, title: titleOf(stop, names) };
  });
  const open = ({ about, compile }: DispatchStop) => {
    const [compilation, method] = [log.compilations.get(compile ?? -1), methodOf(about)];
    if (compilation) reveal(compilation.index);
    else pickSource(method && sourcePositionOf(method));
  };
  const scale = Math.min(room.width / whole, room.type);
  return (
    <svg class="drawing path" {...viewOf({ width: whole, height, scale })} aria-label="The path to the method">
      {boxes.map(({ stop, y, next, title }, at) => {
        const followed = stop.words.findIndex((word) => word.is_followed);
        const [from, to] = [(followed + 1.5) * ROW, next - y + ROW / 2];
        const tone = stop.part === "object" ? "plain" : stop.compile === null ? "interpreted-0" : "compiled-0";
        const leads = stop.about.descriptor !== null;
        return (
          <g key={stop.part} class={`tone-${tone}`} transform={`translate(1 ${y})`}>
            {/* biome-ignore lint/a11y/noStaticElementInteractions: it has a role whenever it leads somewhere */}
            <g
              class="frame-heading"
              role={leads ? "button" : undefined}
              tabindex={leads ? 0 : undefined}
              onClick={() => open(stop)}
              onKeyDown={({ key }) => key === "Enter" && open(stop)}
            >
              <title>{title}</title>
              <rect width={width} height={ROW} />
              <text class="name" x={4} y={11}>
                {clip(title, (width - 8) / LETTER - (stop.address === null ? 0 : VALUE_COLUMN))}
              </text>
              <text x={width - 4} y={11} text-anchor="end">
                {stop.address !== null && bareAddress(stop.address)}
              </text>
            </g>
            {stop.words.map((word, row) => (
              <g key={word.offset} transform={`translate(0 ${(row + 1) * ROW})`}>
                <Word word={word} names={names} width={width} />
              </g>
            ))}
            {followed >= 0 && at + 1 < boxes.length && (
              <g class="pointer">
                <path d={`M${width} ${from}h${ARROWS - 4}V${to}H${width + 5}`} />
                <path class="tip" d={`M${width} ${to}l6 -3.5v7z`} />
              </g>
            )}
          </g>
        );
      })}
    </svg>
  );
}
