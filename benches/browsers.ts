// The workloads, warmed up, in a worker of each browser, which is where the workbench runs Java.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { folder, hotSpot, root, run } from "./processes.ts";
import { printTable, rounds, warmingUp } from "./workloads.ts";

/** The command that opens an address with no window, given an empty folder for a profile. */
const browsers: Record<string, (address: string, profile: string) => (string | undefined)[]> = {
  Chromium: (address, profile) => [
    process.env.CHROMIUM,
    ...["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...[`--user-data-dir=${profile}`, address],
  ],
  Firefox: (address, profile) => [process.env.FIREFOX, "--headless", "--no-remote", "--profile", profile, address],
};

/** It runs the harness through the JavaScript API, and posts what that printed. */
function workerScript(args: string[]): string {
  return `
    const report = (result) => fetch("/result", { method: "POST", body: JSON.stringify(result) });
    try {
      const { run } = await import("/pkg/js/index.js");
      const files = { "workloads.jar": await (await fetch("/workloads.jar")).arrayBuffer() };
      await report(await run({ files, main: "Harness", arguments: ${JSON.stringify(args)}, settings: { clock: "real" } }));
    } catch (error) {
      await report({ stdout: "", stderr: String(error) });
    }`;
}

function serveFile(path: string, args: string[], response: ServerResponse): void {
  const send = (type: string, body: string | Buffer) => response.writeHead(200, { "content-type": type }).end(body);
  const type = path.endsWith(".js") ? "text/javascript" : "application/octet-stream";
  if (path === "/") send("text/html", '<script>new Worker("/worker.js", { type: "module" })</script>');
  else if (path === "/worker.js") send(type, workerScript(args));
  else if (path === "/workloads.jar") send(type, readFileSync(join(folder, path)));
  else if (path.startsWith("/pkg/")) send(type, readFileSync(join(root, path)));
  else response.writeHead(404).end();
}

/** What the harness prints, in a browser of its own. */
async function runIn(browser: string, args: string[]): Promise<string[]> {
  const { promise: result, resolve } = Promise.withResolvers<unknown>();
  const server = createServer((request, response) => {
    if (request.method === "POST") resolve(json(request));
    else serveFile(new URL(request.url ?? "/", "http://localhost").pathname, args, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const [address, profile] = [
    `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    mkdtempSync(join(tmpdir(), "siphon-")),
  ];
  const [program = "", ...words] = browsers[browser]?.(address, profile) ?? [];
  const child = spawn(program, words.map(String), { stdio: "ignore" });
  const ended = once(child, "exit");
  try {
    const early = ended.then(() => ({ stdout: "", stderr: "the browser ended" }));
    const { stdout, stderr } = (await Promise.race([result, early])) as { stdout: string; stderr: string };
    if (stderr) throw new Error(`${args[0]} failed in ${browser}: ${stderr}`);
    return stdout.trim().split("\n");
  } finally {
    child.kill();
    await ended;
    server.closeAllConnections();
    server.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function compareBrowsers(names: readonly string[]): Promise<void> {
  const present = Object.keys(browsers).filter((browser) => browsers[browser]?.("", "")[0]);
  run(["jar", "--create", "--file", "workloads.jar", "-C", "classes", "."]);
  const rows = new Map<string, number[]>();
  for (const name of names) {
    // A browser takes some seconds of both cores to start, and its clock may count only whole milliseconds.
    const args = [...warmingUp(name).with(1, "4000"), "20"];
    const printed = [run(hotSpot([], "Harness", ...args)).lines];
    for (const browser of present) printed.push(await runIn(browser, args));
    rows.set(
      name,
      printed.map((lines) => rounds(name, lines).median),
    );
  }
  printTable("Milliseconds a round, warmed up, on PPC64.", ["HotSpot", ...present], rows);
}
