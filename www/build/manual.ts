/** Puts every page of `docs/` on the site, under `manual/`, and gives the workbench its glossary. */
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import type { Plugin } from "vite";
import { readTerms } from "./glossary.ts";
import { escaped, type Page, readPages } from "./pages.ts";

const GLOSSARY = "virtual:glossary";
const STYLES = ["www/styles/base.css", "www/styles/manual.css"];

/** The reader's choice in the workbench, as `shell/theme.ts` keeps it. A browser may refuse its storage. */
const THEME = `try { document.documentElement.style.colorScheme = localStorage.getItem("siphon.theme") || "" } catch {}`;

const link = (href: string, text: string, more = "") => `<a href="${href}"${more}>${escaped(text)}</a>`;
const list = (items: string[]) => (items.length ? `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>` : "");

function sections({ file, headings }: Page): string {
  return list(headings.filter(({ depth }) => depth === 2).map(({ anchor, text }) => link(`${file}#${anchor}`, text)));
}

function contents(pages: Page[], current: Page): string {
  const item = (page: Page) =>
    page === current
      ? link(page.file, page.title, ' aria-current="page"') + sections(page)
      : link(page.file, page.title);
  return list(pages.map(item));
}

function pageOf(file: string, title: string, body: string): Page {
  return { file, title, summary: "", headings: [], html: `<h1>${escaped(title)}</h1>\n${body}` };
}

function frontPage(pages: Page[]): Page {
  const entries = pages.map((page) => `<dt>${link(page.file, page.title)}</dt><dd>${escaped(page.summary)}</dd>`);
  return pageOf("index.html", "Contents", `<dl>${entries.join("\n")}</dl>`);
}

function documentOf(page: Page, pages: Page[], assets: { style: string; icon: string }): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escaped(page.title)} · Siphon's manual</title>
<link rel="icon" href="${assets.icon}">
<link rel="stylesheet" href="${assets.style}">
<script>${THEME}</script>
</head>
<body>
<header><a href="index.html"><img src="${assets.icon}" alt=""> Siphon's manual</a> ${link("../", "Open the workbench")}</header>
<main>${page.html}</main>
<nav aria-label="Contents">${contents(pages, page)}</nav>
</body>
</html>
`;
}

export function manual(): Plugin {
  return {
    name: "siphon-manual",
    resolveId: (id) => (id === GLOSSARY ? `\0${GLOSSARY}` : undefined),
    load: (id) => (id === `\0${GLOSSARY}` ? `export default ${JSON.stringify(readTerms("."))};` : undefined),

    generateBundle() {
      const asset = (name: string, source: string | Uint8Array) =>
        `../${this.getFileName(this.emitFile({ type: "asset", name, source }))}`;
      // The site has no repository beside it, so a source file that the manual links to becomes a page too.
      const sources = new Map<string, Page>();
      const pages = readPages(".", (path) => {
        if (/\.(png|svg|jpg)$/.test(path)) return asset(posix.basename(path), readFileSync(path));
        const file = `source-${path.replace(/\W/g, "-")}.html`;
        sources.set(path, pageOf(file, path, `<pre tabindex="0">${escaped(readFileSync(path, "utf8"))}</pre>`));
        return file;
      });
      const assets = {
        style: asset("manual.css", STYLES.map((path) => readFileSync(path, "utf8")).join("")),
        icon: asset("manual.svg", readFileSync("www/icon.svg")),
      };
      for (const page of [frontPage(pages), ...pages, ...sources.values()]) {
        this.emitFile({ type: "asset", fileName: `manual/${page.file}`, source: documentOf(page, pages, assets) });
      }
    },
  };
}
