/** The control-flow graph after the chosen pass, beside the operations of one of its blocks. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { pickedSource, pickSource, selectedCompilation, selectedSource, selection } from "../app/selection.ts";
import { keepsStill, showsDominators, showsStates } from "../app/views.ts";
import { clamp } from "../drawing/geometry.ts";
import type { Compilation } from "../run/event-log.ts";
import type { SourcePosition } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { compilationName, count } from "../run/words.ts";
import { CompilationPicker } from "../shell/CompilationPicker.tsx";
import { useRoom } from "../shell/hooks.ts";
import { Button, Empty, Toggle } from "../shell/parts.tsx";
import type { Listing, Position } from "../vm.ts";
import { type Block, blocksOf, describeBlock, dominatorsOf, roleOf } from "./blocks.ts";
import { Column, Explanation } from "./Column.tsx";
import { GraphDrawing } from "./GraphDrawing.tsx";
import { irLines, isNext } from "./ir-lines.ts";
import type { Reading } from "./ir-words.ts";
import { useLayout } from "./layout.ts";
import { isLoss, lighting } from "./line.ts";
import { Fate, PassPicker, useListing } from "./passes.tsx";

/** A graph starts no smaller than can be read, and no larger than the page's type needs. */
const [READABLE, LARGEST, ZOOM_STEP] = [0.8, 1.25, 1.5];

export function GraphView({ run }: { run: Run }) {
  const compilation = selectedCompilation.value;
  const { listing, reading, instead } = useListing(run, compilation);
  if (!compilation || !listing || !reading) {
    return instead("Nothing was compiled, so there is no graph. The Bytecode view shows any method.");
  }
  return <Graph key={compilation} run={run} compilation={compilation} listing={listing} reading={reading} />;
}

/** The block to show: the last one while it has to do with what is lit, and otherwise the first that has. */
function useBlock(blocks: Map<number, Block>, reading: Reading, paused: Position | undefined) {
  const last = useRef<{ id: number; lit: SourcePosition | undefined; reading: Reading }>(undefined);
  const [, redraw] = useState({});
  const [lit, isPicked, held] = [selectedSource.value, !!pickedSource.value, blocks.get(last.current?.id ?? -1)];
  const isLit = (block: Block, how: string, onlyLosses = false) =>
    block.rows.some((row, at) => lighting(block.places[at], lit) === how && (!onlyLosses || isLoss(row.change)));
  const isSame = !!held && last.current?.lit === lit;
  const tests: ((block: Block) => boolean)[] = [
    (block) => isSame && last.current?.reading === reading && block === held,
    (block) => !isPicked && block.rows.some((row) => isNext(row, reading, paused)),
    (block) => isPicked && last.current?.reading !== reading && isLit(block, lit?.bytecode ? "exact" : "near", true),
    (block) => isSame && block === held,
    (block) => isLit(block, "exact"),
    (block) => isLit(block, "near"),
    () => true,
  ];
  const all = [...(held ? [held] : []), ...blocks.values()];
  const block = tests.reduce<Block | undefined>((found, test) => found ?? all.find(test), undefined) as Block;
  last.current = { id: block.id, lit, reading };
  const pick = ({ id, place }: Block) => {
    const line = place?.line ? { ...place, bytecode: undefined } : place;
    last.current = { id, lit: line ?? lit, reading };
    pickSource(line);
    redraw({});
  };
  return [block, pick, (each: Block) => isLit(each, "exact") || isLit(each, "near")] as const;
}

/** In a large graph, the other end of an edge may be far out of view. */
function Neighbours(props: { block: Block; blocks: Map<number, Block>; onPick: (block: Block) => void }) {
  const { block, blocks, onPick } = props;
  const leads = (from: Block, to: Block) => from.shape?.edges.some((edge) => edge.to === to.id);
  const links = (name: string, isLinked: (other: Block) => unknown) => {
    const others = [...blocks.values()].filter(isLinked);
    const buttons = others.map((other) => (
      <button key={other.id} type="button" class="link" onClick={() => onPick(other)}>
        {`b${other.id}`}
      </button>
    ));
    return others.length > 0 && [<span key={name}>{name}</span>, buttons];
  };
  return (
    <nav class="neighbours" aria-label="Neighbouring blocks">
      {links("From", (other) => leads(other, block))}
      {links("To", (other) => leads(block, other))}
    </nav>
  );
}

interface Props {
  run: Run;
  compilation: Compilation;
  listing: Listing;
  reading: Reading;
}

