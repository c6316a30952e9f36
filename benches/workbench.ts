// The workbench in Chromium: what it transfers, and what its user waits for.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { median, printHeading, printRow, time } from "./figures.ts";
import { folder, root, serve } from "./processes.ts";

const EDITS = 5;
const STEPS_BACK = 15;

/** The megabytes of these files of the site, from a server that compresses text. */
function megabytes(paths: Iterable<string>): string {
  const sizes = [...paths].map((path) => {
    const bytes = readFileSync(join(root, "pkg", "site", path.replace(/\/$/, "/index.html")));
    return Math.min(bytes.length, gzipSync(bytes).length);
  });
  return `${(sizes.reduce((sum, size) => sum + size, 0) / 1e6).toFixed(2)} MB`;
}

/** The milliseconds from an action until the page has settled, and the text of `selector` is a new one. */
async function timed(page: Page, selector: string, action: () => Promise<unknown>): Promise<number> {
  const before = await page.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);
  const start = performance.now();
  await action();
  await page.waitForFunction(
    ({ selector, before }) =>
      ![undefined, "", before].includes(document.querySelector(selector)?.textContent) &&
      document.querySelector("[data-phase=ended]") &&
      !document.querySelector("[aria-busy=true]"),
    { selector, before },
  );
  return performance.now() - start;
}

async function visit(page: Page, address: string): Promise<void> {
  const fetched = new Set<string>();
  page.on("request", (request) => request.url().startsWith(address) && fetched.add(new URL(request.url()).pathname));
  const firstVisit = await timed(page, ".headline", () => page.goto(address));
  // javac's pack is asked for once the lesson has run, so it may be here already.
  const forLesson = new Set([...fetched].filter((path) => !path.includes("compiler")));

  const clock = async (name: string) => {
    const button = await page.getByRole("button", { name, exact: true }).elementHandle();
    return timed(page, ".headline", () => button?.dispatchEvent("click") ?? Promise.reject(new Error(name)));
  };
  const steps = [await clock("Previous event")];
  for (let step = 0; step < STEPS_BACK; step++) steps.push(await clock("Previous line"));

  const [source, edits] = [readFileSync(join(root, "lessons/whole-story/Shapes.java"), "utf8"), [] as number[]];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.locator(".cm-content").fill(source.replace("1_000L", `2_00${edit}L`));
    edits.push(await timed(page, ".console pre", () => page.keyboard.press("ControlOrMeta+Enter")));
  }

  printRow("Transferred before the first lesson has run", megabytes(forLesson));
  printRow("Transferred then, to compile an edit", megabytes(fetched.difference(forLesson)));
  printRow("First visit, until the lesson has run", `${time(firstVisit)} ms`);
  printRow(
    "A step back, while javac warms up: median, slowest",
    `${time(median(steps))} ms, ${time(Math.max(...steps))} ms`,
  );
  printRow(
    "Compiling and running an edit: first, median",
    `${time(edits[0] ?? Number.NaN)} ms, ${time(median(edits))} ms`,
  );
}

export async function measureWorkbench(): Promise<void> {
  const executablePath = process.env.CHROMIUM;
  if (!executablePath) return console.error("Skipping the workbench: there is no Chromium on the path.");
  printHeading("The workbench, served from this machine.", "Measure", "Chromium");
  const [program = "", ...args] = serve();
  const server = spawn(program, args, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const address = /http\S+/.exec(String(await once(server.stdout, "data")))?.[0] ?? "";
    await using browser = await chromium.launch({ executablePath });
    await visit(await browser.newPage({ serviceWorkers: "block", viewport: { width: 1440, height: 900 } }), address);
  } finally {
    server.kill();
  }
}
