/** The views of code. Each has one purpose, and all follow the one selection. */
import { type CodeView, codeView } from "../app/state.ts";
import type { Run } from "../run/run.ts";
import { onDemand } from "../shell/on-demand.tsx";
import { Tabs } from "../shell/parts.tsx";

const VIEWS = {
  listing: onDemand(async () => (await import("../code/ListingView.tsx")).ListingView),
  graph: onDemand(async () => (await import("../code/GraphView.tsx")).GraphView),
  remarks: onDemand(async () => (await import("../remarks/RemarksView.tsx")).RemarksView),
  registers: onDemand(async () => (await import("../registers/RegistersView.tsx")).RegistersView),
  method: onDemand(async () => (await import("../code/MethodView.tsx")).MethodView),
};

const TABS: [CodeView, string, string][] = [
  ["listing", "Listing", "What did this line become?"],
  ["graph", "Graph", "How does control flow through the compiled code?"],
  ["remarks", "Remarks", "What was optimised, and why was the rest not?"],
  ["registers", "Registers", "Where did my variable go?"],
  ["method", "Bytecode", "Any method's bytecode and constant pool"],
];

export function CodePane({ run }: { run: Run }) {
  const View = VIEWS[codeView.value];
  const show = (view: CodeView) => {
    codeView.value = view;
  };
  return (
    <>
      <div class="views">
        <Tabs label="Views of the code" tabs={TABS} current={codeView.value} onPick={show} />
      </div>
      <View run={run} />
    </>
  );
}
