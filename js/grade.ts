/** Runs `siphon grade` on several threads. Each has a wasm instance of its own, so one that dies harms no other. */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { isatty } from "node:tty";
import { Worker } from "node:worker_threads";
import type { GradingBatch } from "../wasm/siphon.js";
import type { Reply, Setup } from "./grade-worker.ts";

/** Submissions are limited by their steps. This is only for a fault that stops Siphon from counting them. */
const PATIENCE_MS = 15 * 60 * 1000;

export async function grade(batch: GradingBatch, workerData: Setup): Promise<number> {
  const queue = Array.from({ length: batch.size }).keys();
  const showProgress = () => isatty(2) && batch.showProgress();

  async function work() {
    let worker: Worker | undefined;
    for (const index of queue) {
      worker ??= new Worker(new URL("./grade-worker.js", import.meta.url), { workerData });
      const reply = await ask(worker, batch.submission(index));
      if ("crash" in reply) batch.recordCrash(index, reply.crash);
      else batch.record(index, reply.report);
      showProgress();
      if ("crash" in reply || reply.isSpent) {
        await worker.terminate();
        worker = undefined;
      }
    }
    await worker?.terminate();
  }

  showProgress();
  await Promise.all(Array.from({ length: batch.workers(availableParallelism()) }, work));
  return batch.finish();
}

async function ask(worker: Worker, submission: string): Promise<Reply> {
  worker.postMessage(submission);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const [reply] = await once(worker, "message", { signal });
    return reply;
  } catch (error) {
    return { crash: signal.aborted ? "the grader stopped answering" : String(error) };
  }
}
