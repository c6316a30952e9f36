/** Puts every licence on the site, under `licences/`. They are pages, since a static host may not show other text. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { escaped } from "./pages.ts";

const LEGAL = "pkg/packs/legal";
const CHANGES = "openjdk-changes.zip";
const STYLE = `body { font: 1rem/1.5 system-ui, sans-serif; max-width: 62rem; margin: auto; padding: 1rem }
pre { font-size: 0.85rem; white-space: pre-wrap; overflow-wrap: anywhere }`;

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const under = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
const text = (contents: string) => `<pre>${escaped(contents.trimEnd())}</pre>`;

/** Each text once, under the names of all that have it. */
function sections(texts: (readonly [name: string, contents: string])[]): string {
  const section = ([contents, users]: [string, typeof texts]) =>
    `<h2>${escaped(users.map(([name]) => name).join(", "))}</h2>\n${text(contents)}`;
  return [...Map.groupBy(texts, ([, contents]) => contents)].map(section).join("\n");
}

/** What the page and its workers import, and all that those depend on. Vite's own list leaves the workers out. */
function libraries(): [string, string][] {
  const sources = under("www").filter((name) => /\.tsx?$/.test(name) && !name.startsWith("build"));
  const imports = sources.flatMap((name) => [
    ...read("www", name).matchAll(/(?:from |import\(?) ?"((?:@[\w-]+\/)?[\w-]+)/g),
  ]);
  const { devDependencies } = JSON.parse(read("package.json"));
  const names = new Set(imports.map(([, name = ""]) => name).filter((name) => name in devDependencies));
  const found: [string, string][] = [];
  for (const name of names) {
    const folder = join("node_modules", name);
    const { version, license, dependencies = {} } = JSON.parse(read(folder, "package.json"));
    for (const used of Object.keys(dependencies)) if (existsSync(join("node_modules", used))) names.add(used);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const texts =
      files.map((file) => read(folder, file)).join("\n") || `Its package.json names the licence ${license}.`;
    found.push([`${name} ${version} (${license})`, texts]);
  }
  return found.sort();
}

function documentOf(title: string, body: string, back: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title} · Siphon</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
</head>
<body>
<nav>${back}</nav>
<main><h1>${title}</h1>
${body}</main>
</body>
</html>
`;
}

export function licences(): Plugin {
  return {
    name: "siphon-licences",
    generateBundle() {
      const emit = (name: string, source: string | Uint8Array) =>
        this.emitFile({ type: "asset", fileName: `licences/${name}`, source });
      const own = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) => [name, read(name)] as const);
      const legal = under(LEGAL).filter((name) => name.includes("/"));
      const pages = [
        ["siphon", "Siphon's licences", "MIT or Apache-2.0, as you choose", sections(own)],
        [
          "openjdk",
          "OpenJDK's licences",
          "GPL-2.0 with the Classpath Exception, for the class library and javac",
          // The GPL comes first.
          sections(
            ["java.base/LICENSE", ...legal.filter((name) => name !== "java.base/LICENSE")].map((name) => [
              name,
              read(LEGAL, name),
            ]),
          ),
        ],
        ["javascript", "The JavaScript libraries' licences", "for the page", sections(libraries())],
        ["rust", "The Rust libraries' licences", "for the VM", text(read("pkg/wasm/licences.md"))],
      ] as const;
      for (const [name, title, , body] of pages) {
        emit(`${name}.html`, documentOf(title, body, '<a href="index.html">All the licences</a>'));
      }
      const items = pages.map(([name, title, about]) => `<li><a href="${name}.html">${title}</a>: ${about}.</li>`);
      items.push(`<li><a href="${CHANGES}">${CHANGES}</a>: the source of Siphon's changes to OpenJDK.</li>`);
      const front = `<ul>${items.join("\n")}</ul>\n${text(read("pkg/licences/OPENJDK.txt"))}`;
      emit("index.html", documentOf("Licences", front, '<a href="../">Open the workbench</a>'));
      emit(CHANGES, readFileSync(join("pkg/licences", CHANGES)));
    },
  };
}
