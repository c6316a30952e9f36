/** Any method's bytecode and its class's constant pool, beside its frame at the selected moment. */
import { useMemo, useRef, useState } from "preact/hooks";
import { pickedSource, selectedEvent, selection } from "../app/selection.ts";
import { type Member, shownStep } from "../app/views.ts";
import { Prose } from "../glossary/Prose.tsx";
import { MethodCounters } from "../remarks/MethodCounters.tsx";
import { goalOf } from "../run/bookmark.ts";
import { className, type MethodId, methodKey, methodName, pointOf, sourcePositionOf } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { useAsync } from "../shell/hooks.ts";
import { Empty } from "../shell/parts.tsx";
import type { ClassChoice, ClassListing, MethodFrame, MethodListing } from "../vm.ts";
import { bytecodeLines, handlerLines, poolLines } from "./bytecode-lines.ts";
import { Column, Explanation } from "./Column.tsx";
import { describeFrame, frameLines } from "./frame-lines.ts";
import { askedAbout, isOnLine, type Line } from "./line.ts";
import { MethodPicker } from "./MethodPicker.tsx";
import { Sheet } from "./Sheet.tsx";

const HINT = "Point at a bytecode or a constant to learn what it means. Step by bytecode to watch the operand stack.";

function memberOf({ method, descriptor, loader_id }: MethodId): Member {
  return [className(method), loader_id, methodName(method), descriptor];
}

/** The method that the selection is in or is about, and failing that the program's main method. */
function selectedMember(run: Run, classes: ClassChoice[]): Member | undefined {
  const event = selectedEvent.value;
  const id =
    selection.value?.stop?.position?.activation ??
    pointOf(event) ??
    (event?.kind === "not-compiled" ? event : pointOf(run.log.compilationOf(event)?.event));
  if (id) return memberOf(id);
  if (event?.kind === "class-load") return [event.class, event.loader_id, "", ""];
  const main = classes.find(({ name, jdk }) => !jdk && name === run.built.value?.main_class);
  return main && [main.name, main.loader_id, "", ""];
}

/** The class to show, by the latest of three things: the selection, a line picked in the editor, and a lesson or the menus. */
function useClass(run: Run, classes: ClassChoice[] | undefined) {
  const [moment, picked] = [selection.value, pickedSource.value];
  const [, redraw] = useState({});
  const named = shownStep.peek()?.member;
  const wish = useRef<{ moment?: unknown; picked?: unknown; member?: Member; line?: [string, number] }>(
    named ? { moment, picked, member: named } : {},
  );
  const shown = useRef<ClassListing | null>(null);
  if (wish.current.moment !== moment) wish.current = { moment };
  if (wish.current.picked !== picked) {
    const code = shown.current?.code;
    const isShown = code?.instructions.some(({ line }) => isOnLine(sourcePositionOf({ ...code, line }), picked));
    const isElsewhere = !isShown && picked?.line && run.fileAt(picked.path);
    wish.current = isElsewhere ? { moment, line: [picked.path ?? "", picked.line ?? 0] } : wish.current;
    wish.current.picked = picked;
  }
  const { line, member = classes && selectedMember(run, classes) } = wish.current;
  const fetched = useAsync(async () => {
    const atLine = line && ((await run.ask<ClassListing | null>("ask_class_at_line", line)) ?? shown.current);
    return atLine ?? (member ? run.ask<ClassListing | null>("ask_class", member) : null);
  }, [run, JSON.stringify([line, member])]);
  shown.current = fetched.value ?? null;
  const choose = (member: Member) => {
    wish.current = { moment, picked, member };
    redraw({});
  };
  return [fetched, choose] as const;
}

export function MethodView({ run }: { run: Run }) {
  const classes = useAsync(() => run.ask<ClassChoice[]>("ask_classes"), [run, run.log.all().length]);
  const [{ value: listing, error, waiting }, choose] = useClass(run, classes.value);
  const isBusy = waiting || classes.waiting;
  const chosen = listing?.methods[listing.chosen ?? -1];
  let absence = error ?? classes.error ?? (isBusy ? "Reading the class…" : "This class's file cannot be read.");
  if (listing && !chosen) absence = "This class has no methods.";
  else if (chosen?.is_native) absence = "This method is native: the VM does its work, and it has no bytecode.";
  else if (chosen?.is_abstract) absence = "This method is abstract, so it has no bytecode.";
  else if (chosen) absence = "This method's bytecode is malformed.";
  return (
    <>
      <div class="toolbar method-picker" aria-busy={isBusy}>
        <MethodPicker classes={classes.value ?? []} listing={listing} names={run.log.names} onChoose={choose} />
      </div>
      {listing ? <Method run={run} listing={listing} absence={absence} /> : <Empty>{absence}</Empty>}
    </>
  );
}

/** The method's frame at the selected moment. While a step is awaited, the frame before it stays. */
function useFrame(run: Run, code: MethodListing | null) {
  const [moment, key] = [selection.value, code && methodKey(code)];
  const { value, error, waiting } = useAsync(async () => {
    const frame =
      code && moment && (await run.ask<MethodFrame | null>("ask_method_frame", memberOf(code), goalOf(moment)));
    return { key, frame: frame ?? null };
  }, [run, key, moment]);
  return { frame: value?.key === key ? value.frame : undefined, error, waiting };
}

function Method({ run, listing, absence }: { run: Run; listing: ClassListing; absence: string }) {
  const [{ code }, { names }] = [listing, run.log];
  const { frame, error, waiting } = useFrame(run, code);
  const bytecode = useMemo(
    (): Line[] =>
      code ? [...bytecodeLines(run, code, frame?.bci), ...handlerLines(code)] : [{ words: [absence], kind: "source" }],
    [listing, frame?.bci],
  );
  const slots = useMemo(() => (frame?.compile === null ? frameLines(frame, names) : undefined), [frame]);
  const pool = useMemo(() => poolLines(listing.pool), [listing]);
  const title = code ? names.method(code) : names.class(listing.class.name);
  const situation = error ?? (code && frame !== undefined ? describeFrame(frame, title) : "");
  const next = frame?.is_innermost ? bytecode.find((line) => line.next) : undefined;
  const columns: [string, Line[]][] = [["Bytecode", bytecode]];
  if (slots) columns.push(["Frame", slots]);
  return (
    <>
      <Sheet title={title} columns={[...columns, ["Constant pool", pool]]} />
      <div class="columns code of-method">
        <Column name="Bytecode" lines={bytecode} />
        <div class="beside-bytecode" aria-busy={waiting}>
          {slots && <Column name="Frame" lines={slots} />}
          <div class="about-method">
            {situation && (
              <p>
                <Prose text={situation} />
              </p>
            )}
            {code && <MethodCounters run={run} method={code} />}
          </div>
        </div>
        <Pool lines={pool} next={next} />
      </div>
      <div class="toolbar footer code">
        <Explanation otherwise={next?.explain && slots ? `Next (▸): ${next.explain()}` : HINT} />
      </div>
    </>
  );
}

/** Lights the constants of the line that is being asked about, or else of the next bytecode. */
function Pool({ lines, next }: { lines: Line[]; next: Line | undefined }) {
  const spot = askedAbout.value;
  const constants = (spot?.lines[spot.index] ?? next)?.constants;
  const marked = (line: Line) => constants?.includes(line.constants?.[0] ?? -1);
  return (
    <Column name="Constant pool" lines={lines} marked={marked} wanted={spot?.lines === lines ? undefined : marked} />
  );
}
