import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { openQuery } from "../app/opening.ts";

/** Markdown's tokens as elements. They never become HTML on the way, so a course's text cannot carry a script. */
export function Lexed({ tokens }: { tokens: Token[] | undefined }) {
  return <div class="prose">{elementsOf(tokens)}</div>;
}

/** A link to the course that is opened in place, unless the reader asks for a new tab. */
export function CourseLink(props: { query: string; class?: string; children: ComponentChildren }) {
  const follow = (click: MouseEvent) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    void openQuery(props.query);
  };
  return (
    <a href={props.query} class={props.class} onClick={follow}>
      {props.children}
    </a>
  );
}

/** A page of the manual may be named as the site has it, `manual/heap.html#roots`, or as the package does, `heap.md`. */
const MANUAL_PAGE = /^(?:\.\/)?(?:manual\/([\w-]+)\.html|(?:docs\/)?([\w-]+)\.md)(#[\w-]*)?$/;

function link({ href, tokens, raw }: Tokens.Link): ComponentChildren {
  const query = /^(?:\.\/)?(\?(?:lesson=|assignment=|contents$).*)/.exec(href)?.[1];
  if (query) return <CourseLink query={query}>{elementsOf(tokens)}</CourseLink>;
  const [isManual, built, source, anchor = ""] = MANUAL_PAGE.exec(href) ?? [];
  if (!isManual && !/^https?:\/\//i.test(href)) return raw;
  return (
    <a href={isManual ? `manual/${built ?? source}.html${anchor}` : href} target="_blank" rel="noreferrer">
      {elementsOf(tokens)}
    </a>
  );
}

function table({ header, rows }: Tokens.Table): ComponentChildren {
  const row = (cells: Tokens.TableCell[], Cell: "th" | "td") => (
    <tr>
      {cells.map(({ tokens, align }, index) => (
        <Cell key={index} style={{ textAlign: align ?? "left" }}>
          {elementsOf(tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{row(header, "th")}</thead>
      <tbody>{rows.map((cells) => row(cells, "td"))}</tbody>
    </table>
  );
}

const WRAPPERS = {
  paragraph: "p",
  heading: "h3",
  strong: "strong",
  em: "em",
  del: "del",
  blockquote: "blockquote",
} as const;

export function elementsOf(tokens: Token[] | undefined): ComponentChildren {
  return (tokens as MarkedToken[] | undefined)?.map((token) => {
    switch (token.type) {
      case "paragraph":
      case "heading":
      case "strong":
      case "em":
      case "del":
      case "blockquote": {
        // A single tilde is more often "about", or Java's operator, than a line through the words.
        if (token.type === "del" && !token.raw.startsWith("~~")) return ["~", elementsOf(token.tokens), "~"];
        const Wrapper = WRAPPERS[token.type];
        return <Wrapper>{elementsOf(token.tokens)}</Wrapper>;
      }
      case "codespan":
        return <code>{token.text}</code>;
      case "code":
        return <pre>{token.text}</pre>;
      case "list": {
        const items = token.items.map((item, index) => <li key={index}>{elementsOf(item.tokens)}</li>);
        return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
      }
      case "table":
        return table(token);
      case "link":
        return link(token);
      case "br":
        return <br />;
      case "hr":
        return <hr />;
      case "text":
        return token.tokens ? elementsOf(token.tokens) : token.text;
      case "escape":
        return token.text;
      case "def":
        return null;
      case "html":
        return token.block ? <p>{token.raw}</p> : token.raw;
      default:
        return token.raw;
    }
  });
}
