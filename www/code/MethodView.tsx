import type { Run } from "../run/run.ts";
import { Empty } from "../shell/parts.tsx";

export function MethodView({ run }: { run: Run }) {
  return <Empty>{run.phase.value}</Empty>;
}
