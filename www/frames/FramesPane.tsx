import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { counterpart, onOtherConvention } from "../run/other.ts";
import type { Run } from "../run/run.ts";
import { ExportSvg } from "../shell/ExportSvg.tsx";
import { useAnswer, useWidth } from "../shell/hooks.ts";
import { Button, Empty, Toggle } from "../shell/parts.tsx";
import { goalOf, type Selection } from "../state.ts";
import type { StackPicture } from "../vm.ts";
import { beatsOf, type Rebuild, withMovesMarked } from "./beats.ts";
import { pointedAt } from "./Picture.tsx";
import { Sequence } from "./Sequence.tsx";
import { Still } from "./Still.tsx";

const BEAT_MILLISECONDS = 1900;
/** The share of a beat in which values move. The rest is for reading its caption. */
const IN_FLIGHT = 0.6;

const compact = signal(true);
const both = signal(false);

interface View {
  rebuild?: Rebuild;
  picture?: StackPicture;
}

async function look(run: Run, selection: Selection | undefined): Promise<View> {
  if (!selection) return {};
  if (selection.stop) return { picture: selection.stop.picture ?? undefined };
  const event = await run.event(selection.event);
  if ((event.kind === "osr" || event.kind === "deopt") && event.stages.length > 0)
    return { rebuild: withMovesMarked(event) };
  if (event.kind === "violation" && event.picture) return { picture: event.picture };
  return { picture: (await run.travel(goalOf(selection))).picture ?? undefined };
}

async function lookAtOther(run: Run, selection: Selection): Promise<View> {
  const other = await onOtherConvention(run);
  if (selection.stop) return look(other, { stop: await other.travel(goalOf(selection)) });
  const event = counterpart(run.story, selection.event, other.story);
  if (event === undefined) throw new Error("This event does not happen on the other convention.");
  return look(other, { event });
}

/** A deep stack grows off the foot of the pane, and what happens, happens at its young end. */
function showYoungest(surface: HTMLElement | null, isSequence: boolean): void {
  const target = surface?.querySelector(isSequence ? ".picture ~ .picture .overlap" : ".stack-end");
  if (!surface) return;
  const below = target && target.getBoundingClientRect().bottom + 12 - surface.getBoundingClientRect().bottom;
  surface.scrollTop = below ? surface.scrollTop + below : 0;
}

/** The arrow keys point at one word after another. */
function moveAmongWords(key: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const by = { ArrowUp: -1, ArrowDown: 1 }[key.key];
  const words = [...key.currentTarget.querySelectorAll<SVGGElement>(".word")];
  const next = by && words[words.indexOf(key.target as SVGGElement) + by];
  if (!next) return;
  key.preventDefault();
  next.focus();
}

export function FramesPane({ run, selection }: { run: Run; selection: Selection }) {
  const view = useAnswer(() => look(run, selection), [run, selection]);
  const other = useAnswer(
    async () => (both.value ? lookAtOther(run, selection) : undefined),
    [run, selection, both.value],
  );
  const [surface, width] = useWidth<HTMLElement>();
  const { rebuild, picture } = view.value ?? {};
  const beats = useMemo(() => (rebuild ? beatsOf(rebuild) : []), [rebuild]);
  const player = usePlayer(beats.length - 1, rebuild);
  const at = Math.ceil(player.time);

  const pictureOf = (each: View | undefined) => {
    const own = each?.rebuild && beatsOf(each.rebuild);
    const beat = at === beats.length - 1 ? own?.at(-1) : (own?.[at] ?? own?.at(-1));
    return beat ? each?.rebuild?.stages[beat.after ?? beat.before]?.picture : each?.picture;
  };
  const pictures = [view.value, other.value].flatMap((each) => pictureOf(each) ?? []);
  pictures.sort((a, b) => a.arch.localeCompare(b.arch));

  let drawing: ComponentChildren;
  if (rebuild && !other.value) {
    drawing = <Sequence event={rebuild} beats={beats} time={player.time} compact={compact.value} width={width} />;
  } else if (rebuild || picture) drawing = <Still pictures={pictures} compact={compact.value} width={width} />;
  else
    drawing = (
      <Empty>{view.error ?? (view.waiting ? "Going to that moment…" : "No Java frame is on the stack.")}</Empty>
    );

  useLayoutEffect(
    () => showYoungest(surface.current, !!rebuild && !other.value),
    [view.value, other.value, compact.value],
  );

  const hint = rebuild ? "Point at a value to see where it came from." : "Point at a word to see all 64 bits of it.";
  const otherState = other.error ?? (both.value && other.waiting ? "Running on the other convention…" : undefined);
  return (
    <>
      {rebuild && (
        <div class="toolbar scrubber">
          <Button primary icon={player.playing ? "pause" : "play"} onClick={player.toggle}>
            {player.playing ? "Pause" : "Play"}
          </Button>
          <input
            type="range"
            aria-label="Stage"
            aria-valuetext={beats[at]?.caption}
            min={0}
            max={beats.length - 1}
            step="any"
            value={player.time}
            onInput={({ currentTarget }) => player.seek(currentTarget.valueAsNumber)}
            onKeyDown={(key) => {
              const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[key.key];
              if (!by) return;
              key.preventDefault();
              player.seek(Math.round(player.time) + by);
            }}
          />
          <p class="caption">
            <b>{`${at + 1}/${beats.length}`}</b> {beats[at]?.caption}
          </p>
        </div>
      )}
      <section
        class="surface"
        ref={surface}
        tabindex={0}
        aria-label="Frames"
        aria-busy={view.waiting || other.waiting}
        onKeyDown={moveAmongWords}
      >
        {drawing}
      </section>
      <div class="toolbar footer">
        <p class={pointedAt.value ? "detail" : "detail muted"}>{pointedAt.value ?? otherState ?? hint}</p>
        <Toggle state={compact}>Compact</Toggle>
        <Toggle state={both}>Both conventions</Toggle>
        <ExportSvg name="frames" within={surface} />
      </div>
    </>
  );
}

/** A position between 0 and `last` that can be played. It starts at the end, where there is most to see. */
function usePlayer(last: number, subject: unknown) {
  const [position, setPosition] = useState({ subject, time: last, playing: false });
  const { time, playing } = position.subject === subject ? position : { time: last, playing: false };
  const from = useRef(0);

  useEffect(() => {
    if (!playing) return;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const start = performance.now();
    let frame = requestAnimationFrame(function tick(now) {
      const elapsed = from.current + Math.max(now - start, 0) / BEAT_MILLISECONDS;
      const moved = Math.max(((elapsed % 1) - (1 - IN_FLIGHT)) / IN_FLIGHT, 0);
      const time = Math.min(Math.floor(elapsed) + (still ? 0 : moved), last);
      // One more tick may come after a pause or a seek, and must not undo it.
      setPosition((old) => (old.playing ? { subject, time, playing: elapsed < last } : old));
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, subject, last]);

  return {
    time,
    playing,
    seek: (to: number) => setPosition({ subject, time: Math.min(Math.max(to, 0), last), playing: false }),
    toggle() {
      from.current = time >= last ? 0 : Math.floor(time);
      setPosition({ subject, time: playing ? time : from.current, playing: !playing });
    },
  };
}
