import type { Run } from "../run/run.ts";
import { Empty } from "../shell/parts.tsx";

interface MethodIdentity {
  method: string;
  descriptor: string;
  loader_id: number;
}

export function AboutLine({ run }: { run: Run; path: string; line: number; method: MethodIdentity }) {
  return <Empty>{run.phase.value}</Empty>;
}
