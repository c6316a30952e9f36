/** The parts of the site that Vite does not make by itself: lessons, packs, licences and the service worker. */
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { compileLessons, filesUnder, makeHandouts } from "./lessons.ts";

const PACKS = "pkg/packs";
const DATA = "virtual:site";

function digest(parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);
}

export function site(): Plugin {
  return {
    name: "siphon-site",
    enforce: "post",
    resolveId: (id) => (id === DATA ? `\0${DATA}` : undefined),

    load(id) {
      if (id !== `\0${DATA}`) return undefined;
      const packs: Record<string, { url: string; bytes: number }> = {};
      for (const name of filesUnder(PACKS)) {
        if (/\.(pack|snapshot)$/.test(name)) continue;
        const source = readFileSync(join(PACKS, name));
        // Some servers unpack a file named .gz on the way and some do not, so the site's copy is not named that.
        const url = name.endsWith(".gz") ? `packs/${name.slice(0, -3)}-${digest([source])}.bin` : `packs/${name}`;
        if (name.endsWith(".gz")) packs[name.slice(0, -3)] = { url, bytes: source.length };
        this.emitFile({ type: "asset", fileName: url, source });
      }
      this.emitFile({ type: "asset", fileName: "licences-wasm.md", source: readFileSync("pkg/wasm/licences.md") });
      const assignments = makeHandouts().map(({ name, title, source }) => {
        const url = `assignments/${name}-${digest([source])}.zip`;
        this.emitFile({ type: "asset", fileName: url, source });
        return { name, title, url };
      });
      const policy = readFileSync("lessons/MyPolicy.java", "utf8");
      const data = {
        lessons: compileLessons(),
        assignments,
        policy,
        packs,
        wasmBytes: statSync("pkg/wasm/siphon_bg.wasm").size,
      };
      return `export default ${JSON.stringify(data)};`;
    },

    generateBundle(_, bundle) {
      const files = Object.keys(bundle).sort();
      const version = digest(Object.values(bundle).map((file) => (file.type === "asset" ? file.source : file.code)));
      const code = readFileSync("www/offline.js", "utf8");
      const source = `const SITE = ${JSON.stringify({ version, files })};\n${code}`;
      this.emitFile({ type: "asset", fileName: "offline.js", source });
    },
  };
}
