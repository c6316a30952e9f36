/** What the Listing and the Graph share: a compilation's code, the chosen pass, and the fate of the picked line. */

import { useEffect, useMemo } from "preact/hooks";
import { pickedSource } from "../app/selection.ts";
import { chosenPass, noteLack, shownStep } from "../app/views.ts";
import type { Compilation } from "../run/event-log.ts";
import { sourcePositionOf } from "../run/identity.ts";
import type { Run } from "../run/run.ts";
import { count } from "../run/words.ts";
import { useAsync } from "../shell/hooks.ts";
import { Button, Empty } from "../shell/parts.tsx";
import type { IrHistory, Listing } from "../vm.ts";
import { type Reading, shortTally } from "./ir-words.ts";
import { lighting, MARKS } from "./line.ts";

/** It takes a replay to get a listing, so the last one is kept for the other view. */
const kept = new WeakMap<Run, { compilation: Compilation; listing: Listing }>();

async function fetchListing(run: Run, compilation: Compilation): Promise<void> {
  if (kept.get(run)?.compilation === compilation) return;
  kept.set(run, { compilation, listing: await run.listing(compilation.index) });
}

const keyOf = (ir: IrHistory, index: number) => `${index} ${ir.passes[index]?.name}`;

function choosePass(ir: IrHistory, index: number): void {
  chosenPass.value = keyOf(ir, index);
}

export function useListing(run: Run, compilation: Compilation | undefined) {
  const fetched = useAsync(async () => compilation && fetchListing(run, compilation), [run, compilation]);
  const listing = compilation && kept.get(run)?.compilation === compilation ? kept.get(run)?.listing : undefined;
  const [ir, { names }] = [listing?.ir, run.log];
  const chosen = ir?.passes.find(({ name }, index) => [name, keyOf(ir, index)].includes(chosenPass.value ?? ""));
  useEffect(() => {
    const wanted = shownStep.value?.step.pass;
    if (!wanted || (compilation && !ir) || ir?.passes.some(({ name }) => name === wanted)) return;
    noteLack("pass", `No compilation at this moment has the pass "${wanted}".`);
  }, [ir]);
  const pass = chosen ?? ir?.passes.at(-1);
  const reading = useMemo((): Reading | undefined => ir && pass && { ir, pass, names }, [ir, pass]);
  const waiting = !!compilation && !listing && fetched.waiting;
  const instead = (nothing: string) => (
    <div aria-busy={waiting}>
      <Empty>{waiting ? "Going back to that compilation…" : (fetched.error ?? nothing)}</Empty>
    </div>
  );
  return { listing, reading, isChosen: !!chosen, instead };
}

export function PassPicker({ ir, pass }: Reading) {
  const index = ir.passes.indexOf(pass);
  const labels = useMemo(
    () => ir.passes.map(({ name, rows }, index) => `after ${index + 1}. ${name} ${shortTally(rows)}`.trim()),
    [ir],
  );
  const isLast = index === labels.length - 1;
  return (
    <div class="pass-picker">
      <Button
        quiet
        icon="back"
        label="Previous pass"
        disabled={index === 0}
        onClick={() => choosePass(ir, index - 1)}
      />
      <select aria-label="Pass" value={index} onChange={(event) => choosePass(ir, Number(event.currentTarget.value))}>
        {labels.map((label, each) => (
          <option key={label} value={each}>
            {label}
          </option>
        ))}
      </select>
      <Button quiet icon="forward" label="Next pass" disabled={isLast} onClick={() => choosePass(ir, index + 1)} />
    </div>
  );
}

/** What became of the picked line or bytecode, with a way to each pass that removed some of its work. */
export function Fate({ listing: { ir, methods }, reading }: { listing: Listing; reading: Reading }) {
  const picked = pickedSource.value;
  if (!picked?.line && !picked?.bytecode) return null;
  const isPicked = (point: Parameters<typeof sourcePositionOf>[0]) =>
    lighting(sourcePositionOf(point), picked) === (picked.bytecode ? "exact" : "near");
  const origins = ir.origins.filter(isPicked);
  const effects = origins.flatMap((origin) => origin.effects);
  const losses = ir.passes.flatMap((pass, index) => {
    const own = effects.filter((effect) => effect.pass === index);
    const counts = (["removed", "moved", "added"] as const).flatMap((change) => {
      const total = own.reduce((sum, effect) => sum + effect[change], 0);
      return total > 0 ? `${MARKS[change]}${total}` : [];
    });
    return own.some(({ removed, moved }) => removed + moved > 0) ? { pass, index, counts } : [];
  });
  const left = origins.reduce((sum, origin) => sum + origin.left, 0);
  const subject = picked.bytecode ? "This bytecode" : `Line ${picked.line}`;
  let fate = `has ${left > 0 ? count(left, "operation") : "no operations"} in the finished code.`;
  if (left === 0 && losses.length === 0) {
    const isHere = methods.some((it) => it.instructions.some(({ bci, line }) => isPicked({ ...it, bci, line })));
    fate = isHere
      ? "made no operation of its own: it only moves values, or it was folded, inlined or left out as the IR was built."
      : "has no bytecode in this compilation.";
  }
  return (
    <section class="fate" aria-label="What became of it">
      {`${subject} ${fate}${losses.length > 0 ? " Work was removed (−) or moved (↑) by:" : ""}`}
      {losses.map(({ pass, index, counts }) => (
        <button
          key={index}
          type="button"
          class="link"
          aria-current={pass === reading.pass}
          onClick={() => choosePass(ir, index)}
        >
          {`${pass.name} (${counts.join(" ")})`}
        </button>
      ))}
    </section>
  );
}
