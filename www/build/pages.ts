/** The manual's Markdown as HTML. Each link is followed here, so that a broken one fails the build. */
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { lexer, Marked, type MarkedToken, Renderer, type Token } from "marked";

export interface Heading {
  depth: number;
  text: string;
  anchor: string;
}

export interface Page {
  /** Its file in the manual's folder of the site. */
  file: string;
  title: string;
  /** Its first sentence, or the names of its sections if it does not open with one. */
  summary: string;
  headings: Heading[];
  html: string;
}

export interface Source {
  name: string;
  tokens: MarkedToken[];
  /** In order. */
  headings: Map<Token, Heading>;
}

export const escaped = (text: string): string => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

const fileOf = (name: string): string => name.replace(/\.md$/, ".html");

function plain(token: Token): string {
  if ("tokens" in token && token.tokens) return token.tokens.map(plain).join("");
  return "text" in token ? token.text : "";
}

export function readSource(root: string, name: string): Source {
  const tokens = lexer(readFileSync(join(root, "docs", name), "utf8")) as MarkedToken[];
  const [headings, uses] = [new Map<Token, Heading>(), new Map<string, number>()];
  for (const token of tokens.filter((each) => each.type === "heading")) {
    // As GitHub makes them, so that one link works there and here.
    const text = plain(token);
    const slug = text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    const earlier = uses.get(slug) ?? 0;
    uses.set(slug, earlier + 1);
    headings.set(token, { depth: token.depth, text, anchor: earlier ? `${slug}-${earlier}` : slug });
  }
  return { name, tokens, headings };
}

/** In the order in which the README first names them. Any that it does not name come last. */
function readSources(root: string): Source[] {
  const readme = readFileSync(join(root, "README.md"), "utf8");
  const place = (name: string) => readme.indexOf(`(docs/${name}`) + 1 || readme.length;
  const names = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  return names
    .sort()
    .sort((a, b) => place(a) - place(b))
    .map((name) => readSource(root, name));
}

/** Puts a file of the repository on the site, and returns its address from a page of the manual. */
export type Shipper = (path: string) => string;

function follow(href: string, from: Source, all: Source[], root: string, ship: Shipper): string {
  if (/^https?:/.test(href)) return href;
  const [target = "", anchor] = decodeURI(href).split("#");
  const path = posix.join("docs", target || from.name);
  const broken = (why: string) => new Error(`docs/${from.name} links to ${href}, but ${why}.`);
  const page = all.find(({ name }) => path === `docs/${name}`);
  if (!page) {
    const isFile = !path.startsWith("..") && existsSync(join(root, path)) && statSync(join(root, path)).isFile();
    if (!isFile) throw broken("the repository has no such file");
    return ship(path);
  }
  if (anchor === undefined) return fileOf(page.name);
  if (![...page.headings.values()].some((each) => each.anchor === anchor)) throw broken("it has no such heading");
  return `${fileOf(page.name)}#${anchor}`;
}

function htmlOf(source: Source, addressOf: (href: string) => string): string {
  const marked = new Marked({
    renderer: {
      heading(token) {
        const [tag, anchor] = [`h${token.depth}`, source.headings.get(token)?.anchor];
        return `<${tag}${anchor ? ` id="${anchor}"` : ""}>${this.parser.parseInline(token.tokens)}</${tag}>\n`;
      },
      // What looks like a tag, such as <init>, is text.
      html: ({ text }) => (text.trimStart().startsWith("<!--") ? "" : escaped(text)),
      // What scrolls sideways has to take the keyboard's focus.
      code: ({ text }) => `<pre tabindex="0"><code>${escaped(text)}</code></pre>\n`,
      table(token) {
        return `<div class="table" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>\n`;
      },
    },
  });
  marked.walkTokens(source.tokens, (token) => {
    if (token.type === "link" || token.type === "image") token.href = addressOf(token.href);
  });
  return marked.parser(source.tokens);
}

export function readPages(root: string, ship: Shipper): Page[] {
  const all = readSources(root);
  return all.map((source) => {
    const [first, ...headings] = source.headings.values();
    if (first?.depth !== 1) throw new Error(`docs/${source.name} does not start with a title.`);
    const opening = source.tokens.filter(({ type }) => type !== "space")[1];
    const sections = headings.filter(({ depth }) => depth === 2).map(({ text }) => `${text}.`);
    return {
      file: fileOf(source.name),
      title: first.text,
      summary:
        opening?.type === "paragraph" ? (plain(opening).split(/(?<=[.?])\s+(?=[A-Z])/)[0] ?? "") : sections.join(" "),
      headings,
      html: htmlOf(source, (href) => follow(href, source, all, root, ship)),
    };
  });
}
