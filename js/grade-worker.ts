/** One thread of `siphon grade`: it is sent a submission, and replies with the report. */
import fs from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { GradingWorker } from "../wasm/siphon.js";
import { causeOf, instantiate, packageFolder } from "./node.ts";

export interface Setup {
  module: WebAssembly.Module;
  /** The command line. */
  words: string[];
}

export type Reply = { report: string; isSpent: boolean } | { crash: string };

/** An instance never gives back memory, nor the code that runs have added to it. So each is replaced in time. */
const MAX_SUBMISSIONS = 100;
const MAX_MEMORY = 1 << 30;

const { module, words }: Setup = workerData;
const memory = instantiate(module);
let grader: GradingWorker | undefined;
let graded = 0;

function grade(submission: string): Reply {
  try {
    grader ??= new GradingWorker(words, fs, packageFolder);
    const report = grader.grade(submission);
    return { report, isSpent: ++graded >= MAX_SUBMISSIONS || memory.buffer.byteLength > MAX_MEMORY };
  } catch (error) {
    return { crash: causeOf(error) };
  }
}

parentPort?.on("message", (submission: string) => parentPort?.postMessage(grade(submission)));
