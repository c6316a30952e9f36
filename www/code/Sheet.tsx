/** Listings as a picture. On the page they are text, which wraps and can be copied, so this is drawn only to be saved. */
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { selectedSource } from "../app/selection.ts";
import { EXPORTING } from "../drawing/ExportSvg.tsx";
import { LETTER } from "../drawing/geometry.ts";
import { type Line, lighting, MARKS, spell } from "./line.ts";

const [ROW, MARGIN, MOST_LETTERS] = [15, 12, 100];
const PIECE = new RegExp(`.{1,${MOST_LETTERS}}`, "gsu");

interface Props {
  title: string;
  columns: [name: string, lines: Line[]][];
}

function rowsOf(line: Line) {
  const text = spell([...line.words, ...(line.state ?? []), line.folded ? " […]" : ""]);
  const mark = line.next ? "▸" : line.change ? MARKS[line.change] : " ";
  return (text.match(PIECE) ?? []).map((piece, index) => ({ line, text: `${index ? "      " : mark} ${piece}` }));
}

function Drawing({ title, columns }: Props) {
  let [right, height] = [MARGIN, 0];
  const drawn = columns.map(([name, lines]) => {
    const rows = lines.flatMap(rowsOf);
    const [x, width] = [right, LETTER * rows.reduce((most, { text }) => Math.max(most, text.length), name.length)];
    [right, height] = [x + width + 2 * MARGIN, Math.max(height, (rows.length + 4) * ROW)];
    return (
      <g key={name} transform={`translate(${x} ${3 * ROW})`}>
        <text class="column-title">{name}</text>
        {rows.map(({ line, text }, index) => (
          <g key={index} class={`${line.kind ?? ""} ${line.change ?? ""}`}>
            {lighting(line.place, selectedSource.value) && <rect y={index * ROW + 4} width={width} height={ROW} />}
            <text
              style="white-space: pre"
              y={(index + 1) * ROW}
              text-decoration={line.change === "removed" ? "line-through" : undefined}
            >
              {text}
            </text>
          </g>
        ))}
      </g>
    );
  });
  return (
    <svg class="drawing sheet" viewBox={`0 0 ${Math.max(right, title.length * LETTER + 2 * MARGIN)} ${height}`}>
      <title>{title}</title>
      <text class="name" x={MARGIN} y={ROW + 4}>
        {title}
      </text>
      {drawn}
    </svg>
  );
}

export function Sheet(props: Props) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const draw = () => {
      const into = holder.current;
      if (!into) return;
      render(<Drawing {...props} />, into);
      setTimeout(() => render(null, into));
    };
    document.addEventListener(EXPORTING, draw);
    return () => document.removeEventListener(EXPORTING, draw);
  });
  return <div ref={holder} hidden />;
}
