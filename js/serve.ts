/** `siphon serve`: the built workbench, as static files, for this machine only. A course's files are made as they are asked for. */
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import type { Command } from "../wasm/siphon.js";
import { packageFolder } from "./node.ts";

export const WRONG_USAGE = 2;
const SITE = join(packageFolder, "pkg", "site");
const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".md": "text/plain; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/** A file of the built site. It is looked up in a listing, so no spelling of a path can lead out of the site. */
function builtFile(path: string): Uint8Array | undefined {
  const names = readdirSync(SITE, { recursive: true, encoding: "utf8" });
  const name = names.find((name) => encodeURI(name.replaceAll(sep, "/")) === path);
  return name && statSync(join(SITE, name)).isFile() ? readFileSync(join(SITE, name)) : undefined;
}

export function respond(command: Command, request: IncomingMessage, response: ServerResponse): ServerResponse {
  const path = (request.url ?? "/")
    .replace(/[?#].*/, "")
    .replace(/\/$/, "/index.html")
    .slice(1);
  const refuse = (status: number, text: string) =>
    response.writeHead(status, { "content-type": "text/plain" }).end(`${text}\n`);
  let bytes = command.courseFile(path);
  try {
    bytes ??= builtFile(path);
  } catch {
    return refuse(503, "The workbench is being rebuilt.");
  }
  if (!bytes) return refuse(404, "There is no such file.");
  const type = TYPES[extname(path)] ?? "application/octet-stream";
  return response
    .writeHead(200, { "content-type": type, "content-length": bytes.length, "cache-control": "no-cache" })
    .end(bytes);
}

/** Returns the address at which the server listens. If it cannot, this says why and returns nothing. */
export async function listen(server: Server, port: number): Promise<string | undefined> {
  const refuse = (message: string) => void console.error(`siphon: ${message}`);
  if (!existsSync(join(SITE, "index.html"))) return refuse("the workbench has not been built; `./x build` makes it");
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    return refuse(`cannot serve on port ${port} (${(error as Error).message}); pick another with --port`);
  }
  return `http://localhost:${(server.address() as AddressInfo).port}/`;
}

/** Serves until the process is ended. It settles, with an exit status, only if it cannot. */
export async function serve(command: Command, port: number): Promise<number> {
  const server = createServer();
  const address = await listen(server, port);
  if (!address) return WRONG_USAGE;
  return new Promise((_, fail) => {
    server.on("request", (request, response) => {
      try {
        respond(command, request, response);
      } catch (error) {
        fail(error);
      }
    });
    command.refreshCourse();
    console.log(`The workbench is at ${address} (Ctrl-C stops it)`);
  });
}
