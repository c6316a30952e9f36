/** `siphon serve`: the built workbench, as static files, for this machine only. */
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { packageFolder } from "./node.ts";

const WRONG_USAGE = 2;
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

/** The file for a request's path. It is looked up in a listing, so no spelling of a path can lead out of the site. */
function fileFor(url: string): string | undefined {
  const path = url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const names = readdirSync(SITE, { recursive: true, encoding: "utf8" });
  const name = names.find((name) => encodeURI(`/${name.replaceAll(sep, "/")}`) === path);
  return name && statSync(join(SITE, name)).isFile() ? join(SITE, name) : undefined;
}

/** Serves until the process is ended. It settles, with an exit status, only if it cannot. */
export function serve(port: number): Promise<number> {
  return new Promise((resolve) => {
    const refuse = (message: string) => process.stderr.write(`siphon: ${message}\n`, () => resolve(WRONG_USAGE));
    if (!existsSync(join(SITE, "index.html"))) return refuse("the workbench has not been built; `./x build` makes it");
    const server = createServer((request, response) => {
      try {
        const file = fileFor(request.url ?? "/");
        if (!file) return response.writeHead(404, { "content-type": "text/plain" }).end("There is no such file.\n");
        const [bytes, type] = [readFileSync(file), TYPES[extname(file)] ?? "application/octet-stream"];
        response.writeHead(200, { "content-type": type, "content-length": bytes.length, "cache-control": "no-cache" });
        return response.end(bytes);
      } catch {
        return response.writeHead(503, { "content-type": "text/plain" }).end("The workbench is being rebuilt.\n");
      }
    });
    server.on("error", (error) => refuse(`cannot serve on port ${port} (${error.message}); pick another with --port`));
    server.listen(port, "127.0.0.1", () => {
      console.log(`The workbench is at http://localhost:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it)`);
    });
  });
}
