/** Compiles the lessons just as the page would, so that a first visit has their classes and source maps without javac. */
import { readFileSync, writeFileSync } from "node:fs";
import { initSync, Workbench } from "../../pkg/wasm/siphon.js";
import type { BuiltLesson } from "../store/lesson.ts";
import { bytesOf, fileOf } from "../store/program.ts";
import type { BuildResult, Work } from "../vm.ts";
import { BUILT_LESSONS, readLessons } from "./lessons.ts";

initSync({ module: readFileSync("pkg/wasm/siphon_bg.wasm") });
const bench = new Workbench(console.error);

function finishBuild(): BuildResult {
  for (;;) {
    const work: Work<BuildResult> = JSON.parse(bench.build());
    if (work.state === "done") return work.detail;
    if (work.state === "need-pack") bench.add_pack(work.detail, readFileSync(`pkg/packs/${work.detail}`));
  }
}

const built = readLessons().map(({ id, folder, files }): [string, BuiltLesson] => {
  for (const file of files) bench.stage_file(file.name, bytesOf(file));
  bench.start_build();
  const { diagnostics, error, sources, main_class } = finishBuild();
  if (!main_class) throw new Error(`lessons/${folder}: ${error ?? diagnostics.map(({ text }) => text).join("\n")}`);
  const classes = bench.outgoing_names().map((name) => fileOf(name, bench.outgoing_file(name)));
  return [id, { classes, sources, mainClass: main_class }];
});
writeFileSync(BUILT_LESSONS, JSON.stringify(Object.fromEntries(built)));
