/** How a virtual or interface call finds its method, for a receiver that the reader chooses. */
import { useState } from "preact/hooks";
import { run, selection } from "../app/selection.ts";
import { ExportSvg } from "../drawing/ExportSvg.tsx";
import { Prose } from "../glossary/Prose.tsx";
import { goalOf } from "../run/bookmark.ts";
import { callerOf, classKey } from "../run/identity.ts";
import { count } from "../run/words.ts";
import { useAsync, useRoom } from "../shell/hooks.ts";
import type { Dispatch, DispatchPath, EventOf } from "../vm.ts";
import { PathPicture } from "./PathPicture.tsx";
import "./dispatch.css";

const BY_VTABLE = "A method has the same slot in the vtable of every subclass, so two loads find it.";
const BY_ITABLE =
  "Classes implement interfaces in any order, so the call first searches the itable for the interface's table.";

const keyOf = (path: DispatchPath) => classKey(path.class, path.loader_id);

export function LookUp({ site }: { site: EventOf<"inline"> }) {
  const [current, moment] = [run.value, selection.value];
  const [holder, room] = useRoom<HTMLDivElement>();
  const [chosen, choose] = useState<string>();
  const { value, error, waiting } = useAsync(async () => {
    const { method, descriptor, loader_id } = callerOf(site);
    const about = [{ method, descriptor, loader_id }, site.bci];
    return current?.ask<Dispatch | null>("ask_dispatch", about, moment && goalOf(moment));
  }, [current, site]);
  const dispatch = waiting ? undefined : value;
  const path = dispatch?.receivers.find((each) => keyOf(each) === chosen) ?? dispatch?.receivers[0];
  const absent = dispatch
    ? "No class that has been loaded can be the receiver."
    : "A method handle makes this call, so its bytecode names no slot.";
  return (
    <div class="look-up" ref={holder} aria-busy={waiting}>
      <h3>How the call finds its method</h3>
      {!waiting && !path && <p>{error ?? absent}</p>}
      {current && dispatch && path && (
        <>
          <div class="choice">
            <select aria-label="Receiver" value={keyOf(path)} onChange={(event) => choose(event.currentTarget.value)}>
              {dispatch.receivers.map((each) => (
                <option key={keyOf(each)} value={keyOf(each)}>
                  {`Receiver: ${current.log.names.class(each.class, each.loader_id)}`}
                  {each.seen === null ? "" : `, seen ${count(each.seen, "time")}`}
                </option>
              ))}
              {dispatch.left_out > 0 && (
                <option disabled>{count(dispatch.left_out, "more class", "more classes")}</option>
              )}
            </select>
            <ExportSvg name="dispatch" within=".look-up" />
          </div>
          <PathPicture path={path} log={current.log} room={room} />
          <p>
            <Prose
              text={`${dispatch.is_interface ? BY_ITABLE : BY_VTABLE} These are the words in memory when this was compiled.`}
            />
          </p>
        </>
      )}
    </div>
  );
}