function Graph({ run, compilation, listing, reading }: Props) {
  const { ir, pass, names } = reading;
  const position = selection.value?.stop?.position;
  const paused = position?.compile === compilation.event.id ? position : undefined;
  const blocks = useMemo(() => blocksOf(reading), [reading]);
  const [block, pick, isLit] = useBlock(blocks, reading, paused);
  const lines = useMemo(
    () => irLines(block.rows, reading, showsStates.value, paused),
    [block, showsStates.value, paused],
  );
  const dominators = showsDominators.value ? dominatorsOf(block, blocks) : undefined;

  const laidOut = useLayout(keepsStill.value ? ir.passes : pass);
  const layout = laidOut === "failed" ? undefined : laidOut;
  const [surface, room] = useRoom<HTMLDivElement>();
  const [zoomed, setZoomed] = useState<number>();
  const whole = layout ? Math.min(room.width / layout.width, room.height / layout.height) : 1;
  const [least, most] = [Math.min(whole, READABLE * room.type), 2 * room.type];
  const scale = clamp(zoomed ?? clamp(whole, READABLE * room.type, LARGEST * room.type), least, most);
  useLayoutEffect(() => {
    const [view, box] = [surface.current, surface.current?.querySelector("[aria-selected=true]")];
    if (!view || !box) return;
    const [outer, inner] = [view.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      view.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    }
    if (inner.left < outer.left || inner.right > outer.right) {
      view.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
    }
  }, [block.id, layout, scale]);

  const move = (key: KeyboardEvent) => {
    const by = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key.key];
    const drawn = [...blocks.values()].filter(({ id }) => layout?.centres.has(id));
    const next = by && drawn[drawn.findIndex(({ id }) => id === block.id) + by];
    if (by) key.preventDefault();
    if (next) pick(next);
  };
  const looks = (each: Block) =>
    [
      isLit(each) && "lit",
      dominators?.includes(each.id) && "dominator",
      each.rows[0]?.change === "added" && "is-added",
      paused && each.rows.some((row) => isNext(row, reading, paused)) && "is-next",
    ]
      .filter(Boolean)
      .join(" ");
  return (
    <>
      <div class="columns code graph">
        <div class="column">
          <div class="column-head">
            <PassPicker {...reading} />
            <Button
              quiet
              icon="less"
              label="Shrink the graph"
              disabled={scale <= least}
              onClick={() => setZoomed(scale / ZOOM_STEP)}
            />
            <Button
              quiet
              icon="add"
              label="Enlarge the graph"
              disabled={scale >= most}
              onClick={() => setZoomed(scale * ZOOM_STEP)}
            />
          </div>
          <div
            class="surface"
            ref={surface}
            role="listbox"
            aria-label="Blocks"
            aria-busy={!laidOut}
            aria-activedescendant={layout?.centres.has(block.id) ? `block-${block.id}` : undefined}
            tabIndex={0}
            onKeyDown={move}
          >
            {layout ? (
              <GraphDrawing
                title={`The blocks of ${compilationName(compilation.event, names)} after ${pass.name}`}
                {...{ blocks, layout, scale, looks }}
                selected={block.id}
                showsDominators={showsDominators.value}
                onPick={pick}
              />
            ) : (
              <Empty>
                {laidOut
                  ? "This graph could not be laid out. Its blocks can still be chosen from the list."
                  : `Laying out ${count(pass.blocks.length, "block")}…`}
              </Empty>
            )}
          </div>
        </div>
        <Column name="Block" lines={lines} footer={<Neighbours block={block} blocks={blocks} onPick={pick} />}>
          <select
            aria-label="Block to show"
            value={block.id}
            onChange={(event) => pick(blocks.get(Number(event.currentTarget.value)) ?? block)}
          >
            {[...blocks.values()].map((each) => (
              <option key={each.id} value={each.id}>
                {[`b${each.id}`, roleOf(each), each.where].filter(Boolean).join(", ")}
              </option>
            ))}
          </select>
        </Column>
      </div>
      <Fate listing={listing} reading={reading} />
      <div class="toolbar footer code">
        <div class="settings-of-view">
          <CompilationPicker log={run.log} current={compilation} />
          <Toggle state={showsDominators}>Dominators</Toggle>
          <span title="Keep a place for the blocks of every pass, so that none moves when the pass changes">
            <Toggle state={keepsStill}>Keep still</Toggle>
          </span>
        </div>
        <Explanation otherwise={describeBlock(block, dominators)} />
      </div>
    </>
  );
}
