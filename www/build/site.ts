/** The parts of the site that Vite does not make by itself: the VM, packs, licences and the service worker. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build, type Plugin } from "vite";
import { initSync, Workbench } from "../../pkg/wasm/siphon.js";
import type { Choices } from "../vm.ts";
import type { Download, Edition } from "../worker/fetch.ts";
import { pageWasm } from "./page-wasm.ts";

const PACKS = "pkg/packs";
const WASM = "pkg/wasm/siphon_bg.wasm";
const FIRST_PACKS = ["index.pack", "boot.pack"];
const CACHE = "target/site-cache";
const DATA = "virtual:site";

function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => relative(folder, join(entry.parentPath, entry.name))).sort();
}

function digest(parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);
}

/**
 * For the files that a first visit waits for. xz makes them nearly a third smaller than gzip does. The others stay gzipped,
 * which browsers unpack by themselves, and faster.
 */
function compressedHard(input: Uint8Array): Uint8Array {
  // These files have no words of a fixed size, so a byte's position is no clue to it: hence `pb=0`.
  const options = ["--stdout", "--threads=1", "--check=crc32", "--lzma2=preset=9e,pb=0,dict=8MiB"];
  return execFileSync("xz", options, { input, maxBuffer: 1 << 28 });
}

/** Most builds change only the page, and would spend most of their time on the same large files again. */
function cached(name: string, input: Uint8Array, make: () => Uint8Array): Uint8Array {
  const recipes = ["www/build/site.ts", "www/build/page-wasm.ts", "environment.yml"].map((path) => readFileSync(path));
  const folder = join(CACHE, name);
  const path = join(folder, digest([input, ...recipes]));
  if (existsSync(path)) return readFileSync(path);
  const made = make();
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // A build that is stopped must not leave half a file under the real name.
  writeFileSync(`${path}.part`, made);
  renameSync(`${path}.part`, path);
  return made;
}

function firstPack(name: string): Uint8Array {
  const pack = readFileSync(join(PACKS, name));
  return cached(name, pack, () => compressedHard(pack));
}

/** The page shows the conventions and the defaults before its wasm has arrived, so Rust is asked for them now. */
function askForChoices(): Choices {
  initSync({ module: readFileSync(WASM) });
  return JSON.parse(Workbench.choices());
}

/** wasm-bindgen's code names the wasm in case it is given none, and Vite would ship a second copy for that. */
export function withoutPlainWasm(): Plugin {
  return {
    name: "siphon-without-plain-wasm",
    enforce: "pre",
    transform: (code, id) =>
      id.endsWith("wasm/siphon.js") ? code.replace("new URL('siphon_bg.wasm', import.meta.url)", "null") : undefined,
  };
}

/** Every release keeps the worker at one address, by which browsers find its successor, so it is built by itself. */
async function serviceWorker(contents: { version: string; files: string[] }): Promise<string> {
  const built = await build({
    configFile: false,
    logLevel: "warn",
    define: { SITE: JSON.stringify(contents), "process.env.NODE_ENV": '"production"' },
    build: { write: false, lib: { entry: "www/offline/worker.ts", formats: ["iife"], name: "offline" } },
  });
  return [built].flat().flatMap((each) => ("output" in each ? each.output[0].code : []))[0] ?? "";
}

export function site(): Plugin {
  return {
    name: "siphon-site",
    enforce: "post",
    resolveId: (id) => (id === DATA ? `\0${DATA}` : undefined),

    load(id) {
      if (id !== `\0${DATA}`) return undefined;
      // The site compresses its large files itself, since not every server would. Some servers unpack a file named
      // .gz on the way and some do not, so none is named that.
      const emit = (name: string, format: Download["format"], source: Uint8Array): Download => {
        const url = `${name}-${digest([source])}.bin`;
        this.emitFile({ type: "asset", fileName: url, source });
        return { url, bytes: source.length, format };
      };
      const packs: Record<string, Download> = {};
      for (const name of filesUnder(PACKS)) {
        if (/\.(pack|snapshot)$/.test(name)) continue;
        const [pack, path] = [name.replace(/\.gz$/, ""), join(PACKS, name)];
        if (FIRST_PACKS.includes(pack)) packs[pack] = emit(`packs/${pack}`, "xz", firstPack(pack));
        else if (pack !== name) packs[pack] = emit(`packs/${pack}`, "gzip", readFileSync(path));
        else this.emitFile({ type: "asset", fileName: `packs/${name}`, source: readFileSync(path) });
      }
      const wasm = (edition: Edition): Download => {
        const bytes = cached(edition, readFileSync(WASM), () => compressedHard(pageWasm(WASM, edition)));
        return emit(`assets/${edition}.wasm`, "xz", bytes);
      };
      const policy = readFileSync("lessons/MyPolicy.java", "utf8");
      const data = {
        policy,
        choices: askForChoices(),
        packs,
        wasm: { siphon: wasm("siphon"), grader: wasm("grader") },
      };
      return `export default ${JSON.stringify(data)};`;
    },

    async generateBundle(_, bundle) {
      const files = Object.keys(bundle).sort();
      const version = digest(Object.values(bundle).map((file) => (file.type === "asset" ? file.source : file.code)));
      this.emitFile({ type: "asset", fileName: "offline.js", source: await serviceWorker({ version, files }) });
    },
  };
}
