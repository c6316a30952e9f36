/** `siphon check --browser`: serves the course to a browser without a window, whose page goes through the lessons. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Command } from "../wasm/siphon.js";
import { listen, respond, WRONG_USAGE } from "./serve.ts";

/** The page fetches each lesson as it comes to it, so a longer silence than this means that it has stopped. */
const PATIENCE_MS = 10 * 60 * 1000;

/** A profile of its own keeps the browser from handing the page to a window that is open, and from the user's saved work. */
function headless(program: string, profile: string): string[] {
  if (/firefox/i.test(program)) return ["--headless", "--no-remote", "--profile", profile];
  // Without a port for debugging, Chrome may exit as soon as the page has loaded.
  const quiet = ["--no-first-run", "--disable-background-networking", "--disable-component-update"];
  return ["--headless", `--user-data-dir=${profile}`, "--remote-debugging-port=0", "--window-size=1500,1000", ...quiet];
}

export async function checkInBrowser(command: Command, [program = "", ...words]: string[]): Promise<number> {
  const server = createServer();
  const address = await listen(server, 0);
  if (!address) return WRONG_USAGE;
  command.refreshCourse();
  const profile = mkdtempSync(join(tmpdir(), "siphon-browser-"));
  const page = `${address}check.html?${new URLSearchParams(command.ownLessons.map((id) => ["lesson", id]))}`;
  const browser = spawn(program, [...words, ...headless(program, profile), page], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let complaints = "";
  browser.stderr.on("data", (piece) => {
    complaints = (complaints + piece).slice(-1000);
  });

  const findings = new Promise<string>((resolve, reject) => {
    const silence = setTimeout(() => reject(new Error("the page stopped answering")), PATIENCE_MS);
    browser.on("error", (error) => reject(error));
    browser.on("exit", () => reject(new Error(`it ended too soon\n${complaints}`)));
    server.on("request", async (request, response) => {
      silence.refresh();
      if (request.method !== "POST") return respond(command, request, response);
      resolve(await text(request));
      response.end();
    });
  });
  const heard = await findings.catch(
    (error: Error) => void console.error(`siphon: --browser ${program}: ${error.message}`),
  );
  if (browser.pid !== undefined && browser.kill()) await once(browser, "exit");
  rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  return heard === undefined ? WRONG_USAGE : command.finishCheck(heard);
}
